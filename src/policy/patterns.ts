import { shown } from './shell/marks.js';

/** A denial names a program wherever it lies. */
const PROGRAM_FOLDER = /^\S*\/(?=[^\s*])/;

/** The entry of `allow_commands` that matches a whole simple command. */
export function allowingEntry(entries: readonly string[], words: readonly string[]): string | undefined {
  const line = shown(words.join(' '));
  return entries.find((entry) => {
    const pattern = tidy(entry);
    return matches(pattern, line) || (pattern.endsWith(' *') && matches(pattern.slice(0, -2), line));
  });
}

/** The entry of `deny_commands` that matches a simple command or its opening words, also past options and aliases. */
export function denyingEntry(entries: readonly string[], words: readonly string[]): string | undefined {
  const line = shown(words.join(' '));
  const opens = (pattern: string, text: string): boolean => matches(`${pattern} *`, `${text} `);
  return entries.find((entry) => {
    const pattern = tidy(entry).replace(PROGRAM_FOLDER, '').replace(/ \*$/, '');
    return opens(pattern, line) || (!pattern.includes(' -') && opens(bare(pattern), bare(line)));
  });
}

/** `npm run -s test`, `npm run-script test` and `npm t` all come to `npm test`. */
function bare(line: string): string {
  return line
    .replace(/ -\S*/g, '')
    .replace(/^(npm|pnpm|yarn|bun) (?:run|run-script) (?=[^*])/, '$1 ')
    .replace(/^(npm|pnpm) (?:t|tst)(?= |$)/, '$1 test');
}

function tidy(entry: string): string {
  return entry.trim().replace(/\s+/g, ' ');
}

/** Without a regular expression, so that many stars cannot make it backtrack. */
function matches(pattern: string, line: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return line === first;
  if (!line.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = line.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return line.slice(at).endsWith(last);
}
