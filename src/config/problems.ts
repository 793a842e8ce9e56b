import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';

export type Path = readonly PropertyKey[];

/** A config file as it was read. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

const EXPECTED: Record<string, string> = {
  string: 'text; put it in quotes',
  number: 'a number; write it without quotes',
  int: 'a whole number',
  boolean: 'true or false; write one of them without quotes',
  array: 'a list; put it in [brackets]',
  object: 'a table; write its keys under a [heading]',
  record: 'a table; write its keys under a [heading]',
};

/** One line for each mistake: `config.toml:12: health.idle_after: "2 mintues" is not a duration; …`. */
export function describeProblems(issues: readonly z.core.$ZodIssue[], sources: readonly Source[]): string {
  const line = (path: Path, message: string): string =>
    `${locate(path, sources)}: ${dotted(path)}: ${message}`;
  return issues
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => line([...issue.path, key], unknownKey(key, issue.message.split(' '))))
        : [line(issue.path, explain(issue))],
    )
    .join('\n');
}

function explain(issue: z.core.$ZodIssue): string {
  const value = typeof issue.input === 'bigint' ? String(issue.input) : JSON.stringify(issue.input);
  if (issue.code === 'invalid_type') {
    if (issue.input === undefined) return 'this key is missing; add it';
    if (issue.expected === 'array' && isTable(issue.input)) return 'write its heading in [[double brackets]]';
    return `${value} is not ${EXPECTED[issue.expected] ?? issue.expected}`;
  }
  if (issue.code === 'invalid_value') {
    return `${value} is not known; write one of ${issue.values.map((each) => JSON.stringify(each)).join(', ')}`;
  }
  if (issue.code === 'too_small') {
    return issue.origin === 'number'
      ? `${value} is too small; write ${issue.minimum} or more`
      : `${value} is empty; fill it in or remove it`;
  }
  if (issue.code === 'too_big') return `${value} is too large; write ${issue.maximum} or less`;
  return issue.code === 'invalid_key' ? 'this key is empty or not allowed; rename it' : issue.message;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function unknownKey(key: string, known: readonly string[]): string {
  const nearest = closest(key.toLowerCase(), known);
  const isNear = distance(key.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, key.length / 3);
  return isNear
    ? `unknown key; did you mean "${nearest}"?`
    : `unknown key; the keys here are ${known.join(', ')}`;
}

/** `hosts[2].name`. */
export function dotted(path: Path): string {
  return path
    .map((part) => (typeof part === 'number' ? `[${part + 1}]` : `.${bareOrQuoted(String(part))}`))
    .join('')
    .slice(1);
}

export function bareOrQuoted(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

/** `file:line` in the source that holds the most of the path. The TOML parser keeps no positions. */
export function locate(path: Path, sources: readonly Source[]): string {
  let best = { depth: 0, place: sources[0]?.file ?? 'config' };
  for (const { file, text } of sources) {
    const lines = text.split('\n');
    let from = 0;
    for (const [index, part] of path.entries()) {
      const found =
        typeof part === 'number'
          ? nthHeading(lines, from, part)
          : lines.findIndex((line, at) => at >= from && keysOn(line).includes(String(part)));
      if (found < 0) break;
      from = found;
      if (index + 1 >= best.depth) best = { depth: index + 1, place: `${file}:${found + 1}` };
    }
  }
  return best.place;
}

/** The line of an array's nth `[[table]]`, or -1 where the array is written inline. */
function nthHeading(lines: readonly string[], first: number, index: number): number {
  const heading = (line: string | undefined): string | undefined =>
    /^\s*\[\[(.*?)]]/.exec(line ?? '')?.[1]?.trim();
  const name = heading(lines[first]);
  return name === undefined
    ? -1
    : (lines.flatMap((line, at) => (heading(line) === name ? [at] : []))[index] ?? -1);
}

function keysOn(line: string): string[] {
  const keys = /^\s*\[*((?:"[^"]*"|'[^']*'|[\w.\s-])+)[\]=]/.exec(line)?.[1] ?? '';
  return (keys.match(/"[^"]*"|'[^']*'|[\w-]+/g) ?? []).map((key) => key.replace(/^["']|["']$/g, ''));
}
