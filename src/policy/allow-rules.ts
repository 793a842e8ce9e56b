import { judgeCommand } from './judge-command.js';
import type { ToolPolicy, Workplace } from './ruling.js';

const MAX_ENTRIES = 5;

/** The entries that `allow_commands` lacks to approve a command. Empty if it is approved already, or no entries would do. */
export function allowRulesFor(command: string, policy: ToolPolicy, workplace: Workplace): string[] {
  const entries: string[] = [];
  while (entries.length <= MAX_ENTRIES) {
    const { verdict, missingEntry } = judgeCommand(
      command,
      { ...policy, allow_commands: [...policy.allow_commands, ...entries] },
      workplace,
    );
    if (verdict === 'allowed') return entries;
    // In an entry a star stands for anything, which is more than the command meant by it.
    if (missingEntry === undefined || missingEntry.includes('*') || entries.includes(missingEntry)) break;
    entries.push(missingEntry);
  }
  return [];
}
