import type { Correction } from "../../backend/types";
import { library } from "../../state/library.svelte";
import { shown } from "../../state/shown.svelte";

/** A correction also changes the conversation's row. */
export async function correct(correction: Correction): Promise<void> {
  await shown.edit({ action: "correct", correction });
  await library.refresh();
}
