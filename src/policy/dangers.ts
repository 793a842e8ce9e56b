/** The entries of the danger list, as `lift_dangers` names them. */
export const DANGER_NAMES = [
  'recursive-delete',
  'outside-delete',
  'outside-write',
  'protected-place',
  'sudo',
  'force-push',
  'discard-git-work',
  'download-and-run',
  'publish',
  'upload',
  'disks',
  'permissions',
  'credentials',
  'database',
  'cloud',
  'containers',
  'processes',
  'system',
  'remote-shell',
  'unguarded-agent',
  'supervisor',
] as const;

export type Danger = (typeof DANGER_NAMES)[number];
