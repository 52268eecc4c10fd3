import { ENGLISH, type Wording } from "./translate";

class Current {
  wording = $state.raw<Wording>(ENGLISH);
}

export const current = new Current();
