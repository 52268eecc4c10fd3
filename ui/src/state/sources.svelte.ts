// The files and folders that the library refreshes.
import { backend } from "../backend";
import type { Source, Tally } from "../backend/types";

class Sources {
  all = $state.raw<Source[]>([]);
  isRefreshing = $state(false);
  /** What the last keeping or refreshing did. */
  tally = $state.raw<Tally | null>(null);

  async load(): Promise<void> {
    this.all = await backend.sources();
  }
}

export const sources = new Sources();
