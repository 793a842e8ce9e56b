import { randomBytes } from 'node:crypto';

/** Names, titles and paths can hold any separator that a program could guess. */
const SEPARATOR = `<${randomBytes(6).toString('hex')}>`;

/** A format that prints the named variables, and the way to read them back. */
export interface RecordFormat<Name extends string> {
  readonly format: string;
  parse(lines: readonly string[]): Record<Name, string>[];
}

export function recordFormat<const Name extends string>(names: readonly Name[]): RecordFormat<Name> {
  return {
    format: names.map((name) => `#{${name}}${SEPARATOR}`).join(''),
    parse(lines) {
      const fields = lines.join('\n').replaceAll(`${SEPARATOR}\n`, SEPARATOR).split(SEPARATOR);
      const count = Math.floor((fields.length - 1) / names.length);
      return Array.from(
        { length: count },
        (_, record) =>
          Object.fromEntries(
            names.map((name, index) => [name, fields[record * names.length + index]]),
          ) as Record<Name, string>,
      );
    },
  };
}
