// What the middle of the window shows, whether the panel for saving is in sight and what it saves,
// and whether a drag covers the window.
import { tick } from "svelte";
import { MediaQuery } from "svelte/reactivity";
import type { Key } from "../backend/types";
import { choices } from "./choices.svelte";
import { library } from "./library.svelte";

const narrow = new MediaQuery("max-width: 1099px");

class Layout {
  view = $state<"chat" | "bookmarks" | "charts">("chat");
  /** The chats whose tags are being edited. */
  tagging = $state.raw<Key[] | null>(null);
  prefersTicked = $state(false);
  isDraggedOver = $state(false);
  /** A narrow window has room for the preview or the panel. */
  #coversPreview = $state(false);
  /** In the library, the panel stays hidden until it is asked for. */
  #isAskedFor = $state(false);

  readonly savesTicked: boolean = $derived(this.prefersTicked && library.ticked.size > 0);
  readonly showsPanel: boolean = $derived.by(() => {
    if (this.view !== "chat") return false;
    if (narrow.current) return this.#coversPreview;
    return library.query.shelf === "kept" ? this.#isAskedFor : !choices.settings.hidesPanel;
  });

  /** The button that was pressed disappears, so the focus moves to what takes its place. */
  async showPanel(shows: boolean): Promise<void> {
    this.view = "chat";
    if (narrow.current) this.#coversPreview = shows;
    else if (library.query.shelf === "kept") this.#isAskedFor = shows;
    else void choices.set({ hidesPanel: !shows });
    await tick();
    document.querySelector<HTMLElement>(shows ? "[data-output]" : "[data-act=show-panel]")?.focus();
  }

  /** The user has turned to a chat. */
  focusOnChat(): void {
    [this.view, this.prefersTicked, this.#coversPreview] = ["chat", false, false];
  }
}

export const layout = new Layout();
