<!-- A chat line by line, for cutting it into turns and putting back what a paste lost. -->
<script lang="ts">
  import { VList } from "virtua/svelte";
  import { correct, redo, swapAllRoles } from "../../actions/editing";
  import { readAgain } from "../../actions/opening";
  import { backend } from "../../backend";
  import type { Correction, Labels, Overview, Passage, Role } from "../../backend/types";
  import { t } from "../../i18n";
  import { lastInput, NO_LABELS } from "../../state/last-input.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import { takeUnlessStale } from "../common/latest";
  import { labeller } from "./line-starts";

  const { overview }: { overview: Overview } = $props();
  /** `of` is the state of the chat that the places in `passages` refer to. */
  let lines = $state.raw<{ of: Overview; passages: Passage[] } | null>(null);

  $effect(() => {
    const of = overview;
    return takeUnlessStale(backend.passages(of.key), (passages) => (lines = { of, passages }));
  });

  const mend = (correction: Correction): Promise<void> => correct(correction, lines?.of);

  const isOfLastInput = $derived(lastInput.keys.includes(overview.key));
  const hasLabels = $derived(isOfLastInput && lastInput.labels.user.length + lastInput.labels.assistant.length > 0);
  const wasGuessed = $derived(overview.notices.some(({ kind }) => kind === "noLabels" || kind === "guessedLabels"));
  const labelOf = $derived(
    hasLabels || (isOfLastInput && wasGuessed) ? labeller(lines?.passages.map(({ text }) => text) ?? []) : null,
  );

  async function readAt(labels: Labels): Promise<void> {
    await readAgain(null, labels);
    shown.isRepairing = true;
  }

  const addLabel = (role: Role, label: string): Promise<void> =>
    readAt({ ...lastInput.labels, [role]: [...lastInput.labels[role], label] });

  function startsTurn(place: number): boolean {
    const passages = lines?.passages ?? [];
    let before = place - 1;
    while (passages[before]?.isLeftOut) before--;
    return passages[before]?.index !== passages[place]?.index;
  }
</script>

<p class="notice">
  <span>{t("repairHint")}</span>
  {#if library.redoable}<button class="button small" data-act="redo" onclick={redo}>{t("redo")}</button>{/if}
  {#if hasLabels}
    <button class="button small" data-act="forget-labels" onclick={() => readAt(NO_LABELS)}>{t("forgetLabels")}</button>
  {/if}
  <button class="button small" data-act="swap" onclick={swapAllRoles}>{t("swapRoles")}</button>
  <button class="button small primary" data-act="done" onclick={() => (shown.isRepairing = false)}>{t("done")}</button>
</p>
<div class="lines">
  <VList data={lines?.passages ?? []} getKey={(_, place) => place} itemSize={48}>
    {#snippet children({ index, at, text, isLeftOut }, place)}
      {const role = $derived(lines?.of.turns[index]?.role ?? "user")}
      <div class="passage" data-passage={place}>
        {#if isLeftOut}
          <div class="leftOut">
            <s class="clipped" dir="auto">{text}</s>
            <button class="action accent" data-act="put-back" onclick={() => mend({ kind: "putBack", at, text })}>
              {t("putBack")}
            </button>
          </div>
        {:else}
          {#if startsTurn(place)}
            <div class="turn">
              <strong>{t(`role.${role}`)}</strong>
              <button class="action" onclick={() => mend({ kind: "switchRoles", first: index, last: index })}>
                {t("switchRole")}
              </button>
              {#if index > 0}
                <button class="action" data-act="join" onclick={() => mend({ kind: "join", index })}>
                  {t("merge")}
                </button>
              {/if}
            </div>
          {:else}
            <button class="cut" data-act="cut" onclick={() => mend({ kind: "cut", at })}>
              <span>✂ {t("cutHere")}</span>
            </button>
          {/if}
          <p class={role} dir="auto">{text}</p>
          {const label = $derived(labelOf?.(text))}
          {#if label}
            <div class="like">
              <span class="clipped">{t("linesLike", { label: label.trim() })}</span>
              <button class="action accent" data-act="label-prompts" onclick={() => addLabel("user", label)}>
                {t("startsPrompt")}
              </button>
              <button class="action accent" data-act="label-replies" onclick={() => addLabel("assistant", label)}>
                {t("startsReply")}
              </button>
            </div>
          {/if}
        {/if}
      </div>
    {/snippet}
  </VList>
</div>

<style>
  .notice {
    margin: 10px var(--gutter) 4px;
  }
  .lines {
    flex: 1;
    min-height: 0;
  }
  .passage {
    position: relative;
    padding: 0 var(--gutter);
  }
  .passage p {
    padding: 3px 12px;
    border-left: 2px solid var(--line);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .passage .user {
    border-color: var(--accent);
    background: var(--bubble);
  }
  /* A cut and the start of a turn are equally tall, so nothing moves under the pointer. */
  .turn,
  .cut,
  .leftOut {
    display: flex;
    gap: 8px;
    align-items: center;
    width: 100%;
    height: 28px;
  }
  strong {
    font-weight: 600;
  }
  .cut {
    color: var(--accent);
    font-size: 12px;
    outline-offset: -2px;
  }
  .cut::after {
    content: "";
    flex: 1;
    border-top: 1px dashed var(--line);
  }
  .cut:is(:hover, :focus-visible)::after {
    border-color: var(--accent);
  }
  .cut:not(:hover, :focus-visible) span {
    position: absolute;
    clip-path: inset(50%);
  }
  .like {
    position: absolute;
    top: 28px;
    right: var(--gutter);
    display: flex;
    gap: 8px;
    align-items: center;
    max-width: 75%;
    height: 26px;
    padding-left: 8px;
    border-radius: 6px;
    background: var(--side);
    color: var(--quiet);
    font-size: 12px;
    white-space: nowrap;
  }
  .passage:not(:hover, :focus-within) .like {
    clip-path: inset(50%);
  }
  .leftOut {
    padding-left: 14px;
    color: var(--quiet);
    font-size: 12.5px;
  }
</style>
