// The chat in the preview, and the hits in it.
import { backend } from "../backend";
import type { Hits, Key, MessageView, Overview, Secret, Spot } from "../backend/types";
import { choices } from "./choices.svelte";
import { Pages } from "./pages";
import { noteChat, placeIn, type Place } from "./places";
import { isGone } from "./status.svelte";

const MESSAGES_A_PAGE = 6;
const NO_HITS: Hits = { turns: [], words: [], otherBranch: null };

export interface View {
  overview: Overview;
  messages: Pages<MessageView>;
}

/** Where the preview is to scroll: to a place, to the end of a message, to a message's nth hit, or to a part of it. */
export type Goal =
  Place | { index: number; toEnd: true } | { index: number; nth: number } | { index: number; selector: string };

class Shown {
  /** The one that was asked for; `view` follows when it has come. */
  key = $state<Key | null>(null);
  view = $state.raw<View | null>(null);
  /** The preview takes it, and sets it back to null. */
  goal = $state.raw<Goal | null>(null);
  /** The messages on screen. */
  visible = $state.raw<[number, number]>([0, 0]);
  isRepairing = $state(false);
  /** Whether all that can be folded is open. */
  expandsAll = $state(false);
  /** The tool call that was gone to, which is open. */
  call = $state.raw<Spot | null>(null);
  search = $state("");
  /** Whether the secrets are marked, in place of the search's words. */
  marksSecrets = $state(false);
  /** The place of the current one among `hits.turns`. */
  hit = $state<number | null>(null);
  #found = $state.raw(NO_HITS);
  #secrets = $state.raw<Secret[]>([]);
  #request = 0;

  /** The secrets that a save would give away. */
  readonly secrets: Secret[] = $derived(
    this.#secrets.filter(
      ({ index, isInCall }) =>
        !choices.settings.redactSecrets &&
        this.view?.overview.turns[index]?.ticked &&
        (choices.switches.withPrivate || !this.view.overview.turns[index].private) &&
        (choices.switches.tools || !isInCall),
    ),
  );

  readonly hits: Hits = $derived(
    this.marksSecrets
      ? { ...NO_HITS, turns: this.secrets.map(({ index }) => index), words: this.secrets.map(({ text }) => text) }
      : this.#found,
  );

  /** Shows a chat at its first hit, or where it was left. The one that is shown already is only brought up to date. */
  async show(key: Key | null): Promise<void> {
    const request = ++this.#request;
    this.key = key;
    try {
      if (key === null) this.view = null;
      else await this.#load(key, () => request === this.#request);
    } catch (error) {
      // A save must never take another chat than the one on screen.
      if (request === this.#request) [this.key, this.view] = [null, null];
      if (!isGone(error)) throw error;
    }
  }

  async #load(key: Key, isWanted: () => boolean): Promise<void> {
    const search = this.search;
    const [overview, found] = await Promise.all([backend.overview(key), this.#hitsOf(key, search)]);
    if (!isWanted()) return;
    const old = this.view?.overview.key === key ? this.view : null;
    const isSame = old?.overview.revision === overview.revision;
    const messages = isSame ? old.messages : messagesOf(key);
    const goal = old ? null : startOf(overview, found);
    await (goal ? messages.load(goal.index) : messages.load(...this.visible));
    if (!isWanted()) return;

    [this.view, this.#found] = [{ overview, messages }, found];
    if (!isSame) [this.#secrets, this.marksSecrets, this.hit] = [[], false, goal && "nth" in goal ? 0 : null];
    if (goal) [this.goal, this.visible, this.isRepairing] = [goal, [goal.index, goal.index], false];
    if (!old) [this.expandsAll, this.call] = [false, null];
    noteChat(overview);
    if (search !== this.search) await this.#findAgain();
    if (isSame) return;
    const secrets = await backend.secrets(key);
    if (this.view?.messages === messages) this.#secrets = secrets;
  }

  async #hitsOf(key: Key, search: string): Promise<Hits> {
    return search.trim() ? backend.hits(key, search) : NO_HITS;
  }

  /** Marks the words, and leaves the reader where they are. */
  async find(search: string): Promise<void> {
    if (search === this.search) return;
    this.search = search;
    await this.#findAgain();
  }

  async #findAgain(): Promise<void> {
    const { view, search } = this;
    if (!view) return;
    const found = await this.#hitsOf(view.overview.key, search);
    if (view === this.view && search === this.search) [this.#found, this.hit, this.marksSecrets] = [found, null, false];
  }

  /** Goes to the next hit or the one before, and round at the ends. */
  step(by: 1 | -1): void {
    const { turns } = this.hits;
    if (turns.length === 0) return;
    const from = this.hit ?? (by > 0 ? -1 : 0);
    this.hit = (from + by + turns.length) % turns.length;
    const index = turns[this.hit] ?? 0;
    [this.goal, this.isRepairing] = [{ index, nth: this.hit - turns.indexOf(index) }, false];
  }

  showSecrets(): void {
    if (!this.marksSecrets) [this.marksSecrets, this.hit] = [true, null];
    this.step(1);
  }

  goTo(index: number): void {
    this.goal = { index, offset: 0 };
  }

  goToCall(index: number, at: Spot): void {
    [this.call, this.goal] = [at, { index, selector: `[data-call="${spotName(at)}"]` }];
  }
}

export const spotName = ({ node, part }: Spot): string => `${node}.${part}`;

function messagesOf(key: Key): Pages<MessageView> {
  return new Pages(MESSAGES_A_PAGE, (from, count) => backend.messages(key, from, count));
}

function startOf(overview: Overview, { turns: [firstHit] }: Hits): Goal {
  if (firstHit !== undefined) return { index: firstHit, nth: 0 };
  const place = placeIn(overview);
  return place && place.index < overview.turns.length ? place : { index: 0, offset: 0 };
}

export const shown = new Shown();
