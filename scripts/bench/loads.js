// What the panes around a measurement do.
import { readdirSync, readFileSync } from 'node:fs';
import { repoFile } from '../rig/stage.js';
import { program } from './contenders.js';

const BLANK = ['sh', '-c', 'stty raw -echo; exec cat >/dev/null'];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Every recording of a real agent. */
export function recordings() {
  const files = readdirSync(repoFile('recordings'), { recursive: true }).filter((file) =>
    file.endsWith('.cast'),
  );
  return files.sort().map((file) => repoFile(`recordings/${file}`));
}

export function quiet(stage, count) {
  times(count, (index) => stage.pane(`quiet-${index}`, ['sh', '-c', 'seq 60; exec cat']));
}

export function redrawing(stage, count) {
  paint(
    stage,
    times(count, (index) => stage.pane(`busy-${index}`, BLANK)),
  );
}

export function replaying(stage, count) {
  const casts = recordings();
  const play = (index) => {
    const cast = casts[index % casts.length];
    const size = JSON.parse(readFileSync(cast, 'utf8').split('\n', 1)[0]);
    return { ...stage.pane(`agent-${index}`, BLANK, size), cast };
  };
  paint(stage, times(count, play));
}

export function flooding(stage) {
  stage.pane('flood', [
    'yes',
    'INFO compiling src/module/with/a/long/path/name.ts: 0123456789 abcdefghijklmnopqrstuvwxyz',
  ]);
}

function paint(stage, panes) {
  stage.node([program('painter'), JSON.stringify(panes)]);
}
