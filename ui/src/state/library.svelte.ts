// The list of chats, of those that are open or of those that are kept, and their ticks.
import { backend } from "../backend";
import type { Deed, Key, List, ListQuery as Query, Row, Shelf, Summary } from "../backend/types";
import { Pages } from "./pages";
import { shown } from "./shown.svelte";

/** A row of a search needs its whole chat for the snippet, so a page is about a screenful. */
const ROWS_A_PAGE = 10;

export const NO_FILTER = {
  site: null,
  project: null,
  model: null,
  language: null,
  tag: null,
  since: null,
  until: null,
  has: [],
  starred: false,
} satisfies Partial<Query>;

export interface Listed extends List {
  query: Query;
  rows: Pages<Row | null>;
}

class Library {
  summary = $state.raw<Summary | null>(null);
  query = $state.raw<Query>({
    ...NO_FILTER,
    shelf: "open",
    search: "",
    sort: "best",
  });
  list = $state.raw<Listed | null>(null);
  ticks = $state.raw<Record<Shelf, Key[]>>({ open: [], kept: [] });
  undoable = $state.raw<Deed | null>(null);
  redoable = $state.raw<Deed | null>(null);
  /** The list scrolls to the chat that is shown, and sets this back. */
  revealsShown = $state(false);
  /** The rows on screen. */
  visible: [number, number] = [0, 0];
  #lastTicked: Key | null = null;
  #listing: Promise<void> | null = null;
  #isStale = false;
  #summariesAsked = 0;
  #summaryShown = 0;
  #asked: Promise<unknown> = Promise.resolve();

  readonly keys: Key[] = $derived(this.list?.keys ?? []);
  /** Without those that lack a word of the search. */
  readonly matches: Key[] = $derived.by(() => {
    const near: ReadonlySet<Key> = new Set(this.list?.near);
    return this.keys.filter((key) => !near.has(key));
  });
  readonly ticked: ReadonlySet<Key> = $derived(new Set(this.ticks[this.query.shelf]));
  /** The ticked chats that the search and the filter let through, in the list's order. */
  readonly tickedInList: Key[] = $derived(this.keys.filter((key) => this.ticked.has(key)));

  /** The chat that is being read stays, whether or not the new list has it. */
  async ask(change: Partial<Query>): Promise<void> {
    this.query = { ...this.query, ...change };
    this.visible = [0, 0];
    await (this.#asked = Promise.all([this.#relist(), shown.find(this.query.search)]));
  }

  /** Shows a shelf without search or filter. */
  showAll(shelf = this.query.shelf): Promise<void> {
    return this.ask({ ...NO_FILTER, search: "", shelf });
  }

  async switchShelf(shelf: Shelf): Promise<void> {
    await this.ask({ ...NO_FILTER, shelf });
    if (this.query.shelf === shelf) await this.showOneOf(this.keys);
  }

  /** Lists anew after the chats have changed. */
  async refresh(): Promise<void> {
    const request = ++this.#summariesAsked;
    const [summary, deeds] = await Promise.all([backend.summary(), backend.undoable(), this.#relist()]);
    if (request < this.#summaryShown) return;
    this.#summaryShown = request;
    this.summary = summary;
    [this.undoable, this.redoable] = deeds;
  }

  /** Shows the one of these that is first in the list, unless one of them is shown already. */
  showOneOf(keys: Key[]): Promise<void> {
    const wanted: ReadonlySet<Key> = new Set(keys);
    const isShown = shown.key !== null && wanted.has(shown.key);
    return shown.show(isShown ? shown.key : (this.keys.find((key) => wanted.has(key)) ?? null));
  }

  tick(keys: Key[], ticked: boolean, shelf = this.query.shelf): void {
    const changed: ReadonlySet<Key> = new Set(keys);
    const others = this.ticks[shelf].filter((key) => !changed.has(key));
    this.ticks = { ...this.ticks, [shelf]: ticked ? [...others, ...changed] : others };
  }

  /** With `asRange`, the chats between this one and the last that was ticked go the same way. */
  toggle(key: Key, asRange: boolean): void {
    const here = this.keys.indexOf(key);
    const last = asRange && this.#lastTicked !== null ? this.keys.indexOf(this.#lastTicked) : -1;
    const range = last < 0 ? [key] : this.keys.slice(Math.min(here, last), Math.max(here, last) + 1);
    this.tick(range, !this.ticked.has(key));
    this.#lastTicked = key;
  }

  /** What an action on a row applies to: all ticked chats if it is one of them. */
  withTicked(key: Key): Key[] {
    return this.ticked.has(key) ? this.tickedInList : [key];
  }

  /** Resolves when the list and the hits are those of the query. */
  async settled(): Promise<void> {
    await this.#asked;
  }

  /** One request runs at a time, so fast typing does not pile them up. */
  #relist(): Promise<void> {
    this.#isStale = true;
    return (this.#listing ??= this.#listUntilFresh());
  }

  async #listUntilFresh(): Promise<void> {
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const query = this.query;
        const list = await backend.list(query);
        if (query !== this.query) continue;
        const rows = new Pages<Row | null>(ROWS_A_PAGE, (from, count) =>
          backend.rows(list.keys.slice(from, from + count), query.search),
        );
        await rows.load(...this.visible);
        if (query === this.query) this.list = { ...list, query, rows };
      }
    } finally {
      this.#listing = null;
    }
  }
}

export const library = new Library();
