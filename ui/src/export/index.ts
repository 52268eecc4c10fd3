// Saving and copying.
import { backend } from "../backend";
import type { SavedFiles, Scope } from "../backend/types";
import { t } from "../i18n";
import { choices } from "../state/choices.svelte";
import { status } from "../state/status.svelte";
import { outputName, type Output } from "./formats";
import { photograph } from "./pictures";
import { print } from "./stage";

export function save(scope: Scope, output: Output): Promise<void> {
  const title = t("saveAs", { format: outputName(output) });
  // The save may have to wait for a read.
  const chosen = choices.current;
  return saving(async () => {
    if (output !== "pdf" && output !== "png") return backend.save(scope, output, chosen, title);
    const page = await backend.page(scope, chosen);
    if (output === "pdf") return print(page).then(() => null);
    const pictures = await photograph(page, (fraction) => {
      if (status.job) status.job.fraction = fraction;
      return !status.job?.cancelled;
    });
    if (status.job) status.job.fraction = null;
    return pictures && backend.savePictures(scope, pictures, title);
  });
}

export function saveSegment(key: number, index: number, segment: number): Promise<void> {
  return saving(() => backend.saveSegment(key, index, segment, t("save")));
}

let isSaving = false;

async function saving(write: () => Promise<SavedFiles | null>): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  await status.run("saving", async () => {
    const saved = await write();
    if (saved) [status.problem, status.news] = [null, { saved }];
    else if (status.job?.cancelled) status.tell({ phrase: "saveCancelled" });
  });
  isSaving = false;
}

export async function copyJson(key: number): Promise<void> {
  await backend.copyJson(key, choices.current);
  status.tell({ phrase: "copied" });
}

export async function copyMessage(key: number, index: number, segment: number | null = null): Promise<void> {
  await backend.copyMessage(key, index, segment);
  status.tell({ phrase: "copied" });
}
