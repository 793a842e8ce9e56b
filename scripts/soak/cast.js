// The workers, two to a window, as the soak test sees them.
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { repoFile, until } from '../rig/stage.js';
import { now } from './clock.js';
import { SCREENS } from './screens.js';

const KINDS = ['line', 'codex', 'line', 'codex', 'claude'];

class Player {
  /** The screens that it showed and the bytes that it received, in order, over all its lives. */
  log = [];
  socket;

  constructor(stage, index) {
    const window = Math.floor(index / 2);
    this.name = String(index);
    this.session = `pair-${window}`;
    this.kind = KINDS[window % KINDS.length];
    this.key = SCREENS[this.kind].key;
    this.command = [
      process.execPath,
      repoFile('scripts/soak/worker.js'),
      stage.path('cast.sock'),
      this.name,
      this.kind,
    ];
  }

  order(order) {
    this.socket.write(`${JSON.stringify(order)}\n`);
  }
}

/** Resolves once every worker runs. */
export async function assemble(stage, count) {
  const players = Array.from({ length: count }, (_, index) => new Player(stage, index));
  const server = createServer((socket) => {
    let player;
    socket.unref().on('close', () => {
      player?.log.push({ at: now(), screen: 'dead' });
      if (player?.socket === socket) player.socket = undefined;
    });
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        if (player) player.log.push(JSON.parse(line));
        else (player = players[Number(line)]).socket = socket;
      });
  });
  server.listen(stage.path('cast.sock')).unref();
  for (const [index, player] of players.entries()) {
    player.pane =
      index % 2 === 0
        ? stage.pane(player.session, player.command, { width: 120, height: 60 }).id
        : stage.tmux(
            'split-window',
            '-t',
            `=${player.session}:`,
            '-P',
            '-F',
            '#{pane_id}',
            ...player.command,
          );
  }
  stage.tmux('set-option', '-g', 'remain-on-exit', 'on');
  await until('every worker has started', () => players.every(({ socket }) => socket));
  return players;
}
