// The only module that knows Tauri. A command that fails rejects with a `Failure`.
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { listenInPage, type DraggedText, type Drags } from "./drags";
import type * as wire from "./types";
import type { Choices, Key, SavedFiles, Scope } from "./types";

export const tauri = {
  start: () => invoke<wire.Start>("start"),
  storeSettings: (settings: wire.Settings) => invoke<null>("store_settings", { settings }),
  remember: (state: string) => invoke<null>("remember", { state }),
  progress: () => invoke<number | null>("progress"),
  cancel: () => invoke<null>("cancel"),
  openLink: (url: string) => invoke<null>("open_link", { url }),
  showSaved: () => invoke<null>("show_saved"),
  acknowledgeClosing: () => invoke<null>("acknowledge_closing"),
  quit: () => invoke<null>("quit"),

  open: (opening: wire.Opening) => invoke<wire.Opened | null>("open", { opening }),
  summary: () => invoke<wire.Summary>("summary"),
  clear: () => invoke<null>("clear"),

  libraryState: () => invoke<string>("library_state"),
  keptWith: (id: string) => invoke<Key | null>("kept_with", { id }),
  keep: (only: Key | null) => invoke<wire.Tally | null>("keep", { only }),
  sources: () => invoke<wire.Source[]>("sources"),
  refreshSources: () => invoke<wire.Tally>("refresh_sources"),
  forgetSource: (path: string | null) => invoke<null>("forget_source", { path }),

  list: (query: wire.ListQuery) => invoke<wire.List>("list", { query }),
  rows: (keys: Key[], search: string) => invoke<(wire.Row | null)[]>("rows", { keys, search }),
  facets: (shelf: wire.Shelf) => invoke<wire.Facets>("facets", { shelf }),
  bookmarks: (query: wire.ListQuery) => invoke<wire.Bookmark[]>("bookmarks", { query }),
  choosePrices: (title: string) => invoke<boolean>("choose_prices", { title }),
  charts: (query: wire.ListQuery) => invoke<wire.Charts>("charts", { query }),

  overview: (key: Key) => invoke<wire.Overview>("overview", { key }),
  hits: (key: Key, search: string) => invoke<wire.Hits>("hits", { key, search }),
  secrets: (key: Key) => invoke<wire.Secret[]>("secrets", { key }),
  messages: (key: Key, from: number, count: number) => invoke<wire.MessageView[]>("messages", { key, from, count }),
  step: (key: Key, at: wire.Spot) => invoke<wire.SegmentView[]>("step", { key, at }),
  work: (key: Key) => invoke<wire.Work>("work", { key }),
  subAgent: (key: Key, at: wire.Spot) => invoke<wire.SubAgent | null>("sub_agent", { key, at }),
  stepsWith: (key: Key, spots: wire.Spot[], search: string, texts: string[]) =>
    invoke<boolean[]>("steps_with", { key, spots, search, texts }),
  prepareJson: (request: number, key: Key, choices: Choices) =>
    invoke<wire.JsonSize>("prepare_json", { request, key, choices }),
  jsonLines: (from: number, count: number) => invoke<wire.JsonLine[]>("json_lines", { from, count }),

  act: (action: wire.Action) => invoke<wire.Deed | null>("act", { action }),
  undoable: () => invoke<[wire.Deed | null, wire.Deed | null]>("undoable"),
  showBranch: (key: Key, revision: number, end: number) => invoke<null>("show_branch", { key, revision, end }),
  passages: (key: Key) => invoke<wire.Passage[]>("passages", { key }),

  exposure: (scope: Scope, format: wire.Format | null, choices: Choices) =>
    invoke<wire.Exposure>("exposure", { scope, format, choices }),
  save: (scope: Scope, format: wire.Format, choices: Choices, title: string) =>
    invoke<SavedFiles | null>("save", { scope, format, choices, title }),
  saveChangedFile: (key: Key, path: string, choices: Choices, title: string) =>
    invoke<wire.SavedFiles | null>("save_changed_file", { key, path, choices, title }),
  saveBlock: (key: Key, index: number, block: number, choices: Choices, title: string) =>
    invoke<SavedFiles | null>("save_block", { key, index, block, choices, title }),
  page: (scope: Scope, choices: Choices) => invoke<string>("page", { scope, choices }),
  savePictures: (scope: Scope, choices: Choices, pictures: string[], title: string) =>
    invoke<SavedFiles | null>("save_pictures", { scope, choices, pictures, title }),

  copy: (scope: Scope, style: wire.CopyAs, choices: Choices) => invoke<null>("copy", { scope, style, choices }),
  handoverSize: (scope: Scope, last: number, choices: Choices) =>
    invoke<number>("handover_size", { scope, last, choices }),
  copyBlock: (key: Key, index: number, block: number, choices: Choices) =>
    invoke<null>("copy_block", { key, index, block, choices }),
  copyText: (text: string) => invoke<null>("copy_text", { text }),

  onClosing: async (handle: () => void) => void (await listen("closing", handle)),
  onDrags: async (drags: Drags) => {
    listenInPage(drags);
    await Promise.all([
      listen("tauri://drag-enter", () => drags.hover(true)),
      listen("tauri://drag-leave", () => drags.hover(false)),
      listen("tauri://drag-drop", () => drags.hover(false)),
      listen("dropped", drags.droppedFiles),
      listen<DraggedText>("dropped-text", ({ payload }) => drags.droppedText(payload)),
    ]);
  },
};
