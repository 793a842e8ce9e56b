// Expanded words are plain strings, with private-use characters for what only the running shell can fill in.

/** The value of a variable or a substitution. */
export const UNKNOWN = '\ue000';
/** A `*` that the shell expands. */
export const ANY_TEXT = '\ue001';
/** A `?` or `[…]` that the shell expands. */
export const ANY_CHARACTER = '\ue002';

export function isDynamic(word: string): boolean {
  return word.includes(UNKNOWN);
}

export function isGlob(word: string): boolean {
  return word.includes(ANY_TEXT) || word.includes(ANY_CHARACTER);
}

/** Whether a word stands for nothing but itself. */
export function isLiteral(word: string): boolean {
  return !isDynamic(word) && !isGlob(word);
}

/** The word as a person would write it. */
export function shown(word: string): string {
  return word.replaceAll(UNKNOWN, '$…').replaceAll(ANY_TEXT, '*').replaceAll(ANY_CHARACTER, '?');
}

/** A pattern that a program expands by itself, as if the shell did. */
export function asGlob(pattern: string): string {
  return pattern.replaceAll('*', ANY_TEXT).replace(/\?|\[[^\]]*\]/g, ANY_CHARACTER);
}
