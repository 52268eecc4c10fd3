<!-- A chat line by line, for cutting it into turns and putting back what a paste lost. -->
<script lang="ts">
  import { VList } from "virtua/svelte";
  import { correct, redo, swapAllRoles } from "../../actions/editing";
  import { backend } from "../../backend";
  import type { Correction, Overview, Passage } from "../../backend/types";
  import { t } from "../../i18n";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";

  const { overview }: { overview: Overview } = $props();
  /** The places in `passages` are those of `of`. */
  let lines = $state.raw<{ of: Overview; passages: Passage[] } | null>(null);

  $effect(() => {
    const of = overview;
    void backend.passages(of.key).then((passages) => of === overview && (lines = { of, passages }));
  });

  const mend = (correction: Correction): Promise<void> => correct(correction, lines?.of);

  function startsTurn(place: number): boolean {
    const passages = lines?.passages ?? [];
    let before = place - 1;
    while (passages[before]?.isLeftOut) before--;
    return passages[before]?.index !== passages[place]?.index;
  }
</script>

<p class="notice">
  <span>{t("repairHint")}</span>
  {#if library.deeds[1]}<button class="button small" data-act="redo" onclick={redo}>{t("redo")}</button>{/if}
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
  .leftOut {
    padding-left: 14px;
    color: var(--quiet);
    font-size: 12.5px;
  }
</style>
