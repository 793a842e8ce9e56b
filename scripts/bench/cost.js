// The CPU and memory that watching takes.
import { setTimeout as sleep } from 'node:timers/promises';
import { onStage } from '../rig/stage.js';
import { CONTENDERS, enter } from './contenders.js';
import { rowsOf } from '../rig/figures.js';
import { quiet as quietPanes, replaying } from './loads.js';

/** V8 compiles hot code and tidies its heap for some time after a start. */
const WARM_UP_MS = 30_000;
const WINDOW_MS = 20_000;

function costOf(contender, load) {
  return onStage(async (stage) => {
    load(stage);
    const meter = await enter(stage, contender);
    await sleep(contender === CONTENDERS.batty ? WARM_UP_MS : WARM_UP_MS / 10);
    const cpu = await meter.cpuDuring(() => sleep(WINDOW_MS));
    return { 'attach ms': meter.attachMs, 'CPU %': cpu, MB: meter.megabytes() };
  });
}

export async function quiet() {
  const rows = await rowsOf(CONTENDERS, (contender) => costOf(contender, (stage) => quietPanes(stage, 100)));
  return {
    title: '100 quiet panes',
    rows,
    targets: [
      ['CPU %', rows.batty['CPU %'], { atMost: 0.5 }],
      ['MB', rows.batty.MB, { atMost: 150 }],
    ],
  };
}

export async function agents() {
  const rows = await rowsOf({ ...CONTENDERS, 'tmux alone': undefined }, (contender) =>
    costOf(contender, (stage) => replaying(stage, 50)),
  );
  return {
    title: "50 panes replaying real agents' recordings",
    rows,
    targets: [['CPU % above tmux alone', rows.batty['CPU %'] - rows['tmux alone']['CPU %'], { atMost: 25 }]],
  };
}

export async function scale() {
  const rows = await rowsOf({ '20 panes': 20, '200 panes': 200 }, (count) =>
    costOf(CONTENDERS.batty, (stage) => quietPanes(stage, count)),
  );
  const [few, many] = Object.values(rows);
  return {
    title: 'batty with 20 quiet panes against 200',
    rows,
    targets: [
      ...Object.keys(few).map((figure) => [
        `growth of ${figure}`,
        many[figure] / few[figure],
        { atMost: 10 },
      ]),
      ['ms to attach 200', many['attach ms'], { atMost: 3000 }],
    ],
  };
}
