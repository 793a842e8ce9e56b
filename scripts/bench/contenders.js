import { BATTY, repoFile, until } from '../rig/stage.js';
import { cpuMsOf, familyOf, pipesOf, proportionalMbOf, residentMbOf, sum } from '../rig/usage.js';

export const program = (name) => repoFile(`scripts/bench/programs/${name}.js`);
const rival = (kind) => ({
  args: ({ socket }) => [program('rival'), kind, socket],
  sign: () => ['ready', 1],
});

/** `sign` is what a contender prints, and how often, once it watches every pane. */
export const CONTENDERS = {
  batty: {
    args: ({ socket }) => [BATTY, '-S', socket, 'run', '--policy', 'act', '--watch', '*'],
    sign: (panes) => ['WORKER_ATTACHED', panes],
  },
  floor: rival('floor'),
  'spawning poller': { ...rival('spawning'), isPoller: true },
  'control poller': { ...rival('control'), isPoller: true },
};

/** Starts a contender on all of a stage's panes. Without one, the meters show tmux alone. */
export async function enter(stage, contender = undefined) {
  const { serverPid } = stage;
  const startedAt = performance.now();
  let [child, attachMs] = [];
  if (contender) {
    let [sign, missing] = contender.sign(stage.tmux('list-panes', '-a').split('\n').length);
    child = stage.node(contender.args(stage), (line) => {
      if (line.includes(sign) && --missing === 0) attachMs = performance.now() - startedAt;
    });
    await until('every pane is attached', () => attachMs ?? child.exitCode !== null);
    if (!attachMs) throw new Error('the contender has ended');
  }
  const helpers = () => [...(child ? familyOf(child.pid).slice(1) : []), ...pipesOf(stage)];
  const cpuMs = () => sum([serverPid, ...(child ? [child.pid] : []), ...helpers()].map(cpuMsOf));
  return {
    attachMs,
    cpuMs,
    megabytes: () => (child ? residentMbOf(child.pid) : 0) + sum(helpers().map(proportionalMbOf)),
    tmuxMegabytes: () => residentMbOf(serverPid),
    /** In percent of one core, while `work` runs. */
    async cpuDuring(work) {
      const [before, start] = [cpuMs(), performance.now()];
      await work();
      return (100 * (cpuMs() - before)) / (performance.now() - start);
    },
  };
}
