import { isAbsolute } from 'node:path';
import picomatch from 'picomatch';
import type { Inquiry } from '../inquiry.js';
import type { Workplace } from '../ruling.js';
import { isGlob, shown } from '../shell/marks.js';
import { atHome, holdsHome, locate, type Location, type Site, within } from './locate.js';
import { belongsToMachine, isProtected, isSecretAt } from './places.js';

/** An `edit` is made by the agent's own editor, and the others by a command. */
type Manner = 'edit' | 'write' | 'delete';

interface Change extends Location {
  /** As the agent gave it. */
  readonly path: string;
  readonly manner: Manner;
}

/** 63 is a process substitution. */
const STREAM = /^\/dev\/(?:null|stdout|stderr|fd\/(?:1|2|63))$/;
/** tmux and batty keep their sockets there too. */
const TEMPORARY = /^(?:\/private)?\/tmp\/(?!tmux-|batty)./;

/** Judges a change to a file. */
export function judgeWrite(path: string, site: Site, manner: Manner = 'write'): void {
  if (manner === 'write' && STREAM.test(path)) return;
  const { inquiry } = site;
  if (inquiry.hasLinked) inquiry.unclear('may lead through a new link', path);
  for (const location of locate(path, site)) {
    const change = { ...location, path, manner };
    judgeForbidden(change, inquiry);
    const inner = inProject(change.real, inquiry.workplace);
    if (inner === undefined) judgeOutside(change, inquiry);
    else if (isGlob(inner)) judgePattern(change, inquiry);
    else judgeInside(inner, change, inquiry);
  }
}

/** Both the name that was given and the file that it leads to must be free to change. */
function judgeForbidden(change: Change, inquiry: Inquiry): void {
  const { policy, workplace } = inquiry;
  const { path, written, real, manner } = change;
  const names = [written, real].map((name) => within(workplace.folder, name) ?? name);
  const denial = policy.deny_edits.find((glob) =>
    [...names, real].some((name) => denies(atHome(glob, workplace), name)),
  );
  if (denial !== undefined) inquiry.denied('deny_edits', denial);
  const takesGitAlong = manner === 'delete' && real === workplace.folder;
  if (takesGitAlong || names.some(isProtected)) inquiry.danger('protected-place', path);
  if (isSecretAt(change, workplace)) inquiry.danger('credentials', path);
}

function inProject(real: string, workplace: Workplace): string | undefined {
  if (holdsHome(workplace) && belongsToMachine(real, workplace.home)) return undefined;
  return within(workplace.folder, real);
}

function judgeOutside(change: Change, inquiry: Inquiry): void {
  const { path, manner } = change;
  if (manner === 'write' && isScratch(change, inquiry.workplace)) inquiry.unlisted('writes under /tmp', path);
  else inquiry.danger(manner === 'delete' ? 'outside-delete' : 'outside-write', path);
}

/** A file that is plainly named as temporary, and not one reached by leaving a project that lies in `/tmp`. */
function isScratch({ path, written, real }: Change, { folder, home }: Workplace): boolean {
  const isPlain = isAbsolute(path) && !path.includes('..') && within(folder, written) === undefined;
  return isPlain && TEMPORARY.test(written) && TEMPORARY.test(real) && within(home, real) === undefined;
}

/** There is no telling which files a pattern matches, so it must not be able to reach a hidden or denied one. */
function judgePattern({ path }: Change, inquiry: Inquiry): void {
  const reachesHidden = path.split('/').some((name) => name.startsWith('.') && isGlob(name));
  if (reachesHidden || inquiry.policy.deny_edits.length > 0) inquiry.unclear('cannot be resolved', path);
  else inquiry.unlisted('writes to a pattern', path);
}

function judgeInside(inner: string, { path, manner }: Change, inquiry: Inquiry): void {
  const entry = inquiry.policy.allow_edits.find((glob) => allows(glob, inner));
  if (entry === undefined) inquiry.unlisted('not in allow_edits', path);
  else if (manner === 'edit') inquiry.allowed('allow_edits', entry);
}

function allows(glob: string, path: string): boolean {
  if (glob === '**') return true;
  const root = bare(glob);
  return root !== '' && picomatch.isMatch(path, glob.endsWith('/') ? `${root}/**` : root, { dot: true });
}

/** A denial is read widely: in any case, for all below a folder, and at any depth if it has no slash. */
function denies(glob: string, path: string): boolean {
  const name = bare(glob);
  const root = name.includes('/') ? name : `**/${name}`;
  return name !== '' && picomatch.isMatch(shown(path), [root, `${root}/**`], { dot: true, nocase: true });
}

function bare(glob: string): string {
  return glob.replace(/^\.\/|\/$/g, '');
}
