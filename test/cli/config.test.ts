import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { checkConfig } from '../../src/config/load.js';
import { sandbox } from '../support/sandbox.js';

const CONFIG = String.raw`[health]
idle_after = 90
stuck_patterns = ['wait\s+here']
[policy.auto_answer]
"Go on? [y/n]" = "y"
[[rules]]
kind = "trust"
answer = "yes"
[[hosts]]
name = "a"
ssh = "a.example"
[[hosts]]
name = "b"
ssh = "b.example"
[agents.robo]
process = ['^robo$']
`;

test.each(['', CONFIG])('the output is a config that means the same', async (text) => {
  const { stdout } = await sandbox(text).batty('config');
  expect(checkConfig(parse(stdout))).toEqual(checkConfig(parse(text)));
  expect(stdout).toMatch(/^stuck_after = "5m" +# default$/m);
});

test('each setting says where it came from', async () => {
  const box = sandbox(CONFIG);
  box.write('jig.toml', '[other]\nx = 1\n[health]\ndraft_after = "3m"');
  const { stdout } = await box.batty('config', '--json', '--config', 'jig.toml', '--policy', 'act');
  expect(JSON.parse(stdout)).toEqual({
    supervisor: null,
    settings: expect.arrayContaining([
      { key: 'defaults.policy', value: 'act', source: 'flag', origin: '--policy' },
      { key: 'health.idle_after', value: '90s', source: 'file', origin: '.batty/config.toml:2' },
      { key: 'health.draft_after', value: '3m', source: 'file', origin: 'jig.toml:4' },
      { key: 'hosts[2].ssh', value: 'b.example', source: 'file', origin: '.batty/config.toml:14' },
      { key: 'hosts[2].dir', value: '.', source: 'default', origin: null },
      { key: 'notify.webhook', value: null, source: 'default', origin: null },
    ]),
  });
});

test.each([[[]], [['--json']]])('secrets are masked %j', async (flags) => {
  const box = sandbox(`[notify]
webhook = "https://me:hush1@hooks.example/hush2?key=hush3"
command = ["curl", "-u", "me:hush4", "https://ntfy.example/hush5"]
[tier2]
command = ["env", "API_KEY=hush6", "ask", "--token", "hush7", "--quick"]`);
  const { stdout } = await box.batty('config', ...flags);
  expect(stdout).not.toContain('hush');
  expect(stdout).toContain('"https://hooks.example/[masked]"');
  expect(stdout).toContain('--quick');
});

test('a supervisor with another policy is pointed out', async () => {
  const box = sandbox('');
  box.session('w', 'sleep 600');
  await box.supervise('--watch', 'w', '--policy', 'act').event('WORKER_ATTACHED');
  expect((await box.batty('config')).stdout).toContain('has the policy "act", not "suggest"');
  expect((await box.batty('config', '--policy', 'act')).stdout).not.toContain('running supervisor');
  expect(JSON.parse((await box.batty('config', '--json')).stdout).supervisor).toMatchObject({
    policy: 'act',
    hasOtherPolicy: true,
  });
});

test('a mistake exits 2 with its line', async () => {
  expect(await sandbox('[health]\nidle_after = "soon"').batty('config')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('config.toml:2: health.idle_after'),
  });
});
