// Long work, and what the user is told about it.
import { backend } from "../backend";
import type { Failure, Fault, SavedFiles } from "../backend/types";

const POLL_MS = 120;
const HINT_MS = 4000;

export type Problem = { faults: Fault[] } | { phrase: "noMessages" | "systemFailure"; detail?: string };
export type News = { saved: SavedFiles } | { phrase: "copied" | "readCancelled" | "saveCancelled" };

class Status {
  job = $state<{ kind: "reading" | "saving"; fraction: number | null; cancelled: boolean } | null>(null);
  problem = $state.raw<Problem | null>(null);
  news = $state.raw<News | null>(null);
  /** Answers the question about unsaved corrections, while that is open. */
  answer = $state.raw<((discard: boolean) => void) | null>(null);
  #queue: Promise<void> = Promise.resolve();

  /** Runs jobs one after another, so that two dialogs never open at once. */
  run(kind: "reading" | "saving", work: () => Promise<void>, meanwhile?: () => Promise<void>): Promise<void> {
    const run = async (): Promise<void> => {
      this.job = { kind, fraction: null, cancelled: false };
      const done = work().finally(() => (this.job = null));
      void this.#watch(meanwhile);
      await done;
    };
    return (this.#queue = this.#queue.then(run).catch((error: unknown) => this.fail(error)));
  }

  async #watch(meanwhile?: () => Promise<void>): Promise<void> {
    const job = this.job;
    while (job && this.job === job) {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      const fraction = await backend.progress();
      if (fraction === null || this.job !== job) continue;
      job.fraction = fraction;
      await meanwhile?.();
    }
  }

  cancel(): void {
    if (this.job) this.job.cancelled = true;
    void backend.cancel();
  }

  /** Stops a read, and lets a save finish. */
  windDown(): Promise<void> {
    if (this.job?.kind === "reading") this.cancel();
    return this.#queue;
  }

  tell(news: News): void {
    this.news = news;
    if ("phrase" in news) setTimeout(() => this.news === news && (this.news = null), HINT_MS);
  }

  fail(error: unknown): void {
    const failure = error as Failure | undefined;
    if (failure?.kind === "fault") this.problem = { faults: [failure.fault] };
    else if (failure?.kind === "system") this.problem = { phrase: "systemFailure", detail: failure.detail };
    // What is gone was asked for by a view that has been replaced since.
    else if (failure?.kind !== "gone") this.problem = { phrase: "systemFailure", detail: String(error) };
  }

  async mayDiscard(): Promise<boolean> {
    if (!(await backend.summary()).hasUnsavedCorrections) return true;
    return new Promise<boolean>((answer) => (this.answer = answer)).finally(() => (this.answer = null));
  }
}

export const status = new Status();
