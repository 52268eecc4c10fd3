// A dialog whose answer the code that opened it waits for.

/** A question that is on screen. An answer of null cancels it. */
export type Pending<Question, Answer> = Question & { answer: (given: Answer | null) => void };

export class Asking<Question extends object, Answer> {
  current = $state.raw<Pending<Question, Answer> | null>(null);

  /** Resolves to null if the user cancels, or another question takes its place. */
  ask(question: Question): Promise<Answer | null> {
    this.cancel();
    return new Promise((resolve) => {
      const answer = (given: Answer | null): void => {
        if (this.current?.answer === answer) this.current = null;
        resolve(given);
      };
      this.current = { ...question, answer };
    });
  }

  cancel(): void {
    this.current?.answer(null);
  }
}
