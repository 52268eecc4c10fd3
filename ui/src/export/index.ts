// Saving and copying. Nothing with a secret goes out before the user was asked.
import { correct, settled } from "../actions/editing";
import { backend } from "../backend";
import type { Choices, CopyAs, Format, Key, SavedFiles, Scope } from "../backend/types";
import { t } from "../i18n";
import { choices } from "../state/choices.svelte";
import { library } from "../state/library.svelte";
import { shown } from "../state/shown.svelte";
import { status, type Job } from "../state/status.svelte";
import { outputName, type Output } from "./formats";
import { photograph } from "./pictures";

/** A block of a message, with the text that the page shows of it. */
export interface BlockRef {
  key: Key;
  index: number;
  block: number;
  text: () => string;
}

export async function saveShown(output: Output = "json"): Promise<void> {
  if (shown.key !== null) await save({ of: "conversation", key: shown.key }, output);
}

export async function saveTicked(output: Output): Promise<void> {
  const listed = library.tickedInList;
  const all = [...new Set([...listed, ...library.ticked])];
  let answer: "all" | "listed" | null = "all";
  if (all.length > listed.length) {
    const text = t("hiddenTicks", { n: all.length - listed.length });
    const only = listed.length > 0 ? { listed: t("saveListed", { n: listed.length }) } : null;
    const answers = { all: t("saveAll", { n: all.length }), ...only } as Record<"all" | "listed", string>;
    answer = await status.ask({ title: t("save"), text, answers });
  }
  if (answer) await save({ of: "ticked", keys: answer === "all" ? all : listed }, output);
}

export function save(scope: Scope, output: Output): Promise<void> {
  const title = t("saveAs", { format: outputName(output) });
  // The save may have to wait for a read, and takes what was chosen when it was asked for.
  const asked = choices.current;
  return saving(async (job) => {
    const chosen = await withSecretsSettled(scope, output === "png" ? null : output, asked, t("saveAnyway"));
    job.fraction = null;
    if (!chosen || job.cancelled) return null;
    if (output !== "png") return backend.save(scope, output, chosen, title);
    const page = await backend.page(scope, chosen);

    const pictures = await photograph(page, (fraction) => {
      job.fraction = fraction;
      return !job.cancelled;
    });
    job.fraction = null;
    return pictures && backend.savePictures(scope, chosen, pictures, title);
  });
}

export function saveBlock(ref: BlockRef): Promise<void> {
  return saving(async () => {
    const mayGo = await mayBlockGoOut(ref, t("saveAnyway"));
    return mayGo ? backend.saveBlock(ref.key, ref.index, ref.block, choices.current, t("save")) : null;
  });
}

let isSaving = false;

async function saving(write: (job: Job) => Promise<SavedFiles | null>): Promise<void> {
  if (isSaving) return;
  [isSaving, status.news] = [true, null];
  await status.run("saving", async (job) => {
    const saved = await write(job);
    if (saved) [status.problem, status.news] = [null, { saved }];
    else if (job.cancelled) status.tell({ phrase: "saveCancelled" });
  });
  isSaving = false;
}

export async function copy(scope: Scope, style: CopyAs): Promise<void> {
  const chosen = await withSecretsSettled(scope, null, choices.current, t("copyAnyway"));
  if (chosen) await backend.copy(scope, style, chosen).then(tellCopied);
}

export async function copyShown(style: CopyAs): Promise<void> {
  if (shown.key !== null) await copy({ of: "conversation", key: shown.key }, style);
}

export async function copyBlock(ref: BlockRef): Promise<void> {
  if (await mayBlockGoOut(ref, t("copyAnyway")))
    await backend.copyBlock(ref.key, ref.index, ref.block, choices.current).then(tellCopied);
}

export const copyText = (text: string): Promise<void> => backend.copyText(text).then(tellCopied);

const tellCopied = (): void => status.tell({ phrase: "copied" });

/** The choices to go on with, or null if the user cancels. */
async function withSecretsSettled(
  scope: Scope,
  format: Format | null,
  chosen: Choices,
  anyway: string,
): Promise<Choices | null> {
  await settled();
  const n = chosen.settings.redactSecrets ? 0 : await backend.countWithSecrets(scope, format, chosen);
  if (n === 0 || status.job?.cancelled) return chosen;
  const answer = await askAboutSecrets(scope.of === "ticked" ? t("secretsInTicked", { n }) : t("secretsAsk"), anyway);
  return answer && { ...chosen, settings: { ...chosen.settings, redactSecrets: answer === "redact" } };
}

/** If the user answers Redact, that is an edit of the chat, so that the preview shows what went out. */
async function mayBlockGoOut({ key, index, text }: BlockRef, anyway: string): Promise<boolean> {
  const secrets = choices.current.settings.redactSecrets ? [] : await backend.secrets(key);
  if (!secrets.some((secret) => secret.index === index && text().includes(secret.text))) return true;
  const answer = await askAboutSecrets(t("secretsAsk"), anyway);
  if (answer === "redact") await correct({ kind: "redactSecrets" });
  return answer !== null;
}

function askAboutSecrets(text: string, anyway: string): Promise<"anyway" | "redact" | null> {
  return status.ask({ title: t("secretsTitle"), text, answers: { anyway, redact: t("redact") } });
}
