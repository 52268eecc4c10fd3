// The library and its sources.
import { backend } from "../backend";
import { isInLibrary } from "../backend/keys";
import type { Key, Tally } from "../backend/types";
import { t } from "../i18n";
import { library } from "../state/library.svelte";
import { places } from "../state/places";
import { shown } from "../state/shown.svelte";
import { sources } from "../state/sources.svelte";
import { status } from "../state/status.svelte";

/** Keeps one open chat, or all of them with their sources. */
export function keep(only: Key | null): Promise<void> {
  return status.run("keeping", async () => {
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

async function showChanges(tally: Tally, isAsked: boolean): Promise<void> {
  if (isAsked && tally.errors.length > 0) status.problem = { faults: tally.errors };
  await Promise.all([library.refresh(), sources.load(), shown.show(shown.key)]);
  sources.tally = tally;
}

export async function forgetSource(path: string): Promise<void> {
  await backend.forgetSource(path);
  await sources.load();
}

export function removeLabel(keys: Key[]): string {
  return t(keys.some(isInLibrary) ? "removeChats" : "closeChats", { n: keys.length });
}

/** Closes open chats, or removes kept ones from the library. All are of one shelf. */
export async function remove(keys: Key[]): Promise<void> {
  if (keys.length === 0 || !(await mayRemove(keys))) return;
  await status.run("removing", async () => {
    const place = library.keys.findIndex((key) => key === shown.key);
    await backend.remove(keys);
    // A later chat can get the key of a removed one.
    keys.forEach((key) => places.delete(key));
    library.tick(keys, false);
    await library.refresh();
    const isShownGone = keys.some((key) => key === shown.key);
    await shown.show(isShownGone ? (library.keys[place] ?? library.keys.at(-1) ?? null) : shown.key);
  });
}

async function mayRemove(keys: Key[]): Promise<boolean> {
  const n = keys.length;
  if (keys.some(isInLibrary)) {
    const question = { title: t("remove"), text: t("removeAsk", { n }), answers: { remove: t("remove") } };
    return (await status.ask(question)) !== null;
  }
  const { hasUnsavedCorrections, hasUnsavedPastes } = await backend.summary();
  if (!hasUnsavedCorrections && !hasUnsavedPastes) return true;
  const question = { title: t("unsavedTitle"), text: t("closeAsk", { n }), answers: { discard: t("discard") } };
  return (await status.ask(question)) !== null;
}
