// The library and its sources.
import { backend } from "../backend";
import { isInLibrary } from "../backend/keys";
import type { Action, Key, Tally } from "../backend/types";
import { t } from "../i18n";
import { library } from "../state/library.svelte";
import { shown } from "../state/shown.svelte";
import { sources } from "../state/sources.svelte";
import { status } from "../state/status.svelte";
import { settled } from "./editing";

const LOOK_EVERY_MS = 1500;

/** Keeps one open chat, or all of them with their sources. */
export function keep(only: Key | null): Promise<void> {
  return status.run("keeping", async () => {
    await settled();
    const tally = await backend.keep(only);
    if (tally) await showChanges(tally, true);
  });
}

/** Runs beside other work. Unless the user asked for it, its errors show only in the list of sources. */
export async function refreshSources({ isAsked }: { isAsked: boolean }): Promise<void> {
  if (sources.isRefreshing) return;
  sources.isRefreshing = true;
  try {
    await sources.load();
    if (sources.all.length > 0) await showChanges(await backend.refreshSources(), isAsked);
  } finally {
    sources.isRefreshing = false;
  }
}

/** Shows what a shell or another program writes to the library, for as long as the page lives. */
export async function watchLibrary(): Promise<never> {
  for (let seen = await backend.libraryState(); ;) {
    await new Promise((resume) => setTimeout(resume, LOOK_EVERY_MS));
    const state = await backend.libraryState();
    if (state === seen || status.job || sources.isRefreshing) continue;
    seen = state;
    const before = library.summary;
    await showLibraryAnew().catch((error: unknown) => status.fail(error));
    if (library.summary?.kept === before?.kept) continue;
    sources.tally = null;
    if (before?.kept === 0 && library.summary?.open === 0) await library.switchShelf("kept");
  }
}

const showLibraryAnew = (): Promise<unknown> => Promise.all([library.refresh(), sources.load(), shown.show(shown.key)]);

async function showChanges(tally: Tally, isAsked: boolean): Promise<void> {
  if (isAsked && tally.errors.length > 0) status.problem = { faults: tally.errors };
  await showLibraryAnew();
  sources.tally = tally;
}

export async function forgetSource(path: string | null): Promise<void> {
  await backend.forgetSource(path);
  await sources.load();
}

export function removeLabel(keys: Key[]): string {
  return t(keys.some(isInLibrary) ? "removeChats" : "closeChats", { n: keys.length });
}

/** Closes open chats, or removes kept ones from the library. All are of one shelf. */
export async function remove(keys: Key[]): Promise<void> {
  const question = { title: t("remove"), text: t("removeAsk", { n: keys.length }), answers: { remove: t("remove") } };
  if (keys.length === 0 || (keys.some(isInLibrary) && !(await status.ask(question)))) return;
  await takeAway({ action: "remove", keys });
}

export const closeInput = (number: number): Promise<void> => takeAway({ action: "closeInput", number });

function takeAway(action: Action): Promise<void> {
  return status.run("removing", async () => {
    await settled();
    const place = library.keys.findIndex((key) => key === shown.key);
    const keys = (await backend.act(action))?.keys ?? [];
    library.tick(keys, false);
    await library.refresh();
    const isShownGone = keys.some((key) => key === shown.key);
    await shown.show(isShownGone ? (library.keys[place] ?? library.keys.at(-1) ?? null) : shown.key);
    const values = { n: keys.length };
    status.tell({ phrase: keys.some(isInLibrary) ? "removed" : "closed", values, offersUndo: true });
  });
}
