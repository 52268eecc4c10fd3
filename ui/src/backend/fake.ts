// A false shell for unit tests and `npm run dev`. It opens three invented chats, or a paste with a message a line.
import { listenInPage } from "./drags";
import type { Backend } from ".";
import { DEFAULT_SETTINGS } from "./defaults";
import type { Action, Correction, Deed, Key, Opening, Role, Row } from "./types";

interface Chat {
  title: string;
  isPaste: boolean;
  starred: boolean;
  turns: { role: Role; text: string; ticked: boolean; private: boolean }[];
}

const SECRET = /sk-\w+/;
const TIME = "2026-03-01T09:00:00Z";
const EXAMPLES = {
  Trees: ["Which tree grows fastest?", "A willow is the tree for that."],
  Keys: ["Is sk-abc123 a safe key?", "Not any more."],
  Steps: Array.from({ length: 500 }, (_, index) => `Step ${index + 1}`),
};

/** Each chat's versions, oldest first. */
let chats = new Map<Key, Chat[]>();
/** What was done, with the chats as they were before. */
const history: [Deed, typeof chats][] = [];
let [lastKey, settings, pageState, json] = [0, DEFAULT_SETTINGS, null as string | null, [""]];

function chat(key: Key): Chat {
  const found = chats.get(key)?.at(-1);
  if (!found) throw { kind: "gone" };
  return found;
}

function add(title: string, texts: string[], isPaste: boolean): Key {
  const role = (index: number): Role => (index % 2 === 0 ? "user" : "assistant");
  const turns = texts.map((text, index) => ({ role: role(index), text, ticked: true, private: false }));
  chats.set(++lastKey, [{ title, isPaste, starred: false, turns }]);
  return lastKey;
}

function read(opening: Opening): Key[] {
  if (opening.from === "dragged") return [add("", opening.text.split("\n"), true)];
  return Object.entries(EXAMPLES).map(([title, texts]) => add(title, texts, false));
}

function correct(changed: Chat, correction: Correction): void {
  if (correction.kind === "describe") changed.title = correction.title;
  changed.turns.forEach((turn, index) => {
    const isMeant = "first" in correction && correction.first <= index && index <= correction.last;
    if (isMeant && correction.kind === "tick") turn.ticked = correction.ticked;
    if (isMeant && correction.kind === "private") turn.private = correction.private;
    if (isMeant && correction.kind === "switchRoles") turn.role = turn.role === "user" ? "assistant" : "user";
    if (correction.kind === "redactSecrets") turn.text = turn.text.replace(SECRET, "[redacted]");
    if (correction.kind === "redactText") turn.text = turn.text.replaceAll(correction.text, "[redacted]");
  });
}

function act(action: Action): Deed | null {
  if (action.action === "undo") {
    const [deed, before] = history.pop() ?? [null, chats];
    chats = before;
    return deed;
  }
  const keys = "key" in action ? [action.key] : "keys" in action ? action.keys : [];
  const deed: Deed = { kind: action.action === "remove" ? "removal" : "correction", keys };
  history.push([deed, structuredClone(chats)]);
  for (const key of keys) {
    const changed = structuredClone(chat(key));
    if (action.action === "correct") correct(changed, action.correction);
    if (action.action === "star") changed.starred = action.starred;
    if (action.action === "remove") chats.delete(key);
    else chats.get(key)?.push(changed);
  }
  return deed;
}

const onShelf = (isKept: boolean): Key[] => [...chats.keys()].filter((key) => key < 0 === isKept);
const ticked = (key: Key) => chat(key).turns.filter((turn) => turn.ticked);
const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const turnsWith = (key: Key, search: string): number[] =>
  chat(key).turns.flatMap(({ text }, index) => (search && text.includes(search) ? [index] : []));
const head = (key: Key) => ({ key, ...chat(key), site: "claude", siteName: "Claude", tags: [] });
const tally = (added: number) => ({ new: added, updated: 0, notices: [], errors: [] });
const saved = async (name: string) => ({ path: `/chats/${name}`, files: 1, passedOver: 0, unticked: 0, notices: [] });
const nothing = async (): Promise<null> => null;

function row(key: Key): Row {
  const { turns } = chat(key);
  const found = { titleWords: [], place: null, snippet: [], lacking: [], keptAt: null, privateMessages: 0 };
  return { ...head(key), ...found, opening: turns[0]?.text ?? "", activity: TIME, messages: turns.length };
}

export const fake: Backend = {
  start: async () => ({ settings, readers: [], formats: ["json", "md", "html", "jsonl"], pageState }),
  storeSettings: async (changed) => ((settings = changed), null),
  remember: async (state) => ((pageState = state), null),
  progress: nothing,
  cancel: nothing,
  openLink: nothing,
  showSaved: nothing,
  acknowledgeClosing: nothing,
  quit: nothing,

  open: async (opening) => (opening.from === "waiting" ? null : { keys: read(opening), errors: [], cancelled: false }),
  summary: async () => ({
    open: onShelf(false).length,
    kept: onShelf(true).length,
    isAllKept: onShelf(false).every((key) => chats.has(-key)),
    inputs: [[0, "examples.json"]],
    readers: [],
    notices: [],
    errors: [],
    hasUnsavedCorrections: false,
    hasUnsavedPastes: onShelf(false).some((key) => chat(key).isPaste),
  }),
  clear: async () => (onShelf(false).forEach((key) => chats.delete(key)), null),

  libraryState: async () => "",
  keptWith: async (id) => (chats.has(Number(id)) ? Number(id) : null),
  keep: async (only) =>
    tally((only === null ? onShelf(false) : [only]).map((key) => chats.set(-key, [chat(key)])).length),
  sources: async () => [],
  refreshSources: async () => tally(0),
  forgetSource: nothing,

  list: async ({ shelf, search, sort }) => {
    const keys = onShelf(shelf === "kept").filter((key) => !search || turnsWith(key, search).length > 0);
    return { keys: sort === "oldest" ? keys.reverse() : keys, near: [], months: [] };
  },
  rows: async (keys) => keys.map((key) => (chats.has(key) ? row(key) : null)),
  facets: async () => ({ site: { claude: 3 }, project: {}, model: {}, language: {}, tag: {}, has: {}, starred: 0 }),
  bookmarks: async () => [],
  charts: async () => ({ unit: "day", periods: [], undated: 0, model: [], project: [], unpriced: [] }),
  choosePrices: async () => false,

  overview: async (key) => ({
    ...head(key),
    name: chat(key).title,
    id: key < 0 ? String(key) : null,
    revision: chats.get(key)?.length ?? 0,
    url: "",
    project: "",
    createdAt: TIME,
    tokens: 0,
    isKept: chats.has(-Math.abs(key)),
    counts: { text: chat(key).turns.length },
    toolCalls: 0,
    turns: chat(key).turns.map((turn) => ({ ...turn, bookmarks: [], prompt: turn.role === "user" ? turn.text : null })),
    notices: [],
    hasPreamble: false,
    session: null,
    resumeCommand: null,
  }),
  hits: async (key, search) => ({ turns: turnsWith(key, search), words: [search], otherBranch: null }),
  secrets: async (key) =>
    turnsWith(key, "sk-").map((index) => {
      return { index, isInCall: false, text: SECRET.exec(chat(key).turns[index]?.text ?? "")?.[0] ?? "" };
    }),
  messages: async (key, from, count) =>
    chat(key)
      .turns.slice(from, from + count)
      .map(({ role, text }) => ({
        role,
        createdAt: TIME,
        model: null,
        fork: null,
        blocks: [{ block: "segment", type: "text", html: `<p>${escaped(text)}</p>`, label: "", lines: 1 }],
      })),
  step: async () => [],
  work: async () => ({ calls: [], knownFiles: [], subAgents: [] }),
  subAgent: nothing,
  stepsWith: async (_key, spots) => spots.map(() => false),
  prepareJson: async (_request, key) => {
    const messages = ticked(key).map(({ role, text }) => ({ role, content: text }));
    json = JSON.stringify({ title: chat(key).title, messages }, null, 2).split("\n");
    return { lines: json.length, bytes: json.join("\n").length };
  },
  jsonLines: async (from, count) => json.slice(from, from + count).map((text) => ({ text, clipped: 0 })),

  act: async (action) => act(action),
  undoable: async () => [history.at(-1)?.[0] ?? null, null],
  showBranch: nothing,
  passages: async (key) =>
    chat(key).turns.map(({ text }, index) => ({
      index,
      at: { node: index, part: 0, line: 0 },
      text,
      isLeftOut: false,
    })),

  exposure: async (scope) => {
    const keys = "keys" in scope ? scope.keys : [scope.key];
    const turns = keys.flatMap(ticked);
    const secrets = turns.filter(({ text }) => SECRET.test(text)).length;
    const privateMessages = turns.filter((turn) => turn.private).length;
    const none = { uploads: 0, untickedMessages: 0, addresses: 0 };
    return { ...none, chats: keys.length, messages: turns.length, secrets, chatsWithSecrets: secrets, privateMessages };
  },
  save: (_scope, format) => saved(`chat.${format}`),
  saveChangedFile: () => saved("file.txt"),
  saveBlock: () => saved("block.txt"),
  page: async () => "<main></main>",
  savePictures: () => saved("chat.png"),

  copy: nothing,
  handoverSize: async () => 0,
  copyBlock: nothing,
  copyText: nothing,

  onClosing: async () => {},
  onDrags: async (drags) => listenInPage(drags),
};
