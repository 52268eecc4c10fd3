// The review of what goes out and what stays back, before something is made for other people.
import type { Choices, Exposure, Scope } from "../backend/types";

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

class Review {
  current = $state.raw<(Outgoing & { answer: (decision: Decision | null) => void }) | null>(null);

  /** Resolves to null if the user cancels. */
  ask(outgoing: Outgoing): Promise<Decision | null> {
    this.current?.answer(null);
    return new Promise((resolve) => {
      const answer = (decision: Decision | null): void => {
        if (this.current?.answer === answer) this.current = null;
        resolve(decision);
      };
      this.current = { ...outgoing, answer };
    });
  }
}

export const review = new Review();
