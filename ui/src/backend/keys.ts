import type { Key } from "./types";

/** Open chats count up from 1, and those in the library down from -1. */
export const isInLibrary = (key: Key): boolean => key < 0;
