// Where the user was in each chat, and which was shown last. Only ids and numbers of kept chats are stored.
import type { Overview } from "../backend/types";

const [STORED, LAST] = ["placesById", "lastChat"];
const MOST_STORED = 200;

export interface Place {
  /** The message at the top. */
  index: number;
  /** How many pixels of it are scrolled past. */
  offset: number;
}

type Chat = Pick<Overview, "key" | "id">;

const storage = globalThis.localStorage as Storage | undefined;
const places = new Map<string | number, Place>(JSON.parse(storage?.getItem(STORED) ?? "[]") as [string, Place][]);

export const placeIn = ({ key, id }: Chat): Place | undefined => places.get(id ?? key);

export function notePlace({ key, id }: Chat, place: Place): void {
  places.delete(id ?? key);
  places.set(id ?? key, place);
}

export function storePlaces(): void {
  storage?.setItem(STORED, JSON.stringify([...places].filter(([id]) => typeof id === "string").slice(-MOST_STORED)));
}

export const lastChat = (): string => storage?.getItem(LAST) ?? "";

export function noteChat({ id }: Chat): void {
  if (id !== null) storage?.setItem(LAST, id);
}
