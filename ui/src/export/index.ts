// Saving and copying. Nothing private goes out before the user was asked.
import { settled } from "../actions/editing";
import { backend } from "../backend";
import type { Choices, CopyAs, Format, Key, SavedFiles, Scope } from "../backend/types";
import { t } from "../i18n";
import { choices } from "../state/choices.svelte";
import { library } from "../state/library.svelte";
import { review } from "../state/review.svelte";
import { shown } from "../state/shown.svelte";
import { status, type Job } from "../state/status.svelte";
import { isForOthers, outputName, type Output } from "./formats";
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
  // If the list is filtered by a language, a save of code takes only that language.
  const { language } = library.query;
  const isNarrowed = output === "code" && language !== null && choices.switches.codeLanguages.length === 0;
  const asked = isNarrowed ? { ...choices.current, codeLanguages: [language] } : choices.current;
  if (answer) await save({ of: "ticked", keys: answer === "all" ? all : listed }, output, asked);
}

/** The save may have to wait for a read, and takes what was chosen when it was asked for. */
export function save(scope: Scope, output: Output, asked = choices.current): Promise<void> {
  const title = t("saveAs", { format: outputName(output) });
  return saving(async (job) => {
    const chosen = await (isForOthers(output)
      ? reviewed(scope, asked, title, t("save"), job)
      : withSecretsSettled(scope, output, asked, t("saveAnyway"), job));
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
    const chosen = await withBlocksSecretsSettled(ref, t("saveAnyway"));
    return chosen && backend.saveBlock(ref.key, ref.index, ref.block, chosen, t("save"));
  });
}

export function saveChangedFile(key: Key, path: string): Promise<void> {
  return saving(async () => {
    await settled();
    // A file has all its edits, so what is ticked or switched off does not count.
    const secrets = choices.current.settings.redactSecrets ? [] : await backend.secrets(key);
    const answer = secrets.some((secret) => secret.isInCall)
      ? await askAboutSecrets(t("secretsAsk"), t("saveAnyway"))
      : "anyway";
    const chosen = answer && (answer === "redact" ? redactingSecrets(choices.current) : choices.current);
    return chosen && backend.saveChangedFile(key, path, chosen, t("save"));
  });
}

let isSaving = false;

async function saving(write: (job: Job) => Promise<SavedFiles | null>): Promise<void> {
  if (isSaving) return;
  [isSaving, status.news] = [true, null];
  await status.run("saving", async (job) => {
    const saved = await write(job);
    if (saved) {
      status.problem = null;
      status.tell({ saved });
    } else if (job.cancelled) status.tell({ phrase: "saveCancelled" });
  });
  isSaving = false;
}

export async function copy(scope: Scope, style: CopyAs): Promise<void> {
  const chosen = await (style === "formatted"
    ? reviewed(scope, choices.current, t("copyAs.formatted"), t("copy"))
    : withSecretsSettled(scope, null, choices.current, t("copyAnyway")));
  if (chosen) await backend.copy(scope, style, chosen).then(tellCopied);
}

/** Copies a chat, or its end, for another assistant. */
export async function handOver(key: Key): Promise<void> {
  const [scope, asked] = [{ of: "conversation", key } as const, choices.current];
  await settled();
  const exposure = await backend.exposure(scope, null, asked);
  const outgoing = { title: t("handover"), verb: t("copy"), scope, choices: asked, exposure, isHandover: true };
  const decision = await review.ask(outgoing);
  if (decision) await backend.copy(scope, { handover: decision.last }, decision.choices).then(tellCopied);
}

export async function copyShown(style: CopyAs): Promise<void> {
  if (shown.key !== null) await copy({ of: "conversation", key: shown.key }, style);
}

export async function copyBlock(ref: BlockRef): Promise<void> {
  const chosen = await withBlocksSecretsSettled(ref, t("copyAnyway"));
  if (chosen) await backend.copyBlock(ref.key, ref.index, ref.block, chosen).then(tellCopied);
}

export const copyText = (text: string): Promise<void> => backend.copyText(text).then(tellCopied);

const tellCopied = (): void => status.tell({ phrase: "copied" });

/** The choices to make a document with, or null if the user cancels. With nothing to decide, nothing is asked. */
async function reviewed(scope: Scope, asked: Choices, title: string, verb: string, job?: Job): Promise<Choices | null> {
  await settled();
  const exposure = await backend.exposure(scope, null, asked);
  if (job?.cancelled) return null;
  const { uploads, secrets, privateMessages, untickedMessages } = exposure;
  // Copying one message should be quick, so its chat's address alone is no reason to ask.
  const addresses = scope.of === "message" || asked.settings.noSource ? 0 : exposure.addresses;
  if (uploads + secrets + privateMessages + untickedMessages + addresses === 0) return asked;
  return (await review.ask({ title, verb, scope, choices: asked, exposure }))?.choices ?? null;
}

/** The same for data, which keeps secrets unless they are redacted. */
async function withSecretsSettled(
  scope: Scope,
  format: Format | null,
  chosen: Choices,
  anyway: string,
  job?: Job,
): Promise<Choices | null> {
  await settled();
  const n = chosen.settings.redactSecrets ? 0 : (await backend.exposure(scope, format, chosen)).chatsWithSecrets;
  if (job?.cancelled) return null;
  if (n === 0) return chosen;
  const answer = await askAboutSecrets(scope.of === "ticked" ? t("secretsInTicked", { n }) : t("secretsAsk"), anyway);
  return answer && (answer === "redact" ? redactingSecrets(chosen) : chosen);
}

/** The same for one block. */
async function withBlocksSecretsSettled({ key, index, text }: BlockRef, anyway: string): Promise<Choices | null> {
  const chosen = choices.current;
  const secrets = chosen.settings.redactSecrets ? [] : await backend.secrets(key);
  if (!secrets.some((secret) => secret.index === index && text().includes(secret.text))) return chosen;
  const answer = await askAboutSecrets(t("secretsAsk"), anyway);
  return answer && (answer === "redact" ? redactingSecrets(chosen) : chosen);
}

function redactingSecrets(chosen: Choices): Choices {
  return { ...chosen, settings: { ...chosen.settings, redactSecrets: true } };
}

function askAboutSecrets(text: string, anyway: string): Promise<"anyway" | "redact" | null> {
  return status.ask({ title: t("secretsTitle"), text, answers: { anyway, redact: t("redact") } });
}
