// The review of what goes out and what stays back, before something is made for other people.
import type { Choices, Exposure, Scope } from "../backend/types";
import { Asking } from "./asking.svelte";

export interface Outgoing {
  title: string;
  /** The label of the button that goes on. */
  verb: string;
  scope: Scope;
  choices: Choices;
  exposure: Exposure;
  /** Whether it is a copy for another assistant, of which the user can take only the end. */
  isHandover?: boolean;
}

export interface Decision {
  choices: Choices;
  /** How many messages from the end. */
  last: number;
}

export const review = new Asking<Outgoing, Decision>();
