// The conversation in the preview.
import { backend } from "../backend";
import type { Edit, MessageView, Overview } from "../backend/types";
import { Pages } from "./pages";

const MESSAGES_A_PAGE = 8;

export interface View {
  overview: Overview;
  search: string;
  messages: Pages<MessageView>;
}

class Shown {
  /** The one that was asked for; `view` follows when it has come. */
  key = $state<number | null>(null);
  view = $state.raw<View | null>(null);
  /** The messages on screen. */
  visible: [number, number] = [0, 0];
  #request = 0;

  async show(key: number | null, search: string): Promise<void> {
    const request = ++this.#request;
    this.key = key;
    const view = key === null ? null : await this.#load(key, search);
    if (request === this.#request) this.view = view;
  }

  async edit(edit: Edit): Promise<void> {
    if (!this.view) return;
    const { overview, search } = this.view;
    await backend.edit(overview.key, edit);
    await this.show(this.key, search);
  }

  async #load(key: number, search: string): Promise<View> {
    const overview = await backend.overview(key, search);
    const old = this.view;
    if (old?.overview.revision === overview.revision && old.search === search) return { ...old, overview };
    // Colouring a language for the first time takes a moment, so the text goes ahead.
    const messages = new Pages<MessageView>(MESSAGES_A_PAGE, async (from, count, deliver) => {
      const plain = await backend.messages(key, from, count, search, false);
      deliver(plain);
      const hasCode = plain.some(({ segments }) => segments.some(({ html }) => html.includes("<pre")));
      if (hasCode && this.key === key) deliver(await backend.messages(key, from, count, search, true));
    });
    const [first, last] = old?.overview.key === key ? this.visible : [overview.hits[0] ?? 0];
    await messages.load(first, last);
    return { overview, search, messages };
  }
}

export const shown = new Shown();
