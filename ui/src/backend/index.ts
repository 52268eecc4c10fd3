// The only module that knows Tauri. A command that fails rejects with a `Failure`.
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type * as wire from "./types";

export const backend = {
  start: () => invoke<wire.Start>("start"),
  storeSettings: (settings: wire.Settings) => invoke<null>("store_settings", { settings }),
  progress: () => invoke<number | null>("progress"),
  cancel: () => invoke<null>("cancel"),
  openLink: (url: string) => invoke<null>("open_link", { url }),
  showSaved: () => invoke<null>("show_saved"),
  quit: () => invoke<null>("quit"),
  print: () => invoke<null>("plugin:webview|print"),

  open: (opening: wire.Opening) => invoke<wire.Opened | null>("open", { opening }),
  summary: () => invoke<wire.Summary>("summary"),
  clear: () => invoke<null>("clear"),

  list: (query: wire.Query) => invoke<number[]>("list", { query }),
  rows: (keys: number[]) => invoke<wire.Row[]>("rows", { keys }),
  overview: (key: number, search: string) => invoke<wire.Overview>("overview", { key, search }),
  messages: (key: number, from: number, count: number, search: string, highlights: boolean) =>
    invoke<wire.MessageView[]>("messages", { key, from, count, search, highlights }),
  messageSource: (key: number, index: number) => invoke<string[]>("message_source", { key, index }),
  prepareJson: (request: number, key: number, choices: wire.Choices) =>
    invoke<wire.JsonSize>("prepare_json", { request, key, choices }),
  jsonLines: (from: number, count: number) => invoke<wire.JsonLine[]>("json_lines", { from, count }),
  edit: (key: number, edit: wire.Edit) => invoke<null>("edit", { key, edit }),

  save: (scope: wire.Scope, format: wire.Format, choices: wire.Choices, title: string) =>
    invoke<wire.SavedFiles | null>("save", { scope, format, choices, title }),
  saveSegment: (key: number, index: number, segment: number, title: string) =>
    invoke<wire.SavedFiles | null>("save_segment", { key, index, segment, title }),
  page: (scope: wire.Scope, choices: wire.Choices) => invoke<string>("page", { scope, choices }),
  savePictures: (scope: wire.Scope, pictures: string[], title: string) =>
    invoke<wire.SavedFiles | null>("save_pictures", { scope, pictures, title }),
  copyJson: (key: number, choices: wire.Choices) => invoke<null>("copy_json", { key, choices }),
  copyMessage: (key: number, index: number, segment: number | null) =>
    invoke<null>("copy_message", { key, index, segment }),

  on: (event: "dropped" | "closing" | "tauri://drag-enter" | "tauri://drag-leave", handle: () => void) =>
    listen(event, handle),
};
