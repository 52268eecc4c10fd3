// What the page can ask of the shell. Unit tests and `npm run dev` get a false shell, which a build leaves out.
import { tauri } from "./tauri";

export type Backend = typeof tauri;

export const backend: Backend = import.meta.env.DEV ? (await import("./fake")).fake : tauri;
