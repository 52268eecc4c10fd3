/**
 * Hands an answer to `take`, unless the function that is returned was called first. An effect returns that function,
 * so that a slow answer never replaces the one to a later question.
 */
export function takeUnlessStale<T>(answer: Promise<T>, take: (value: T) => unknown): () => void {
  let isStale = false;
  void answer.then((value) => {
    if (!isStale) take(value);
  });
  return () => (isStale = true);
}
