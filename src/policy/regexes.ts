/** Matches one whole word out of several, which are separated by white space and may be patterns themselves. */
export function oneOf(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);
}

/** Matches what any of the patterns does, so that a long one can be written as a list. Their flags are ignored. */
export function anyOf(patterns: readonly RegExp[], flags = ''): RegExp {
  return new RegExp(patterns.map(({ source }) => `(?:${source})`).join('|'), flags);
}
