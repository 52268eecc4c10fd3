// The list of open conversations.
import { backend } from "../backend";
import type { Opening, Query, Row, Summary } from "../backend/types";
import { Pages } from "./pages";
import { shown } from "./shown.svelte";
import { status } from "./status.svelte";

const ROWS_A_PAGE = 50;
const NO_FILTER = { search: "", site: null, since: null, until: null, has: [] };

class Library {
  summary = $state.raw<Summary | null>(null);
  query = $state.raw<Query>({ ...NO_FILTER, sort: "newest" });
  list = $state.raw<{ keys: number[]; rows: Pages<Row> } | null>(null);
  ticked = $state.raw<ReadonlySet<number>>(new Set());
  /** The rows on screen. */
  visible: [number, number] = [0, 0];
  #request = 0;

  readonly keys: number[] = $derived(this.list?.keys ?? []);

  open(opening: Opening): Promise<void> {
    const read = async (): Promise<void> => {
      const opened = await backend.open(opening);
      if (!opened) return;
      status.problem = opened.errors.length > 0 ? { faults: opened.errors } : null;
      if (opened.cancelled) status.tell({ phrase: "readCancelled" });
      else if (opened.keys.length === 0) status.problem ??= { phrase: "noMessages" };
      if (opened.keys.length > 0) this.query = { ...this.query, ...NO_FILTER };
      if (opened.keys.length > 0 && opening.from === "again") this.ticked = new Set();
      await this.refresh(opened.keys);
    };
    return status.run("reading", read, () => this.refresh());
  }

  async readAgain(reader: string | null): Promise<void> {
    if (await status.mayDiscard()) await this.open({ from: "again", reader });
  }

  async clear(): Promise<void> {
    if (!(await status.mayDiscard())) return;
    await status.run("reading", async () => {
      await backend.clear();
      [this.ticked, status.problem, status.news] = [new Set(), null, null];
      await this.resetFilters();
    });
  }

  async ask(change: Partial<Query>): Promise<void> {
    this.query = { ...this.query, ...change };
    this.visible = [0, 0];
    await this.#relist([]);
  }

  async resetFilters(): Promise<void> {
    this.query = { ...this.query, ...NO_FILTER };
    await this.refresh();
  }

  /** Shows the first of `wanted`, unless one of them is shown already. */
  async refresh(wanted: number[] = []): Promise<void> {
    const [summary] = await Promise.all([backend.summary(), this.#relist(wanted)]);
    this.summary = summary.conversations > 0 ? summary : null;
  }

  tick(keys: number[], ticked: boolean): void {
    const changed = new Set(keys);
    this.ticked = new Set(ticked ? [...this.ticked, ...keys] : [...this.ticked].filter((key) => !changed.has(key)));
  }

  async #relist(wanted: number[]): Promise<void> {
    const request = ++this.#request;
    const keys = await backend.list(this.query);
    if (request !== this.#request) return;
    const rows = new Pages<Row>(ROWS_A_PAGE, (from, count, deliver) =>
      backend.rows(keys.slice(from, from + count)).then(deliver),
    );
    await rows.load(...this.visible);
    if (request !== this.#request) return;
    this.list = { keys, rows };
    const preferred = new Set(wanted);
    const candidates = wanted.length > 0 ? keys.filter((key) => preferred.has(key)) : keys;
    await shown.show(candidates.find((key) => key === shown.key) ?? candidates[0] ?? null, this.query.search);
  }
}

export const library = new Library();
