import type { Danger } from '../dangers.js';
import { anyOf, oneOf } from '../regexes.js';
import { shown } from '../shell/marks.js';
import type { Arguments } from './arguments.js';

/** `+main` forces, and `:main` deletes. */
const FORCING_REF = /^[+:]/;
/** Only a first option is surely not another's value. */
const DRY_RUN = oneOf('-[dxXf]*n[dxXf]* --dry-run');
/** `git checkout x` takes a branch or a path, and only the name can hint at which. */
const LOOKS_LIKE_PATH = anyOf([
  /^[./:]|\/$|[*?]/,
  /(?<!\d)\.[a-zA-Z]\w*$|\.[a-zA-Z]\w+$/,
  /^(?:src|lib|app|tests|packages)(?:\/|$)/,
  /(?:^|\/)(?:[A-Z]\w*file|README|LICENSE)$/,
]);

/** The danger that a subcommand of git shows, if any. */
export function dangerOfGit(command: string, args: readonly string[], parsed: Arguments): Danger | undefined {
  if (command === 'push' && forcesPush(parsed)) return 'force-push';
  if (command === 'send-email') return 'upload';
  if (command.startsWith('credential')) return 'credentials';
  if (changesSettings(command, parsed)) return 'protected-place';
  return discardsWork(command, args, parsed) ? 'discard-git-work' : undefined;
}

function forcesPush(parsed: Arguments): boolean {
  return (
    parsed.has('-f -d --force --force-with-lease --force-if-includes --mirror --delete --prune') ||
    parsed.operands.some((ref) => FORCING_REF.test(ref))
  );
}

function changesSettings(command: string, parsed: Arguments): boolean {
  const [action = '', value] = parsed.operands;
  if (command === 'remote') return ['set-url', 'remove', 'rm'].includes(action);
  if (command !== 'config') return false;
  return (value !== undefined && action !== 'get') || parsed.has('--unset-all --remove-section --edit -e');
}

function discardsWork(command: string, args: readonly string[], parsed: Arguments): boolean {
  const [first = '', ...others] = parsed.operands;
  switch (command) {
    case 'reset':
      return parsed.has('--hard --merge');
    case 'clean':
      return !DRY_RUN.test(args[0] ?? '') || args.some((arg) => arg.startsWith('--no'));
    case 'checkout':
      if (
        args.includes('--') ||
        parsed.has('-f -B -p --force --ours --theirs --patch --pathspec-from-file')
      ) {
        return true;
      }
      return !parsed.has('-b') && (others.length > 0 || LOOKS_LIKE_PATH.test(shown(first)));
    case 'restore':
      return !parsed.has('--staged -S') || parsed.has('--worktree -W');
    case 'switch':
      return parsed.has('-f -C --force --force-create --discard-changes');
    case 'branch':
      return parsed.has('-D -M -C -f --force');
    case 'tag':
      return parsed.has('-d -f --delete --force');
    case 'stash':
    case 'reflog':
      return ['drop', 'clear', 'expire', 'delete'].includes(first);
    case 'rm':
      return parsed.has('-r -f --force') && !parsed.has('--cached');
    case 'worktree':
    case 'submodule':
    case 'checkout-index':
    case 'read-tree':
      return parsed.has('-f --force --reset');
    case 'fetch':
      return others.some((ref) => ref.startsWith('+'));
    case 'gc':
      return parsed.has('--prune');
    default:
      return ['filter-branch', 'filter-repo', 'prune', 'update-ref'].includes(command);
  }
}
