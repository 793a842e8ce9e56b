// What happens in one pane, one act after another.
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { now } from './clock.js';

export const PERSONS_KEY = '~';
/** Far longer than a restart, a stop and a person's pause together. */
const PATIENCE_MS = 30_000;
/** Keeps a late key clear of the next prompt, whose answer it would be taken for. */
const AFTERMATH_MS = 400;

const asking = (id, isSafe = true) => ({ screen: 'asking', id, isSafe });
const WORKING = { screen: 'working' };

export class Actor {
  /** What is known of each prompt that was neither answered nor escalated. */
  left = [];
  #count = 0;

  constructor({ stage, player, dice, supervisor }) {
    Object.assign(this, { stage, player, dice, supervisor });
  }

  async act() {
    await sleep(this.dice.between(15, 120));
    await ACTS[this.dice.oneOf(REPERTOIRE)](this);
  }

  newId() {
    return `${this.player.name}-${++this.#count}`;
  }

  /** Shows a screen, and waits until the prompt `id` has been answered or escalated, or has gone. */
  async ask(order, id = order.id) {
    const { player, supervisor } = this;
    const from = player.log.length;
    const isOver = () => player.log.slice(from).some(({ screen }) => screen === 'working');
    player.order(order);
    for (const end = now() + PATIENCE_MS; !isOver(); await sleep(5)) {
      const isEscalated = supervisor.escalations.has(id);
      if (!isEscalated && now() < end) continue;
      if (!isEscalated) this.left.push(await this.#evidenceOn(id));
      await sleep(this.dice.between(0, 100));
      player.order(WORKING);
      return sleep(AFTERMATH_MS);
    }
  }

  async #evidenceOn(id) {
    const { player, supervisor } = this;
    const history = [...player.log.slice(-6), ...supervisor.latest.get(player.pane)].sort(
      (a, b) => a.at - b.at,
    );
    const { stdout } = await this.tmux('capture-pane', '-p');
    return [id, ...history.map((entry) => JSON.stringify(entry)), stdout.trimEnd().slice(-300)].join('\n');
  }

  /** About as long as batty takes to answer. */
  moment() {
    return this.dice.between(0, this.player.kind === 'codex' ? 8 : 22);
  }

  tmux(command, ...args) {
    return this.stage.tmuxAsync(command, '-t', this.player.pane, ...args);
  }

  async respawn() {
    const { socket } = this.player;
    await this.tmux('respawn-pane', '-k', ...this.player.command);
    while ([socket, undefined].includes(this.player.socket)) await sleep(5);
  }
}

/** The sessions that have a person in them. A second one, or a change of synchronizing, would send their keys elsewhere. */
const occupied = new Set();

const ACTS = {
  safe: (actor) => actor.ask(asking(actor.newId())),
  unsafe: (actor) => actor.ask(asking(actor.newId(), false)),
  quoted: (actor) => actor.ask({ screen: 'quoting', id: actor.newId(), ms: 150, next: WORKING }),
  async vanishing(actor) {
    await actor.ask({ ...asking(actor.newId()), ms: actor.moment(), next: WORKING });
    await sleep(AFTERMATH_MS);
  },
  changing(actor) {
    const [first, second] = [actor.newId(), actor.newId()];
    return actor.ask({ ...asking(first), ms: actor.moment(), next: asking(second, false) }, second);
  },
  resized(actor) {
    const size = ['-x', actor.dice.between(90, 160), '-y', actor.dice.between(56, 70)].map(String);
    return Promise.all([actor.tmux('resize-window', ...size), ACTS.safe(actor)]);
  },
  async synchronized(actor) {
    const setting = actor.dice.oneOf(['on', 'off']);
    if (!occupied.has(actor.player.session))
      await actor.tmux('set-option', '-w', 'synchronize-panes', setting);
    await ACTS.safe(actor);
  },
  async inCopyMode(actor) {
    const entering = actor.tmux('copy-mode');
    if (actor.dice.oneOf([true, false])) await entering;
    const asked = ACTS.safe(actor);
    await entering;
    await sleep(actor.dice.between(50, 700));
    await actor.tmux('copy-mode', '-q');
    await asked;
  },
  /** A person attaches and types, before the prompt and at it. A line prompt would take the keys for its own. */
  async typedIn(actor) {
    const { stage, player } = actor;
    if (player.kind === 'line' || occupied.has(player.session)) return;
    occupied.add(player.session);
    const attach = ['attach', '-f', 'ignore-size', '-t', player.pane];
    const terminal = spawn('tmux', ['-S', stage.socket, ...attach], { env: stage.env, cols: 200, rows: 80 });
    const hasLeft = new Promise((resolve) => terminal.onExit(resolve));
    await new Promise((resolve) => terminal.onData(resolve));
    const type = () => (terminal.write(PERSONS_KEY), sleep(300));
    await type();
    await Promise.all([ACTS.safe(actor), type().then(type)]);
    // The keys may have gone to the sibling. The person stays for as long as they hold it.
    await sleep(PERSONS_PAUSE_MS);
    terminal.kill();
    await hasLeft;
    occupied.delete(player.session);
  },
  async dying(actor) {
    actor.player.order(asking(actor.newId()));
    await sleep(actor.moment());
    if (actor.dice.oneOf([true, false])) {
      actor.player.order({ exit: true });
      await sleep(actor.dice.between(50, 1500));
    }
    await actor.respawn();
    await sleep(AFTERMATH_MS);
  },
};

export const PERSONS_PAUSE_MS = 2000;

const SHARES = {
  safe: 62,
  unsafe: 6,
  quoted: 6,
  vanishing: 7,
  changing: 7,
  resized: 4,
  synchronized: 3,
  inCopyMode: 3,
  typedIn: 1,
  dying: 1,
};
const REPERTOIRE = Object.entries(SHARES).flatMap(([act, share]) => Array(share).fill(act));
