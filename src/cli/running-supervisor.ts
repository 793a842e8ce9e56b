import { ask, orAlone } from '../control/client.js';
import type { Project } from '../core/project.js';
import type { Status } from '../core/status.js';

const TIME_LIMIT_MS = 5000;

/** The project's supervisor, or null if none runs. Rejects if one runs and does not answer. */
export function runningSupervisor(project: Project): Promise<Status['supervisor']> {
  return ask(project, 'status', {}, { timeLimitMs: TIME_LIMIT_MS }).then(
    ({ supervisor }) => supervisor,
    orAlone(() => Promise.resolve(null)),
  );
}
