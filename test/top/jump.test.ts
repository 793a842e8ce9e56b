import { expect, test } from 'vitest';
import { startAgent } from '../support/agent.js';
import { sandbox, until } from '../support/sandbox.js';
import { openTop, topCommand } from '../support/top.js';

/** The pane that each person's client shows. */
const seats = (box) =>
  box.tmux('list-clients', '-F', '#{?client_control_mode,,#{pane_id}}').split('\n').filter(Boolean).join();

async function supervised(box) {
  const agent = startAgent(box, 'api');
  await box.supervise('--watch', 'api').event('WORKER_ATTACHED');
  return agent;
}

/** First takes the focus away from the worker, to another pane and another window. */
async function jumpFrom(box, top) {
  await top.shows('○ idle');
  box.tmux('split-window', '-t', 'api:', 'sleep 600', ';', 'new-window', '-t', 'api:', 'sleep 600');
  await top.shows('3 workers');
  top.press('o');
}

test('outside tmux, o attaches, and top is back after a detach', async () => {
  const box = sandbox();
  const agent = await supervised(box);
  const top = openTop(box);
  await jumpFrom(box, top);
  await until(() => seats(box) === agent.pane);
  await top.hides('Workers');
  top.press('hello');
  await until(() => agent.keys() === 'hello');
  top.press('\x02d');
  await top.shows('Workers');
  top.press('q');
  expect(await top.ended).toBe(0);
});

test('in a pane, o switches the client and top stays', async () => {
  const box = sandbox();
  const agent = await supervised(box);
  const desk = box.session('desk', `exec ${topCommand(box).join(' ')}`);
  await jumpFrom(
    box,
    openTop(box, { rows: 31, command: ['tmux', '-u', '-S', box.socket, 'attach', '-t', 'desk'] }),
  );
  await until(() => seats(box) === agent.pane);
  expect(box.screen(desk)).toContain('Workers');
});

test('in a popup, o switches the client and closes the popup', async () => {
  const box = sandbox();
  const agent = await supervised(box);
  box.session('desk', 'exec sleep 600');
  box.tmux(
    'bind-key',
    'b',
    'display-popup',
    '-d',
    box.cwd,
    '-w',
    '90%',
    '-h',
    '90%',
    topCommand(box).join(' '),
  );
  const top = openTop(box, { command: ['tmux', '-u', '-S', box.socket, 'attach', '-t', 'desk'] });
  await top.shows('[desk]');
  top.press('\x02b');
  await jumpFrom(box, top);
  await until(() => seats(box) === agent.pane);
  await top.hides('Workers');
  top.press('hello');
  await until(() => agent.keys() === 'hello');
});

test('o does not go to a pane with the same id on another server', async () => {
  const [box, other] = [sandbox(), sandbox()];
  await supervised(box);
  other.session('api', 'exec sleep 600');
  const top = openTop(box, { command: topCommand(other) });
  await top.selects('api');
  top.press('o');
  await top.shows('api is not on this tmux server');
});
