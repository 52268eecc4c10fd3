// The page's state against the false shell, races included.
import { beforeEach, expect, test, vi } from "vitest";

/** A page that has just started. */
async function load() {
  return {
    ...(await import("../backend")),
    ...(await import("../actions/editing")),
    ...(await import("../actions/keeping")),
    ...(await import("../actions/opening")),
    ...(await import("../export")),
    ...(await import("./choices.svelte")),
    ...(await import("./library.svelte")),
    ...(await import("./places")),
    ...(await import("./review.svelte")),
    ...(await import("./session")),
    ...(await import("./shown.svelte")),
    ...(await import("./sources.svelte")),
    ...(await import("./status.svelte")),
  };
}

const [TREES, KEYS, STEPS] = [1, 2, 3];
let page: Awaited<ReturnType<typeof load>>;

beforeEach(async () => {
  vi.resetModules();
  page = await load();
  await page.openFiles();
});

/** Holds back the next call of a command, until the function that is returned is called. */
function holdBack(command: "list" | "overview" | "hits" | "act"): () => void {
  const original = page.backend[command] as (...values: unknown[]) => Promise<never>;
  let release = (): void => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  vi.spyOn(page.backend, command).mockImplementationOnce((...values: unknown[]) =>
    released.then(() => original(...values)),
  );
  return release;
}

async function answer(given: string | null): Promise<string> {
  const question = await vi.waitUntil(() => page.status.question, { timeout: 30_000 });
  question.answer(given);
  return question.text;
}

test("a slow chat does not replace the one that was asked for after it", async () => {
  const release = holdBack("overview");
  const slow = page.shown.show(KEYS);
  await page.shown.show(STEPS);
  release();
  await slow;
  expect(page.shown.view?.overview.title).toBe("Steps");
});

test("fast typing lists the first and the last search only, and the last wins", async () => {
  const release = holdBack("list");
  const asked = ["t", "tr", "tree"].map((search) => page.library.ask({ search }));
  release();
  await Promise.all(asked);
  expect(vi.mocked(page.backend.list).mock.calls.map(([query]) => query.search)).toEqual(["t", "tree"]);
  expect(page.library.keys).toEqual([TREES]);
});

test("late hits of an earlier search are dropped", async () => {
  const release = holdBack("hits");
  const slow = page.shown.find("willow");
  await page.shown.find("tree");
  release();
  await slow;
  expect(page.shown.hits.turns).toEqual([0, 1]);
});

test("a typo in the search keeps the chat being read, and its place", async () => {
  await page.shown.show(STEPS);
  page.shown.goal = null;
  await page.library.ask({ search: "Stpe" });
  expect([page.library.keys, page.shown.view?.overview.key, page.shown.goal]).toEqual([[], STEPS, null]);
});

test("hits are stepped through in a circle, and a chat opens at its first", async () => {
  await page.library.ask({ search: "Step 50" });
  await page.shown.show(STEPS);
  const visited = [page.shown.goal?.index];
  for (const by of [1, 1, -1] as const) {
    page.shown.step(by);
    visited.push(page.shown.goal?.index);
  }
  expect(visited).toEqual([49, 499, 49, 499]);
});

test("a chat opens where it was left", async () => {
  page.notePlace({ key: STEPS, id: null }, { index: 120, offset: 8 });
  await page.shown.show(STEPS);
  expect(page.shown.goal).toEqual({ index: 120, offset: 8 });
});

test("shift ticks a range of chats, and of messages", async () => {
  page.library.toggle(STEPS, false);
  page.library.toggle(TREES, true);
  expect(page.library.tickedInList).toEqual([TREES, KEYS, STEPS]);

  await page.shown.show(STEPS);
  await page.tickMessage(1, false, false);
  await page.tickMessage(3, false, true);
  expect(page.shown.view?.overview.turns.slice(0, 5).map((turn) => turn.ticked)).toEqual([
    true,
    false,
    false,
    false,
    true,
  ]);
});

test("ticks that a search hides are asked about before they are saved", async () => {
  const save = vi.spyOn(page.backend, "save");
  page.library.tick([TREES, STEPS], true);
  await page.library.ask({ search: "tree" });
  const saving = page.saveTicked("jsonl");
  expect(await answer("listed")).toContain("1 ticked chat is hidden");
  await saving;
  expect(save.mock.calls[0]?.[0]).toEqual({ of: "ticked", keys: [TREES] });
});

test("a secret is neither saved nor copied without a question", async () => {
  const [save, copy] = [vi.spyOn(page.backend, "save"), vi.spyOn(page.backend, "copy")];
  await page.shown.show(KEYS);
  await Promise.all([page.copyShown("markdown"), answer(null)]);
  await Promise.all([page.saveShown(), answer("redact")]);
  expect(copy).not.toHaveBeenCalled();
  expect(save.mock.calls[0]?.[2].settings.redactSecrets).toBe(true);
  expect(page.choices.settings.redactSecrets).toBe(false);
});

test("a copy asks about a secret even while a cancelled read winds down", async () => {
  const copy = vi.spyOn(page.backend, "copy");
  await page.shown.show(KEYS);
  page.status.job = { kind: "reading", fraction: 0.5, cancelled: true };
  const copying = page.copyShown("markdown");
  await vi.waitUntil(() => page.status.question ?? copy.mock.calls.length > 0, { timeout: 30_000 });
  page.status.question?.answer(null);
  await copying;
  expect(copy).not.toHaveBeenCalled();
});

test("a save that is cancelled while secrets are sought asks nothing and writes nothing", async () => {
  const [save, exposure] = [vi.spyOn(page.backend, "save"), page.backend.exposure];
  vi.spyOn(page.backend, "exposure").mockImplementation((...values) => {
    page.status.cancel();
    return exposure(...values);
  });
  await page.shown.show(KEYS);
  await page.saveShown("json");
  await page.saveShown("pdf");
  expect(save).not.toHaveBeenCalled();
  expect(page.status.news).toEqual({ phrase: "saveCancelled" });
});

test("a block goes out redacted, and its chat stays as it is", async () => {
  const [save, copy] = [vi.spyOn(page.backend, "saveBlock"), vi.spyOn(page.backend, "copyBlock")];
  const act = vi.spyOn(page.backend, "act");
  await page.shown.show(KEYS);
  const block = { key: KEYS, index: 0, block: 0, text: () => "Is sk-abc123 a safe key?" };
  await Promise.all([page.saveBlock(block), answer("redact")]);
  await Promise.all([page.copyBlock(block), answer("redact")]);
  expect(save.mock.calls[0]?.[3].settings.redactSecrets).toBe(true);
  expect(copy.mock.calls[0]?.[3].settings.redactSecrets).toBe(true);
  expect(act).not.toHaveBeenCalled();
});

test("what is decided for one document does not hold for the next", async () => {
  const save = vi.spyOn(page.backend, "save");
  await page.shown.show(KEYS);
  for (const change of [{ withSecrets: true }, {}]) {
    const saving = page.saveShown("pdf");
    const outgoing = await vi.waitUntil(() => page.review.current, { timeout: 30_000 });
    outgoing.answer({ choices: { ...outgoing.choices, ...change }, last: 0 });
    await saving;
  }
  expect(save.mock.calls.map(([, , choices]) => choices.withSecrets)).toEqual([true, false]);
});

test("a save waits for the tick before it", async () => {
  await page.shown.show(KEYS);
  const release = holdBack("act");
  void page.tickMessage(0, false, false);
  const saving = page.saveShown();
  setTimeout(release);
  await saving;
  expect(page.status.news).toHaveProperty("saved");
});

test("“Saved” goes as the next save starts, so that a failed one does not show it", async () => {
  await page.saveShown();
  expect(page.status.news).toHaveProperty("saved");
  let newsDuringSave: unknown;
  vi.spyOn(page.backend, "save").mockImplementation(() => {
    newsDuringSave = page.status.news;
    return Promise.reject({ kind: "system", detail: "full" });
  });
  await page.saveShown();
  expect([newsDuringSave, page.status.news, page.status.problem?.valueOf()]).toMatchObject([
    null,
    null,
    { detail: "full" },
  ]);
});

test("Clear takes the switches and the ticks with it", async () => {
  page.choices.switch({ dropped: ["code"], role: "assistant" });
  page.library.tick([TREES], true);
  await page.clear();
  expect(page.choices.switches).toMatchObject({ dropped: [], role: null });
  expect([page.library.ticked.size, page.shown.view]).toEqual([0, null]);
});

test("closing asks about a paste", async () => {
  const quit = vi.spyOn(page.backend, "quit");
  await page.open({ from: "dragged", name: "", text: "Hi\nHello", html: "" });
  await Promise.all([page.closeWindow(), answer(null)]);
  expect(quit).not.toHaveBeenCalled();
  await Promise.all([page.closeWindow(), answer("discard")]);
  expect(quit).toHaveBeenCalled();
});

test("chats are kept only if asked, and removal shows the next", async () => {
  expect(page.library.summary?.kept).toBe(0);
  await page.keep(null);
  await page.library.switchShelf("kept");
  await Promise.all([page.remove([-TREES]), answer("remove")]);
  expect([page.library.keys, page.shown.key]).toEqual([[-KEYS, -STEPS], -KEYS]);
});

test("the window starts in the library, unless something is open", async () => {
  await page.keep(null);
  await page.begin(null);
  expect([page.library.query.shelf, page.shown.key]).toEqual(["open", TREES]);
  await Promise.all([page.backend.clear(), page.shown.show(null)]);
  await page.begin(null);
  expect([page.library.query.shelf, page.shown.key]).toEqual(["kept", -TREES]);
});

test("the sources of a library without chats are refreshed at the start", async () => {
  vi.spyOn(page.backend, "sources").mockResolvedValue([{ path: "/chats", isPresent: true }]);
  const refresh = vi.spyOn(page.backend, "refreshSources");
  await page.begin(null);
  expect(refresh).toHaveBeenCalledOnce();
});

test("a page that is loaded again lists the library's sources", async () => {
  const source = { path: "/chats", isPresent: true };
  vi.spyOn(page.backend, "sources").mockResolvedValue([source]);
  await page.begin(page.snapshot());
  expect(page.sources.all).toEqual([source]);
});

test("a page that is loaded again goes on where the last one was", async () => {
  await page.library.ask({ search: "Step" });
  await page.shown.show(STEPS);
  page.library.tick([STEPS], true);
  page.shown.visible = [40, 44];
  await page.backend.remember(JSON.stringify(page.snapshot()));
  await Promise.all([page.shown.show(null), page.library.showAll()]);
  page.library.tick([STEPS], false);

  await page.begin(await page.prepare());
  expect([page.library.tickedInList, page.shown.key, page.shown.goal?.index]).toEqual([[STEPS], STEPS, 40]);
});
