import { SvelteMap } from "svelte/reactivity";

const MOST_PAGES = 40;

/** Gets `count` items from `from`. */
type Fetch<T> = (from: number, count: number) => Promise<T[]>;

/** A long list that lives in Rust, of which only the pages that were looked at are here. */
export class Pages<T> {
  readonly #loaded = new SvelteMap<number, T[]>();
  readonly #asked = new Map<number, Promise<void>>();
  readonly #size: number;
  readonly #fetch: Fetch<T>;

  constructor(size: number, fetch: Fetch<T>) {
    this.#size = size;
    this.#fetch = fetch;
  }

  /** The item, once it has come. Reading it in a view asks for it. */
  at(index: number): T | undefined {
    void this.load(index);
    return this.#loaded.get(Math.floor(index / this.#size))?.[index % this.#size];
  }

  /** Resolves when the pages of these items are here, so that a view can switch lists without flicker. */
  async load(first: number, last = first): Promise<void> {
    const pages = [];
    for (let page = Math.floor(first / this.#size); page * this.#size <= last; page++) {
      pages.push(this.#asked.get(page) ?? this.#ask(page));
    }
    await Promise.all(pages);
  }

  #ask(page: number): Promise<void> {
    const asked = this.#fetch(page * this.#size, this.#size).then((items) => this.#keep(page, items));
    this.#asked.set(page, asked);
    // A failure may pass, as when another program has locked the library.
    asked.catch(() => this.#asked.delete(page));
    return asked;
  }

  #keep(page: number, items: T[]): void {
    this.#loaded.set(page, items);
    const [oldest] = this.#loaded.keys();
    if (this.#loaded.size > MOST_PAGES && oldest !== undefined) {
      this.#asked.delete(oldest);
      this.#loaded.delete(oldest);
    }
  }
}

/** 0, 1, … for a virtual list. */
export function indexes(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
