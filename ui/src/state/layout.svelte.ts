// Whether the panel for saving is in sight and what it saves, and whether a drag covers the window.
import { MediaQuery } from "svelte/reactivity";
import { choices } from "./choices.svelte";
import { library } from "./library.svelte";

const narrow = new MediaQuery("max-width: 1099px");

class Layout {
  prefersTicked = $state(false);
  isDraggedOver = $state(false);
  /** A narrow window has room for the preview or the panel. */
  #coversPreview = $state(false);

  readonly savesTicked: boolean = $derived(this.prefersTicked && library.ticked.size > 0);
  readonly showsPanel: boolean = $derived(narrow.current ? this.#coversPreview : !choices.settings.hidesPanel);

  async showPanel(shows: boolean): Promise<void> {
    if (narrow.current) this.#coversPreview = shows;
    else await choices.set({ hidesPanel: !shows });
  }

  /** The user has turned to a chat. */
  focusOnChat(): void {
    [this.prefersTicked, this.#coversPreview] = [false, false];
  }
}

export const layout = new Layout();
