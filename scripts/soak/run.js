// Usage: run.js [--prompts N] [--seed N]. Exits with 1 if a promise is broken. docs/performance.md has the method.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { percentile } from '../rig/figures.js';
import { machine, onStage, refuse } from '../rig/stage.js';
import { Actor } from './acts.js';
import { assemble } from './cast.js';
import { now } from './clock.js';
import { dice } from './dice.js';
import { growthOf, judgeKeys } from './judge.js';
import { Supervisor } from './supervisor.js';

const PANES = 20;
/** batty is killed only in this first share of the run, so that one process lives long enough to leak. */
const KILLING_SHARE = 0.3;
const MAX_GROWTH = { 'retained MB': 1.2, 'resident MB': 1.6, descriptors: 1.2, processes: 1.2 };
/** Several times what a run takes. */
const timeLimitMs = (prompts) => 120_000 + 100 * prompts;

function readOptions() {
  try {
    const options = { prompts: { type: 'string', default: '10000' }, seed: { type: 'string', default: '1' } };
    const { prompts, seed } = parseArgs({ options }).values;
    if (!(Number(prompts) >= 2000)) throw new Error(`--prompts must be 2000 or more, not "${prompts}"`);
    return { prompts: Number(prompts), seed };
  } catch (error) {
    return refuse(error.message);
  }
}

const promptsOf = (players) => players.flatMap(({ log }) => log.filter(({ screen }) => screen === 'asking'));

async function play(stage, { prompts, seed }) {
  const players = await assemble(stage, PANES);
  const supervisor = new Supervisor(stage);
  const actors = players.map(
    (player) => new Actor({ stage, player, supervisor, dice: dice(seed, player.name) }),
  );
  const fate = dice(seed, 'fate');
  const end = now() + timeLimitMs(prompts);
  let progress = 0;
  const repeat = async (step) => {
    while (progress < 1 && now() < end && supervisor.isRunning) await step();
  };
  await Promise.all([
    ...actors.map((actor) => repeat(() => actor.act())),
    repeat(async () => {
      await sleep(fate.between(2000, 6000));
      if (progress < KILLING_SHARE && supervisor.kills.length <= supervisor.stops) await supervisor.kill();
      else await supervisor.stopFor(fate.between(50, 1500));
    }),
    repeat(async () => {
      await sleep(500);
      progress = promptsOf(players).length / prompts;
      if (progress > KILLING_SHARE) supervisor.sample();
    }),
  ]);
  return { players, supervisor, left: actors.flatMap(({ left }) => left), isComplete: progress >= 1 };
}

function report({ players, supervisor, left, isComplete }) {
  const verdicts = players.map((player) => judgeKeys(player, supervisor));
  const [answered, window, stray, double] = ['answered', 'window', 'stray', 'double'].map((kind) =>
    verdicts.flatMap((verdict) => verdict[kind]),
  );
  const prompts = promptsOf(players);
  const escalated = prompts.filter(({ id }) => supervisor.escalations.has(id));
  const growth = Object.fromEntries(
    Object.keys(MAX_GROWTH).map((figure) => [figure, growthOf(supervisor.samples, figure)]),
  );
  console.table({
    prompts: prompts.length,
    'timed to go as they are answered': prompts.filter(({ isFleeting }) => isFleeting).length,
    answered: answered.length,
    'unsafe, escalated': escalated.filter(({ isSafe }) => !isSafe).length,
    'safe, escalated': escalated.filter(({ isSafe }) => isSafe).length,
    'left waiting': left.length,
    'stray keys': stray.length,
    'double answers': double.length,
    'keys in the window': window.length,
    stops: supervisor.stops,
    kills: supervisor.kills.length,
  });
  console.table(growth);
  const [median, longest] = [0.5, 1].map((share) => percentile(window, share)?.toFixed(1));
  if (median)
    console.log(`Keys in the window came ${median} ms after the change, and at most ${longest} ms.`);
  for (const { id, isSafe } of escalated)
    if (isSafe) console.log(`escalated ${id}: ${supervisor.escalations.get(id)}`);
  return [
    ...(isComplete ? [] : [supervisor.isRunning ? 'the time ran out' : 'batty ended by itself']),
    ...stray.map((story) => `stray: ${story}`),
    ...double.map((story) => `double: ${story}`),
    ...left.map((story) => `neither answered nor escalated: ${story}`),
    ...Object.keys(growth)
      .filter((figure) => growth[figure].late > growth[figure].early * MAX_GROWTH[figure])
      .map((figure) => `${figure} grew`),
  ];
}

const options = readOptions();
console.log(`${machine()}, seed ${options.seed}`);
const faults = await onStage(async (stage) => report(await play(stage, options)));
for (const fault of faults) console.log(`FAILED ${fault}`);
process.exitCode = faults.length > 0 ? 1 : 0;
