// What the program offers, and what the user chose for all conversations.
import { backend } from "../backend";
import type { Choices, Format, Reader, SegmentType, Settings } from "../backend/types";

export const SEGMENT_TYPES: SegmentType[] = ["text", "thinking", "code", "table", "image"];

class ChoiceState {
  readers = $state.raw<Reader[]>([]);
  formats = $state.raw<Format[]>([]);
  settings = $state.raw<Settings>({ language: null, details: false, images: "files", allBranches: false });
  dropped = $state.raw<SegmentType[]>([]);
  answersOnly = $state(false);

  readonly current: Choices = $derived({ ...this.settings, dropped: this.dropped, answersOnly: this.answersOnly });

  async load(): Promise<void> {
    ({ readers: this.readers, formats: this.formats, settings: this.settings } = await backend.start());
  }

  async set(change: Partial<Settings>): Promise<void> {
    this.settings = { ...this.settings, ...change };
    await backend.storeSettings(this.settings);
  }
}

export const choices = new ChoiceState();

export function toggled<T>(list: readonly T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
