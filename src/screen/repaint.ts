import type { Snapshot } from './screen.js';

const CSI = '\x1b[';

/** The output that brings a terminal of the snapshot's size, in any state, to what the snapshot shows. */
export function repaint(snapshot: Snapshot): string {
  const { lines, height, cursor, scrollRegion } = snapshot;
  const mode = (number: number, isOn: boolean): string => `${CSI}?${number}${isOn ? 'h' : 'l'}`;
  return [
    '\x18\x1bc',
    snapshot.isAlternate ? mode(1049, true) : '',
    // Terminals disagree on the width of some emoji, so rows wrap only if tmux joined any.
    mode(7, lines.length < height),
    lines.join('\r\n'),
    `${CSI}0m\x0f`,
    mode(7, snapshot.wraps),
    `${CSI}${scrollRegion[0] + 1};${scrollRegion[1] + 1}r`,
    `${CSI}${cursor.row + 1};${cursor.column + 1}H`,
    mode(25, cursor.visible),
    `\x1b]2;${snapshot.title.replace(/\p{Cc}/gu, '')}\x07`,
    snapshot.pending,
  ].join('');
}
