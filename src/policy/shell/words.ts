import type { ParsedScript, Word, WordPart } from 'unbash';
import { ANY_CHARACTER, ANY_TEXT, asGlob, isLiteral, UNKNOWN } from './marks.js';
import type { Scope } from './scope.js';

/** Brace expansion multiplies. */
const MAX_WORDS = 64;
/** A value that the shell drops, splits or matches against files, unless it is quoted. */
const CHANGES_UNQUOTED = /^$|[\s*?[]/;

/** The arguments that a word turns into. */
export function expand(word: Word, scope: Scope): string[] {
  let words = [''];
  for (const part of word.parts ?? [undefined]) {
    const endings = part === undefined ? [word.value] : alternatives(part, scope);
    words = words.flatMap((start) => endings.map((ending) => start + ending));
    if (words.length > MAX_WORDS) return [UNKNOWN];
  }
  const startsQuoted = /^["'\\]/.test(word.text);
  if (startsQuoted) return words;
  const home = scope.variables.get('HOME') ?? UNKNOWN;
  return words.map((text) => text.replace(/^~[^/]*/, (tilde) => (tilde === '~' ? home : UNKNOWN)));
}

/** The text of parts that the shell neither splits nor matches against files. */
export function quoted(parts: readonly WordPart[], scope: Scope): string {
  return parts.map((part) => valueOf(part, scope)).join('');
}

function alternatives(part: WordPart, scope: Scope): string[] {
  switch (part.type) {
    case 'Glob':
      if (part.kind === 'star') return [ANY_TEXT.repeat(part.text.length)];
      return [/[$`]/.test(part.text) ? UNKNOWN : ANY_CHARACTER];
    case 'BraceExpansion':
      return choicesIn(part.text.slice(1, -1));
    case 'SimpleExpansion':
    case 'ParameterExpansion':
    case 'CommandExpansion': {
      const value = valueOf(part, scope);
      return [CHANGES_UNQUOTED.test(value) ? UNKNOWN : value];
    }
    default:
      return [valueOf(part, scope)];
  }
}

/** Of a range of numbers, the two ends stand for all. */
function choicesIn(braces: string): string[] {
  if (/^\d+\.\.\d+$/.test(braces)) return braces.split('..');
  const isPlainList = braces.includes(',') && !/[{}$`'"\\]/.test(braces);
  return isPlainList ? braces.split(',').map(asGlob) : [UNKNOWN];
}

function valueOf(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return part.value;
    case 'AnsiCQuoted':
      return isLiteral(part.value) && !part.value.includes('\0') ? part.value : UNKNOWN;
    case 'DoubleQuoted':
    case 'LocaleString':
      return quoted(part.parts, scope);
    case 'SimpleExpansion':
      return variable(part.text.slice(1), scope);
    case 'ParameterExpansion':
      return (part.operation ?? part.prefix ?? part.index) ? UNKNOWN : variable(part.parameter, scope);
    case 'CommandExpansion':
      if (part.text === '$(pwd)') return variable('PWD', scope);
      // Any number is as harmless as the real one.
      return part.text === '$(nproc)' ? '8' : hereDocumentIn(part.script);
    case 'ProcessSubstitution':
      return '/dev/fd/63';
    default:
      return UNKNOWN;
  }
}

function variable(name: string, scope: Scope): string {
  if (name !== 'PWD') return scope.variables.get(name) ?? UNKNOWN;
  return scope.folders.length === 1 ? (scope.folders[0] ?? UNKNOWN) : UNKNOWN;
}

/** Agents pass every longer message as `$(cat <<'EOF' …)`. */
function hereDocumentIn(script: ParsedScript | undefined): string {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (command?.type !== 'Command' || command.name?.text !== 'cat') return UNKNOWN;
  const [only, ...others] = [...command.prefix, ...command.suffix];
  if (only?.type !== 'HereDoc' || others.length > 0 || only.descriptor !== undefined) return UNKNOWN;
  const isVerbatim = only.delimiter?.quoted === true || !/[$`\\]/.test(only.body.text);
  return isVerbatim && only.operator === '<<' ? only.body.text.replace(/\n+$/, '') : UNKNOWN;
}
