import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ACT, sandbox, until } from '../support/sandbox.js';
import { claudeCommand } from '../support/screens.js';

test('detect --json reads a file or standard input, with the config of the nearest project', async () => {
  const box = sandbox(`${ACT}[policy.auto_answer]\n"^migrate" = "yes"`);
  const screen = claudeCommand('migrate now').join('\r\n');
  mkdirSync(box.path('deep'));
  const fromFile = await box.start(['detect', '--json', box.write('s.txt', `\ufeff${screen}`)], {
    cwd: box.path('deep'),
  }).ended;
  expect(JSON.parse(fromFile.stdout)).toMatchObject({
    agent: 'claude',
    state: 'prompt',
    context: null,
    prompt: {
      kind: 'command',
      question: 'Do you want to proceed?',
      command: 'migrate now',
      truncated: false,
    },
    decision: { action: 'act', answer: 'yes', reason: 'auto_answer: ^migrate' },
  });
  expect(await box.start(['detect', '--json', '-'], { input: screen }).ended).toEqual(fromFile);
});

test('detect --pane --explain shows the rows and the rule', async () => {
  const box = sandbox();
  const pane = box.session('w', 'echo hello; read -r -p "Continue? [y/n] "');
  await until(() => box.screen(pane).includes('Continue'));
  const { stdout } = await box.batty('detect', '--pane', 'w', '--explain');
  expect(stdout).toContain('decision suggest "y"');
  expect(stdout).toContain('rule     a question at the cursor\n\n    1  hello\n>   2  Continue? [y/n]\n');
});

test.each([
  [['run', '--watch', 'w'], 1, 'no tmux server is running'],
  [['run'], 2, 'nothing to supervise'],
  [['run', '--', 'no-such-program'], 2, 'command not found: no-such-program'],
  [['run', '--workers', '1.5', '--', 'sh'], 2, 'give a whole number'],
  [['run', '--name', 'a.b', '--', 'sh'], 2, 'cannot be empty or hold'],
  [['run', '--policy', 'yolo'], 2, 'observe, suggest, act'],
  [['run', '--attach', '--', 'sh'], 2, 'needs a terminal'],
  [['run', '--config', 'none.toml', '--', 'sh'], 2, 'cannot read the config none.toml: no such file'],
  [['detect', 'none.txt'], 1, 'cannot read none.txt: no such file'],
  [['detect', '--agent', 'hal', '-'], 2, 'the agents are claude'],
  [['replay', '.'], 1, 'it is a folder'],
  [['record', '-o', 'a.cast'], 2, 'give either'],
  [['stop'], 1, 'no supervisor is running'],
  [['logs'], 1, 'no journal yet'],
])('%j exits %i with one line', async (args, status, message) => {
  const box = sandbox();
  const result = await box.batty(...args);
  expect([result.status, result.stdout, result.stderr.trimEnd().split('\n')]).toEqual([
    status,
    '',
    [expect.stringContaining(message)],
  ]);
  expect([box.exists('.batty'), box.exists('../tmux.sock')]).toEqual([false, false]);
});

test('a config mistake exits 2 before any pane is touched', async () => {
  const box = sandbox('[defaults]\npolcy = "act"');
  expect(await box.batty('run', '--', 'sh')).toMatchObject({
    status: 2,
    stderr: 'batty: .batty/config.toml:2: defaults.polcy: unknown key; did you mean "policy"?\n',
  });
  expect(box.exists('../tmux.sock')).toBe(false);
});

test('a missing or old tmux gets one line', async () => {
  const box = sandbox();
  const run = () => box.start(['run', '--watch', 'w'], { env: { ...box.env, PATH: box.cwd } }).ended;
  expect(await run()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^batty: tmux is not installed.*\n$/),
  });
  box.write('tmux', '#!/bin/sh\necho tmux 3.1c', 0o755);
  expect(await run()).toMatchObject({
    status: 1,
    stderr: 'batty: tmux 3.1c is too old; install tmux 3.2 or later\n',
  });
});

test('init writes a config, once', async () => {
  const box = sandbox();
  await box.batty('init');
  expect(box.read('.batty/config.toml')).toContain('policy = "suggest"');
  box.configure('# mine');
  expect(await box.batty('init')).toMatchObject({ status: 0 });
  expect(box.read('.batty/config.toml')).toBe('# mine');
});

test('demo answers three prompts, escalates one and ends', async () => {
  const { status, stdout } = await sandbox().batty('demo');
  expect(status).toBe(0);
  expect(stdout).toMatch(/4 workers, 4 prompts in .*: 3 answered, 0 suggested, 1 escalated/);
});
