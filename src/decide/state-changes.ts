import { defer, distinctUntilChanged, map, type OperatorFunction } from 'rxjs';
import type { Finding } from '../core/events.js';
import type { State } from '../core/vocabulary.js';
import type { Reading } from '../detect/reading.js';

/** Reports each change of state. The first report is from null. */
export function stateChanges(): OperatorFunction<Reading, Finding> {
  return (readings$) =>
    defer(() => {
      let last: State | null = null;
      return readings$.pipe(
        distinctUntilChanged((a, b) => a.state === b.state),
        map(({ state, agent }): Finding => {
          const from = last;
          last = state;
          return { type: 'STATE_CHANGED', from, to: state, agent };
        }),
      );
    });
}
