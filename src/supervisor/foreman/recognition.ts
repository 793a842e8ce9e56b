import { adopt, taskAt } from '../../tasks/assign.js';
import { isBeingWorkedOn } from '../../tasks/ledger.js';
import type { LiveWorker } from '../live-worker.js';
import { handOf, isInSwarm, jobOf, type Site, workerOf } from './site.js';

/** Finds the tasks of workers that nobody has assigned one, by the names of their branches and worktrees. */
export class Recognition {
  readonly #site: Site;
  /** How each worker stood when it was last asked about, so that git is not asked again for nothing. */
  #askedAt = new WeakMap<LiveWorker, string>();

  constructor(site: Site) {
    this.#site = site;
  }

  /** For when the board has changed. */
  startOver(): void {
    this.#askedAt = new WeakMap();
  }

  async look(): Promise<void> {
    const site = this.#site;
    const { works } = site;
    const found = new Map<string, Awaited<ReturnType<typeof taskAt>>>();
    for (const worker of site.roster.workers) {
      const { cwd, reading$ } = worker;
      const standing = `${cwd} ${reading$.value?.agent ?? ''} ${reading$.value?.state === 'idle' ? (reading$.value.progress ?? '') : ''}`;
      if (this.#askedAt.get(worker) === standing || jobOf(site, worker) || isInSwarm(site, worker)) continue;
      if (!found.has(cwd)) found.set(cwd, await taskAt(works, cwd));
      this.#askedAt.set(worker, standing);
      const task = found.get(cwd);
      if (!task || jobOf(site, worker)) continue;

      const job = works.ledger.find(task.id);
      if (!job) await adopt(works, task, handOf(worker), cwd, { claimant: task.claimedBy ?? worker.name });
      else if (isBeingWorkedOn(job) && outranks(worker, workerOf(site, job)))
        works.ledger.change(job, { worker: handOf(worker) });
    }
  }
}

/** Of an agent and a shell in one worktree, the agent has the task. */
function outranks(worker: LiveWorker, holder: LiveWorker | undefined): boolean {
  return !holder || (worker.isAgent && !holder.isAgent);
}
