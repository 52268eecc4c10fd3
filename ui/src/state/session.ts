// Starts the page. If its process died, the shell still has the chats, and a note of where the user was.
import { refreshSources } from "../actions/keeping";
import { open } from "../actions/opening";
import { backend } from "../backend";
import type { Key, ListQuery as Query, Shelf } from "../backend/types";
import { setLanguage } from "../i18n";
import { choices, type Switches } from "./choices.svelte";
import { library } from "./library.svelte";
import { lastChat } from "./places";
import { shown } from "./shown.svelte";
import { sources } from "./sources.svelte";
import { status } from "./status.svelte";

interface Session {
  query: Query;
  ticks: Record<Shelf, Key[]>;
  switches: Switches;
  key: Key | null;
  /** The message at the top. */
  index: number;
}

export function snapshot(): Session {
  const { query, ticks } = library;
  return { query, ticks, switches: choices.switches, key: shown.key, index: shown.visible[0] };
}

/** Gets what the page needs before it can be drawn, and returns the session of a page before this one. */
export async function prepare(): Promise<Session | null> {
  const { readers, formats, settings, pageState } = await backend.start();
  [choices.readers, choices.formats, choices.settings] = [readers, formats, settings];
  await setLanguage(settings.language);
  return pageState === null ? null : (JSON.parse(pageState) as Session);
}

export async function begin(earlier: Session | null): Promise<void> {
  if (earlier) return resume(earlier);
  // A library that cannot be read is reported here, and must not keep a dropped file from opening.
  await open({ from: "waiting" });
  const last = await backend.keptWith(lastChat()).catch((error: unknown) => (status.fail(error), null));
  const { open: opened, kept } = await backend.summary();
  if (opened === 0 && kept > 0) library.query = { ...library.query, shelf: "kept" };
  await library.refresh();
  if (shown.key === null) {
    await (last !== null && opened === 0 ? shown.show(last) : library.showOneOf(library.keys));
    library.revealsShown = true;
  }
  await refreshSources({ isAsked: false });
}

async function resume({ query, ticks, switches, key, index }: Session): Promise<void> {
  [library.query, library.ticks, choices.switches] = [query, ticks, switches];
  await Promise.all([library.refresh(), shown.show(key)]);
  shown.goTo(index);
  await shown.find(query.search);
  await status.run("reading", () => status.untilShellIsIdle().then(() => library.refresh()));
  await open({ from: "waiting" });
  await sources.load();
}
