import type { Command } from '../../tmux/command.js';
import { STATE_OPTION, SUMMARY_OPTION } from '../../tmux/options.js';

const WINDOW_STATUS = `#I:#W#F#{P:#{?${STATE_OPTION}, (#{${STATE_OPTION}}),}}`;

/** The options that a worker gets in a session that batty started: the scope, the name and the value of each. */
const COSTUME = [
  [['-p'], 'remain-on-exit', 'on'],
  [['-w'], 'window-status-format', WINDOW_STATUS],
  [['-w'], 'window-status-current-format', WINDOW_STATUS],
  [[], 'status-right', `#{${SUMMARY_OPTION}} `],
  [[], 'status-right-length', '80'],
] as const;

export function dressing(pane: string): Command[] {
  return COSTUME.map(([scope, name, value]) => ['set-option', ...scope, '-t', pane, name, value]);
}

export function undressing(pane: string): Command[] {
  return [...COSTUME, [[], SUMMARY_OPTION] as const].map(([scope, name]) => [
    'set-option',
    ...scope,
    '-u',
    '-t',
    pane,
    name,
  ]);
}
