import { map, type OperatorFunction } from 'rxjs';
import { isoTime } from '../core/duration.js';
import type { Finding } from '../core/events.js';
import type { Reading } from '../detect/reading.js';
import { during } from './during.js';
import type { Watch } from './watch.js';

/** `WORKER_IDLE`, or `UNCOMMITTED_WORK` in its place if the worker's folder has changes. */
export function idleAlerts(watch: Watch): OperatorFunction<Reading, Finding> {
  const keyOf = ({ state, progress = '' }: Reading): string | undefined =>
    state === 'idle' ? progress : undefined;
  return during(watch, { name: 'idle', keyOf }, (idle) =>
    idle.alert('idle', watch.config().health.idle_after, () =>
      watch.tree$.pipe(
        map((tree): Finding => {
          const since = isoTime(idle.since);
          return tree?.changedFiles
            ? { type: 'UNCOMMITTED_WORK', since, files: tree.changedFiles }
            : { type: 'WORKER_IDLE', since };
        }),
      ),
    ),
  );
}
