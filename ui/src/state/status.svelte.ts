// Long work, and what the user is told or asked about it.
import { backend } from "../backend";
import type { Failure, Fault, SavedFiles } from "../backend/types";
import type { Phrase } from "../i18n/en";
import type { Values } from "../i18n/translate";
import { Asking, type Pending } from "./asking.svelte";
import { review } from "./review.svelte";

const POLL_MS = 120;
const SHORT_NEWS_MS = 4000;
/** For news with a button, a name or a number. */
const LONG_NEWS_MS = 10_000;

type Problem = { faults: Fault[] } | { phrase: Phrase; detail?: string };
type News = { saved: SavedFiles } | { phrase: Phrase; values?: Values; offersUndo?: boolean };

export interface Job {
  kind: "reading" | "saving" | "keeping" | "removing";
  /** Null while a dialog is open, and for work that cannot be watched. */
  fraction: number | null;
  cancelled: boolean;
}

interface Question<Answer extends string = string> {
  title: string;
  text: string;
  /** Each answer's label, besides Cancel. The last is the advised one. */
  answers: Record<Answer, string>;
}

class Status {
  job = $state<Job | null>(null);
  problem = $state.raw<Problem | null>(null);
  news = $state.raw<News | null>(null);
  readonly #asking = new Asking<Question, string>();
  #queue: Promise<void> = Promise.resolve();

  get question(): Pending<Question, string> | null {
    return this.#asking.current;
  }

  /** Runs jobs one after another, so that two dialogs never open at once. */
  run(kind: Job["kind"], work: (job: Job) => Promise<void>, meanwhile?: () => Promise<void>): Promise<void> {
    const run = async (): Promise<void> => {
      this.job = { kind, fraction: null, cancelled: false };
      const done = work(this.job).finally(() => (this.job = null));
      void this.#watch(meanwhile);
      await done;
    };
    return (this.#queue = this.#queue.then(run).catch((error: unknown) => this.fail(error)));
  }

  async #watch(meanwhile?: () => Promise<void>): Promise<void> {
    const job = this.job;
    while (job && this.job === job) {
      await pause();
      const fraction = await backend.progress();
      if (fraction === null || this.job !== job) continue;
      job.fraction = fraction;
      await meanwhile?.();
    }
  }

  /** Waits for work that the shell began before the page was loaded again. */
  async untilShellIsIdle(): Promise<void> {
    while ((await backend.progress()) !== null) await pause();
  }

  cancel(): void {
    if (this.job) this.job.cancelled = true;
    void backend.cancel();
  }

  /** Stops a read, and lets a save finish. */
  windDown(): Promise<void> {
    this.#asking.cancel();
    review.cancel();
    if (this.job?.kind === "reading") this.cancel();
    return this.#queue;
  }

  tell(news: News): void {
    this.news = news;
    // What a save left out or could not do stays until it is read.
    if ("saved" in news && news.saved.notices.length + news.saved.passedOver + news.saved.unticked > 0) return;
    const wait = "saved" in news || news.values ? LONG_NEWS_MS : SHORT_NEWS_MS;
    setTimeout(() => this.news === news && (this.news = null), wait);
  }

  /** Resolves to null if the user cancels, or another question takes its place. */
  ask<Answer extends string>(question: Question<Answer>): Promise<Answer | null> {
    return this.#asking.ask(question) as Promise<Answer | null>;
  }

  fail(error: unknown): void {
    // A request for a chat that was closed or removed meanwhile is no fault.
    if (isGone(error)) return;
    const failure = error as Failure | undefined;
    this.news = null;
    if (failure?.kind === "fault") this.problem = { faults: [failure.fault] };
    else if (failure?.kind === "refused") this.tell({ phrase: "refused" });
    else
      this.problem = { phrase: "systemFailure", detail: failure?.kind === "system" ? failure.detail : String(error) };
  }
}

const pause = (): Promise<void> => new Promise((resume) => setTimeout(resume, POLL_MS));

export const isGone = (error: unknown): boolean => (error as Failure | undefined)?.kind === "gone";

export const status = new Status();
