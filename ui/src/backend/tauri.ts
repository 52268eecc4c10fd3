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

  loadLibrary: () => invoke<null>("load_library"),
  keep: (only: Key | null) => invoke<wire.Tally | null>("keep", { only }),
  remove: (keys: Key[]) => invoke<null>("remove", { keys }),
  sources: () => invoke<wire.Source[]>("sources"),
  refreshSources: () => invoke<wire.Tally>("refresh_sources"),
  forgetSource: (path: string) => invoke<null>("forget_source", { path }),

  list: (query: wire.Query) => invoke<wire.List>("list", { query }),
  rows: (keys: Key[], search: string) => invoke<(wire.Row | null)[]>("rows", { keys, search }),
  facets: (shelf: wire.Shelf) => invoke<wire.Facets>("facets", { shelf }),

  overview: (key: Key) => invoke<wire.Overview>("overview", { key }),
  hits: (key: Key, search: string) => invoke<wire.Hits>("hits", { key, search }),
  secrets: (key: Key) => invoke<wire.Secret[]>("secrets", { key }),
  messages: (key: Key, from: number, count: number) => invoke<wire.MessageView[]>("messages", { key, from, count }),
  step: (key: Key, at: wire.Spot) => invoke<wire.SegmentView[]>("step", { key, at }),
  stepsWith: (key: Key, spots: wire.Spot[], search: string, texts: string[]) =>
    invoke<boolean[]>("steps_with", { key, spots, search, texts }),
  prepareJson: (request: number, key: Key, choices: Choices) =>
    invoke<wire.JsonSize>("prepare_json", { request, key, choices }),
  jsonLines: (from: number, count: number) => invoke<wire.JsonLine[]>("json_lines", { from, count }),

  edit: (key: Key, revision: number, edit: wire.Edit) => invoke<null>("edit", { key, revision, edit }),
  passages: (key: Key) => invoke<wire.Passage[]>("passages", { key }),

  countWithSecrets: (scope: Scope, format: wire.Format | null, choices: Choices) =>
    invoke<number>("count_with_secrets", { scope, format, choices }),
  save: (scope: Scope, format: wire.Format, choices: Choices, title: string) =>
    invoke<SavedFiles | null>("save", { scope, format, choices, title }),
  saveBlock: (key: Key, index: number, block: number, choices: Choices, title: string) =>
    invoke<SavedFiles | null>("save_block", { key, index, block, choices, title }),
  page: (scope: Scope, choices: Choices) => invoke<string>("page", { scope, choices }),
  savePictures: (scope: Scope, choices: Choices, pictures: string[], title: string) =>
    invoke<SavedFiles | null>("save_pictures", { scope, choices, pictures, title }),

  copy: (scope: Scope, style: wire.CopyAs, choices: Choices) => invoke<null>("copy", { scope, style, choices }),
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
