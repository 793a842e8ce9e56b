import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addAllowedCommands, withAllowed } from '../../src/config/add-allowed.js';
import { sandbox } from '../support/sandbox.js';

/** What is added stands between « and ». */
const EDITS = [
  '«[policy]\nallow_commands = ["new"]\n»',
  '# mine\n[defaults]\npolicy = "act" # why\n«\n[policy]\nallow_commands = ["new"]\n»',
  '[policy] # tools\nallow_commands = [«"new", »"old"] # keep\n',
  '[policy]\nallow_commands = [«"new"»]\n',
  '[policy]\nallow_commands = [«"new", »\n  # builds\n  "old",\n]\n',
  '[policy]\n# allow_commands = ["example"]\n"allow_commands" = [«"new", »"old"]\n',
  '[policy] # tools«\nallow_commands = ["new"]»\n# allow_commands = []\n[health]\n',
  '[policy]«\nallow_commands = ["new"]»',
  '[policy.auto_answer]\n"Go?" = "y"\n«\n[policy]\nallow_commands = ["new"]\n»',
  'policy.allow_commands = [«"new", »"old"]\n',
  '# mine\n«policy.allow_commands = ["new"]\n»policy.deny_commands = ["bad"]\n',
  'policy = { deny_commands = [], allow_commands = [«"new", »"old"] } # keep\n',
  'policy = {« allow_commands = ["new"],» deny_commands = [] }\n',
  'policy = {« allow_commands = ["new"] »}\n',
];

test.each([...EDITS, ...EDITS.slice(1).map((edit) => edit.replaceAll('\n', '\r\n'))])('%j', (edit) => {
  const before = edit.replace(/«[^]*»/, '');
  const after = edit.replace(/[«»]/g, '');
  expect(withAllowed(before, ['new'])).toBe(before.includes('\r') ? after : after.replaceAll('\r', ''));
});

test('quotes and dollar signs in an entry stay as they are', () => {
  expect(withAllowed('[policy]\n', [`say "$&" \\`])).toBe(
    '[policy]\nallow_commands = ["say \\"$&\\" \\\\"]\n',
  );
});

test.each(['utf8', 'utf16le'])('a file keeps its link, its mode and its %s mark', (encoding) => {
  const box = sandbox();
  const file = box.write('real.toml', Buffer.from('\ufeff[policy]\n', encoding), 0o600);
  symlinkSync(file, box.path('link.toml'));
  addAllowedCommands(box.path('link.toml'), ['new']);
  expect(readFileSync(file, encoding)).toBe('\ufeff[policy]\nallow_commands = ["new"]\n');
  expect(lstatSync(box.path('link.toml')).isSymbolicLink()).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a file that does not parse is left alone', () => {
  const box = sandbox('[policy\n');
  expect(() => addAllowedCommands(box.path('.batty/config.toml'), ['new'])).toThrow('add ["new"]');
  expect(box.read('.batty/config.toml')).toBe('[policy\n');
});
