// What was opened last, which is all that can be read again in another way.
import type { Key, Labels } from "../backend/types";

export const NO_LABELS: Labels = { user: [], assistant: [] };

class LastInput {
  keys = $state.raw<Key[]>([]);
  labels = $state.raw(NO_LABELS);
}

export const lastInput = new LastInput();
