// Where the reader was in each chat. Only numbers are stored, and only those of kept chats outlast the run.
import { isInLibrary } from "../backend/keys";
import type { Key } from "../backend/types";

const STORED = "places";
const MOST_STORED = 200;

export interface Place {
  /** The message at the top. */
  index: number;
  /** How many pixels of it are scrolled past. */
  offset: number;
}

const storage = globalThis.localStorage as Storage | undefined;

export const places = new Map<Key, Place>(JSON.parse(storage?.getItem(STORED) ?? "[]") as [Key, Place][]);

export function notePlace(key: Key, place: Place): void {
  places.delete(key);
  places.set(key, place);
}

export function storePlaces(): void {
  storage?.setItem(STORED, JSON.stringify([...places].filter(([key]) => isInLibrary(key)).slice(-MOST_STORED)));
}
