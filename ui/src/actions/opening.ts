// Getting chats in, and letting go of them.
import { backend } from "../backend";
import type { Labels, Opened, Opening, Summary } from "../backend/types";
import { t } from "../i18n";
import { choices } from "../state/choices.svelte";
import { lastInput, NO_LABELS } from "../state/last-input.svelte";
import { layout } from "../state/layout.svelte";
import { library } from "../state/library.svelte";
import { shown } from "../state/shown.svelte";
import { status } from "../state/status.svelte";
import { settled } from "./editing";
import { keep } from "./keeping";

/** How often the list is updated during a read. Each update slows the read down. */
const RELIST_MS = 600;

export const openFiles = (): Promise<void> => open({ from: "files", name: t("openTitle") });
export const openFolder = (): Promise<void> => open({ from: "folder", name: t("openFolder") });
export const openAgentsLogs = (): Promise<void> => open({ from: "agents" });
export const paste = (): Promise<void> => open({ from: "clipboard", name: t("clipboard") });

export async function open(opening: Opening): Promise<void> {
  let [gaveChats, hasFirstRows, listedAt] = [false, false, 0];
  const read = async (): Promise<void> => {
    const opened = await backend.open(opening);
    if (!opened) return;
    report(opened, opening);
    if (opened.keys.length === 0) return library.refresh();
    layout.focusOnChat();
    gaveChats = !opened.cancelled;
    [lastInput.keys, lastInput.labels] = [opened.keys, opening.from === "again" ? opening.labels : NO_LABELS];
    if (opening.from === "again") library.tick(library.ticks.open, false, "open");
    if (!hasFirstRows) await library.showAll("open");
    await library.refresh();
    await library.showOneOf(opened.keys);
  };
  const showRowsSoFar = async (): Promise<void> => {
    if (hasFirstRows && performance.now() < listedAt + RELIST_MS) return;
    listedAt = performance.now();
    const before = library.summary?.open ?? 0;
    await library.refresh();
    if (hasFirstRows || (library.summary?.open ?? 0) <= before) return;
    hasFirstRows = true;
    if (library.query.shelf !== "open" || library.keys.length !== library.summary?.open) await library.showAll("open");
    if (shown.key === null) await library.showOneOf(library.keys);
  };
  await status.run("reading", read, showRowsSoFar);
  if (gaveChats && choices.settings.keepsAll && opening.from !== "sample") await keep(null);
}

function report({ keys, errors, cancelled }: Opened, opening: Opening): void {
  status.problem = errors.length > 0 ? { faults: errors } : null;
  if (cancelled) status.tell({ phrase: "readCancelled" });
  else if (keys.length === 0) status.problem ??= { phrase: opening.from === "agents" ? "noAgents" : "noMessages" };
}

export async function readAgain(reader: string | null, labels: Labels = NO_LABELS): Promise<void> {
  // A paste is read again, not lost.
  const summary = { ...(await backend.summary()), hasUnsavedPastes: false };
  if (await mayDiscard(summary)) await open({ from: "again", reader, labels });
}

export async function clear(): Promise<void> {
  if (!(await mayDiscard(await backend.summary()))) return;
  await status.run("reading", async () => {
    await backend.clear();
    [status.problem, status.news] = [null, null];
    choices.resetSwitches();
    library.tick(library.ticks.open, false, "open");
    await shown.show(null);
    await library.showAll(library.summary?.kept ? "kept" : "open");
    await library.refresh();
    await library.showOneOf(library.keys);
  });
}

export async function closeWindow(): Promise<void> {
  await backend.acknowledgeClosing();
  await status.windDown();
  await settled();
  if (await mayDiscard(await backend.summary())) await backend.quit();
}

async function mayDiscard({ hasUnsavedCorrections, hasUnsavedPastes }: Summary): Promise<boolean> {
  if (!hasUnsavedCorrections && !hasUnsavedPastes) return true;
  const text = t(hasUnsavedCorrections ? "unsaved" : "unsavedPaste");
  const answer = await status.ask({
    title: t("unsavedTitle"),
    text,
    answers: { discard: t("discard"), keep: t("keep") },
  });
  if (answer !== "keep") return answer !== null;
  await keep(null);
  // Keeping can fail, or be cancelled.
  const after = await backend.summary();
  return !after.hasUnsavedCorrections && !after.hasUnsavedPastes;
}
