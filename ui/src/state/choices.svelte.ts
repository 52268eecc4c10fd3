// What the program offers, and what the user chose for all chats.
import { backend } from "../backend";
import { DEFAULT_SETTINGS } from "../backend/defaults";
import type { Choices, Format, Reader, SegmentType, Settings } from "../backend/types";

export const SEGMENT_TYPES: SegmentType[] = ["text", "thinking", "code", "table", "image"];

/** The choices that last only until Clear. */
export type Switches = Omit<Choices, "settings">;

const EVERYTHING: Switches = {
  dropped: [],
  role: null,
  tools: false,
  codeLanguages: [],
  redactedTexts: [],
  withPrivate: false,
  withUploads: false,
  withSecrets: false,
  replace: false,
};

class ChoiceState {
  readers = $state.raw<Reader[]>([]);
  formats = $state.raw<Format[]>([]);
  settings = $state.raw(DEFAULT_SETTINGS);
  switches = $state.raw(EVERYTHING);

  readonly current: Choices = $derived({ ...this.switches, settings: this.settings });

  async set(change: Partial<Settings>): Promise<void> {
    this.settings = { ...this.settings, ...change };
    await backend.storeSettings(this.settings);
  }

  switch(change: Partial<Switches>): void {
    this.switches = { ...this.switches, ...change };
  }

  resetSwitches(): void {
    this.switches = EVERYTHING;
  }
}

export const choices = new ChoiceState();

export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
