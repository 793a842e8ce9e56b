import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

/** Runs the doctor with nothing on the PATH but these real programs, and what the test has put in `../bin`. */
async function doctor(box, programs = ['tmux']) {
  const bin = join(box.dir, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const name of programs.filter((each) => !readdirSync(bin).includes(each)))
    symlinkSync(
      execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(),
      join(bin, name),
    );
  const { status, stdout, stderr } = await box.start(['doctor', '--json'], { env: { ...box.env, PATH: bin } })
    .ended;
  const { ok, checks } = JSON.parse(stdout);
  expect([stderr, status]).toEqual(['', ok ? 0 : 1]);
  for (const check of checks) expect(check.fix === null).toBe(check.status === 'ok');
  const withStatus = (wanted) =>
    checks
      .filter((each) => each.status === wanted)
      .map(({ check, message, fix }) => `${check}: ${message} -> ${fix}`);
  return { ok, faults: withStatus('fault'), notes: withStatus('note'), fine: withStatus('ok') };
}
const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test('an empty folder has notes but no fault, and stays empty', async () => {
  const box = sandbox();
  const { ok, notes } = await doctor(box);
  expect(ok).toBe(true);
  expect(notes).toEqual(
    expect.arrayContaining(matching(/^tmux: no tmux server/, /^config: .*batty init/, /^agents: none/)),
  );
  expect((await box.batty('doctor')).stdout).toMatch(/^ok +tmux +tmux .*\nnote +tmux .*\n +→ /);
  expect([readdirSync(box.cwd), box.exists('../tmux.sock')]).toEqual([[], false]);
});

test('a missing or old tmux is a fault', async () => {
  const box = sandbox();
  expect((await doctor(box, [])).faults).toEqual(matching(/tmux is not installed -> install it/));
  box.write('../bin/tmux', '#!/bin/sh\necho tmux 3.1c', 0o755);
  expect((await doctor(box, [])).faults).toEqual(matching(/too old -> install tmux 3.2/));
});

test('each mistake in the config has its line and its fix', async () => {
  const { faults, notes } = await doctor(sandbox('[defaults]\npolcy = "act"\n[health]\nidle_after = "soon"'));
  expect(faults).toEqual(matching(/toml:2: .* -> did you mean "policy"/, /toml:4: .* -> write "2m"/));
  expect(notes).toContainEqual(expect.stringContaining('were not checked'));
});

test('what the config names and the machine lacks is a fault', async () => {
  const box =
    sandbox(`[notify]\ncommand = ["./tell"]\n[pipeline]\ncheck = ["npm test"]\n[tier2]\ncommand = ["claude", "-p"]
[tasks]\ntracker = "beads"\n[[hosts]]\nname = "build"\nssh = "build.example"`);
  box.write('tell', '');
  box.write('.batty/logs', '');
  expect((await doctor(box)).faults).toEqual(
    matching(
      /^files: .batty\/logs is not a folder/,
      /^tracker: .*bd is not on the PATH/,
      /^notices: .*chmod/,
      /^pipeline: git/,
      /^pipeline: .*word of its own/,
      /^tier2: .*claude is not on/,
      /^hosts: ssh/,
    ),
  );
});

test('a full set-up is fine, and nothing of it is run or called', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const box = sandbox('');
  box.session('w', 'sleep 600');
  box.session('boss', 'sleep 600');
  await box.supervise('--watch', 'w').event('WORKER_ATTACHED');
  box.configure(`[notify]\ncommand = ["tell"]\nconductor = "boss"\nwebhook = "http://127.0.0.1:${server.address().port}/hush"
[pipeline]\ncheck = ["tell"]\n[tier2]\ncommand = ["claude"]\n[[hosts]]\nname = "build"\nssh = "build.example"`);
  for (const name of ['claude', 'tell', 'ssh', 'git', 'bd', 'notify-send', 'osascript', 'batty'])
    box.write(`../bin/${name}`, `#!/bin/sh\n: > ${box.path('ran')}`, 0o755);
  mkdirSync(box.path('.beads'));
  await box.batty('init', '--claude-hooks');
  const { faults, notes, fine } = await doctor(box);
  expect([faults, notes, requests, box.exists('ran')]).toEqual([[], [], 0, false]);
  expect(fine.join('\n')).toMatch(/supervisor: pid \d+[^]*conductor "boss"/);
  expect(fine.join('\n')).not.toContain('hush');
});

test('a hook whose program has moved, and a broken task file, are faults', async () => {
  const box = sandbox('');
  const command = "'/no where/node' /batty/main.js hook 2>/dev/null || true # added by batty hook set-up";
  box.write('.claude/settings.json', JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }));
  box.write('.batty/tasks/1.md', '---\nid: [\n---\n');
  expect((await doctor(box)).faults).toEqual(
    matching(/^hooks: .*\/no where\/node.*init --claude-hooks/, /^tracker: .*1\.md/),
  );
  box.write('.claude/settings.json', '{');
  expect((await doctor(box)).faults[0]).toContain('not valid JSON');
});

test('a supervisor that does not answer is a fault', async () => {
  const box = sandbox('');
  box.session('w', 'sleep 600');
  const run = box.supervise('--watch', 'w');
  await run.event('WORKER_ATTACHED');
  run.child.kill('SIGSTOP');
  expect((await doctor(box)).faults).toEqual(matching(/^supervisor: .*does not answer/));
});
