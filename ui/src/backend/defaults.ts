import type { Settings } from "./types";

/** Used until the shell has sent the stored settings. */
export const DEFAULT_SETTINGS: Settings = {
  language: null,
  details: false,
  images: "files",
  allBranches: false,
  noSource: false,
  combine: false,
  name: "",
  redactSecrets: false,
  redactEmails: false,
  subAgents: false,
  keepsAll: false,
  zoom: 0,
  panelWidth: null,
  hidesPanel: false,
};
