import {
  defer,
  filter,
  map,
  type Observable,
  of,
  range,
  concatMap,
  repeat,
  type SchedulerLike,
  take,
  takeLast,
  timer,
} from 'rxjs';

const MIN_STEPS = 4;
const MAX_STEP_MS = 10_000;

/**
 * Emits once batty has been awake for this long. The wait is cut into steps, and a step that ends hours
 * late because the machine slept still counts as one, so waking up does not make every worker stuck.
 */
export function awakeFor(ms: number, scheduler: SchedulerLike): Observable<unknown> {
  if (ms <= 0) return of(0);
  const steps = Math.max(MIN_STEPS, Math.ceil(ms / MAX_STEP_MS));
  const endOf = (step: number): number => Math.round((ms * step) / steps);
  return range(0, steps).pipe(
    concatMap((step) => timer(endOf(step + 1) - endOf(step), scheduler)),
    takeLast(1),
  );
}

/** Emits once the clock shows this time. A single timer would be late by however long the machine slept. */
export function whenClockShows(time: () => number, scheduler: SchedulerLike): Observable<unknown> {
  const remaining = (): number => time() - scheduler.now();
  return defer(() => timer(Math.max(0, Math.min(remaining(), MAX_STEP_MS)), scheduler)).pipe(
    repeat(),
    map(remaining),
    filter((ms) => ms <= 0),
    take(1),
  );
}

/** How long to wait before a nudge that was held back is tried again: soon at first, and never often for long. */
export function retryDelay(tries: number): number {
  return Math.min(tries * 250, MAX_STEP_MS);
}
