import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const NINE_MB = '# padding\n'.repeat(950_000);

test.each([
  ['a config', ['config', '--config', 'big'], 2, 'cannot read the config big'],
  ['an endless config', ['status', '--config', '/dev/zero'], 2, 'cannot read the config /dev/zero'],
  ['a screen', ['detect', 'big'], 1, 'cannot read big'],
  ['an endless screen', ['detect', '/dev/zero'], 1, 'cannot read /dev/zero'],
  ['a screen on standard input', ['detect', '-'], 1, 'cannot read standard input'],
  ['a message', ['send', 'w', '-'], 2, 'cannot read the message'],
])('%s past the limit is refused', async (_, args, status, start) => {
  const box = sandbox();
  box.write('big', NINE_MB);
  expect(await box.start(args, { input: NINE_MB }).ended).toEqual({
    status,
    stdout: '',
    stderr: `batty: ${start}: it is larger than 8 MB\n`,
  });
});

test.each(['[', '{a='])('a config nested by %s without end is refused in one short line', async (opening) => {
  const { status, stderr } = await sandbox(`a = ${opening.repeat(100_000)}`).batty('config');
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^batty: .*config.toml:1: .{1,400}nested.*\n$/),
  ]);
});

test('a recording with no line in it is refused', async () => {
  const { status, stderr } = await sandbox().batty('replay', '/dev/zero');
  expect([status, stderr]).toEqual([1, 'batty: /dev/zero:1: this line is longer than 128 MB\n']);
});
