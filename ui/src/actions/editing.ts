// Changes to the chat that is shown.
import { backend } from "../backend";
import type { Correction, Edit, Overview } from "../backend/types";
import { library } from "../state/library.svelte";
import { shown } from "../state/shown.svelte";
import { status } from "../state/status.svelte";

let queue: Promise<void> = Promise.resolve();
let lastTicked = { key: 0, index: 0 };

/** Edits are made in order. The shell refuses one whose places were meant for messages that have changed since. */
export function edit(edit: Edit, meant: Overview | undefined = shown.view?.overview): Promise<void> {
  if (!meant) return queue;
  const make = async (): Promise<void> => {
    await backend.edit(meant.key, meant.revision, edit).catch((error: unknown) => status.fail(error));
    await Promise.all([shown.show(shown.key), library.refresh()]);
  };
  return (queue = queue.then(make).catch((error: unknown) => status.fail(error)));
}

/** Resolves once every edit so far is made, so that a save right after a tick has it. */
export const settled = (): Promise<void> => queue;

export const correct = (correction: Correction, meant?: Overview): Promise<void> =>
  edit({ action: "correct", correction }, meant);

export const undo = (): Promise<void> => edit({ action: "undo" });
export const redo = (): Promise<void> => edit({ action: "redo" });

/** With `asRange`, the messages between this one and the last that was ticked go the same way. */
export function tickMessage(index: number, ticked: boolean, asRange: boolean): Promise<void> {
  const key = shown.view?.overview.key ?? 0;
  const other = asRange && lastTicked.key === key ? lastTicked.index : index;
  lastTicked = { key, index };
  return correct({ kind: "tick", first: Math.min(index, other), last: Math.max(index, other), ticked });
}

export function swapAllRoles(): Promise<void> {
  return correct({ kind: "switchRoles", first: 0, last: (shown.view?.overview.turns.length ?? 1) - 1 });
}
