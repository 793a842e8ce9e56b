import { forEachChild, parse } from 'unbash';
import type { AndOr, Assignment, Command, For, Pipeline, SyntaxNode } from 'unbash';
import type { Context, ShellInquiry } from './inquiry.js';
import { isDynamic, UNKNOWN } from './marks.js';
import { redirected } from './redirections.js';
import { assigned, either, movedTo, regardless, type Scope } from './scope.js';
import { noteSavedFiles, outputOf, takesDownload } from './streams.js';
import { judgeAssignment, judgeExpansion } from './variables.js';
import { expand } from './words.js';

/** Judges every command in a piece of shell, and tells what is known after it. */
export function walkScript(source: string, { scope, inquiry }: Context): Scope {
  if (isDynamic(source)) inquiry.unclear('cannot be resolved', source);
  return walk(parse(source), scope, inquiry);
}

function walk(node: SyntaxNode, scope: Scope, inquiry: ShellInquiry): Scope {
  return inquiry.descend(1, () => step(node, scope, inquiry)) ?? scope;
}

function step(node: SyntaxNode, scope: Scope, inquiry: ShellInquiry): Scope {
  switch (node.type) {
    case 'Script':
      if (node.errors?.[0]) inquiry.unclear('cannot be parsed', node.errors[0].message);
      return walkInOrder(node.commands, scope, inquiry);
    case 'CompoundList':
      return walkInOrder(node.commands, scope, inquiry);
    case 'Statement': {
      const after = walk(node.command, scope, inquiry);
      return node.background ? either(scope, after) : regardless(after);
    }
    case 'AndOr':
      return walkAndOr(node, scope, inquiry);
    case 'Pipeline':
      return walkPipeline(node, scope, inquiry);
    case 'Command':
      return walkCommand(node, scope, inquiry);
    case 'Redirected': {
      walkInOrder(node.redirects, scope, inquiry);
      const after = walk(node.command, redirected(node.redirects, { scope, inquiry }), inquiry);
      return { ...after, input: scope.input };
    }
    case 'For':
      return walkFor(node, scope, inquiry);
    case 'While':
      return walkChildren(node, repeated(scope, walkChildren(node, scope, inquiry)), inquiry);
    case 'Subshell':
      walkChildren(node, scope, inquiry);
      return scope;
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticCommandExpansion': {
      if (node.script === undefined) inquiry.unclear('cannot be parsed', node.text);
      const isFed = node.type === 'ProcessSubstitution' && node.operator === '>';
      walkChildren(node, isFed ? { ...scope, input: { type: 'unknown' } } : scope, inquiry);
      return scope;
    }
    case 'Function':
      // It may stand in for any program, run in any folder, and call itself without end.
      inquiry.unclear('defines a function', node.name.value);
      return walkChildren(node, scope, inquiry);
    case 'Select':
    case 'Coproc':
    case 'ArithmeticFor':
    case 'ArithmeticCommand':
      inquiry.unclear('cannot be resolved', node.type);
      return walkChildren(node, scope, inquiry);
    default:
      judgeExpansion(node, { scope, inquiry });
      return walkChildren(node, scope, inquiry);
  }
}

function walkInOrder(nodes: readonly SyntaxNode[], scope: Scope, inquiry: ShellInquiry): Scope {
  return nodes.reduce((before, node) => walk(node, before, inquiry), scope);
}

/** Each child may or may not run. */
function walkChildren(node: SyntaxNode, scope: Scope, inquiry: ShellInquiry): Scope {
  let known = scope;
  forEachChild(node, (child) => {
    const after = walk(child, known, inquiry);
    if (after !== known) known = either(known, after);
  });
  return known;
}

function walkAndOr(node: AndOr, scope: Scope, inquiry: ShellInquiry): Scope {
  let onSuccess = scope;
  let inAnyCase = scope;
  node.commands.forEach((command, index) => {
    const isFallback = node.operators[index - 1] === '||';
    const after = walk(command, isFallback ? inAnyCase : onSuccess, inquiry);
    inAnyCase = index === 0 ? regardless(after) : either(inAnyCase, after);
    onSuccess = isFallback ? inAnyCase : after;
  });
  return inAnyCase;
}

function walkPipeline(node: Pipeline, scope: Scope, inquiry: ShellInquiry): Scope {
  let { input } = scope;
  let after = scope;
  for (const command of node.commands) {
    after = walk(command, { ...scope, input }, inquiry);
    input = outputOf(command, { ...scope, input });
  }
  // zsh runs the last command in the shell itself, and bash does not.
  return either(scope, after);
}

function walkFor({ name, wordlist = [], body }: For, scope: Scope, inquiry: ShellInquiry): Scope {
  walkInOrder(wordlist, scope, inquiry);
  const [first = UNKNOWN, ...others] = wordlist.flatMap((word) => expand(word, scope));
  // A glob stands for many rounds, so the first value runs again with what the others left.
  return [first, ...others, first].reduce((before, value) => {
    judgeAssignment(name.value, value, { scope: before, inquiry });
    return repeated(before, walk(body, assigned(before, name.value, value), inquiry));
  }, scope);
}

/** A loop that changes folder may end up anywhere. */
function repeated(before: Scope, after: Scope): Scope {
  const merged = either(before, after);
  return merged.visited.length > before.visited.length ? regardless(movedTo(merged, [UNKNOWN])) : merged;
}

function walkCommand(node: Command, scope: Scope, inquiry: ShellInquiry): Scope {
  const context = { scope, inquiry };
  walkChildren(node, scope, inquiry);
  const { input } = redirected(node.redirects, context);
  const withPrefixes = judgePrefixes(node, context);
  if (node.name === undefined) return withPrefixes;

  const words = [node.name, ...node.args].flatMap((word) =>
    word.type === 'Word' ? expand(word, scope) : `${word.name}=${valueOf(word, scope)}`,
  );
  const after = inquiry.call(words, {
    ...scope,
    // Whether a prefix outlasts its command depends on the shell, so its variable is no longer certain.
    variables: either(scope, withPrefixes).variables,
    input: takesDownload(node) ? { type: 'download' } : input,
  });
  noteSavedFiles(node, context);
  return { ...after, input: scope.input };
}

function judgePrefixes({ prefix }: Command, context: Context): Scope {
  return prefix
    .filter((part) => part.type === 'Assignment')
    .reduce((before, assignment) => {
      const value = valueOf(assignment, before);
      judgeAssignment(assignment.name, value, context);
      return assigned(before, assignment.name, value);
    }, context.scope);
}

function valueOf({ value, append, index }: Assignment, scope: Scope): string {
  // `expand` would take braces for a list, which in an assignment they are not.
  if (value.type !== 'Word' || append || index || value.text.includes('{')) return UNKNOWN;
  return expand(value, scope).join(' ');
}
