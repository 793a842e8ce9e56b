import pty from 'node-pty';
import { onTestFinished } from 'vitest';

/** Runs a program in a terminal of its own, as a person would. */
export function terminal(box, file, args) {
  const client = pty.spawn(file, args, { cwd: box.cwd, env: box.env, cols: 100, rows: 31 });
  const state = { client, shown: '', ended: new Promise((resolve) => client.onExit(resolve)) };
  client.onData((text) => (state.shown += text));
  onTestFinished(async () => {
    client.kill();
    await state.ended;
  });
  return state;
}
