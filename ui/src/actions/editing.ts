// Changes to chats, and taking them back.
import { backend } from "../backend";
import { isInLibrary } from "../backend/keys";
import type { Action, Correction, Key, Overview } from "../backend/types";
import { chatName, t } from "../i18n";
import { library } from "../state/library.svelte";
import { shown } from "../state/shown.svelte";
import { status } from "../state/status.svelte";

let queue: Promise<void> = Promise.resolve();
let lastTicked = { key: 0, index: 0 };

/** Changes are made in order. `make` may name the chat to show after it. */
function inOrder(make: () => Promise<Key | undefined>): Promise<void> {
  const run = async (): Promise<void> => {
    const key = await make().catch((error: unknown) => void status.fail(error));
    await Promise.all([shown.show(key ?? shown.key), library.refresh()]);
  };
  return (queue = queue.then(run).catch((error: unknown) => status.fail(error)));
}

export const act = (action: Action): Promise<void> => inOrder(async () => void (await backend.act(action)));

/** Resolves once every edit so far is made, so that a save right after a tick has it. */
export const settled = (): Promise<void> => queue;

/** The shell refuses a correction whose places were meant for messages that have changed since. */
export function correct(correction: Correction, meant: Overview | undefined = shown.view?.overview): Promise<void> {
  return meant ? act({ action: "correct", key: meant.key, revision: meant.revision, correction }) : queue;
}

export function showBranch(end: number, meant: Overview | undefined = shown.view?.overview): Promise<void> {
  return meant ? inOrder(async () => void (await backend.showBranch(meant.key, meant.revision, end))) : queue;
}

export const star = (keys: Key[], starred: boolean): Promise<void> => act({ action: "star", keys, starred });

export const undo = (): Promise<void> => undoOrRedo("undo");
export const redo = (): Promise<void> => undoOrRedo("redo");

/** Says what was undone or redone, since that may be in a chat which is not on screen. */
function undoOrRedo(action: "undo" | "redo"): Promise<void> {
  return inOrder(async () => {
    const deed = await backend.act({ action });
    if (!deed) return;
    const [key] = deed.keys;
    const [row] = await backend.rows(deed.keys.slice(0, 1), "");
    const chats = row && deed.keys.length === 1 ? chatName(row) : t("chats", { n: deed.keys.length });
    const phrase = action === "undo" ? "undone" : "redone";
    status.tell({ phrase, values: { what: `${t(`deed.${deed.kind}`)} · ${chats}` } });
    const isOnShelf = row && isInLibrary(row.key) === (library.query.shelf === "kept");
    return isOnShelf && (deed.keys.length === 1 || shown.key === null) ? key : undefined;
  });
}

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
