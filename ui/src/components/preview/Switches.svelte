<script lang="ts">
  import type { Overview } from "../../backend/types";
  import { t } from "../../i18n";
  import { choices, SEGMENT_TYPES, toggled } from "../../state/choices.svelte";
  import { shown } from "../../state/shown.svelte";

  const { overview, goToHit }: { overview: Overview; goToHit: (step: number) => void } = $props();

  const allTicked = $derived(overview.ticked.every(Boolean));
  // A type that is switched off stays in sight, since it also applies to other conversations.
  const types = $derived(SEGMENT_TYPES.filter((type) => overview.counts[type] || choices.dropped.includes(type)));
</script>

<div class="line" role="group" aria-label={t("include")}>
  {#each types as type (type)}
    <button
      class="type"
      role="switch"
      data-switch={type}
      style:--colour="var(--{type})"
      aria-checked={!choices.dropped.includes(type)}
      onclick={() => (choices.dropped = toggled(choices.dropped, type))}
    >
      {t(`type.${type}`)}
      {overview.counts[type] ?? 0}
    </button>
  {/each}
  <label><input type="checkbox" name="answers-only" bind:checked={choices.answersOnly} />{t("answersOnly")}</label>
  <span class="spacer"></span>
  <button
    class="action"
    data-act="tick-messages"
    onclick={() => shown.edit({ action: "tick", index: null, ticked: !allTicked })}
  >
    {t(allTicked ? "tickNone" : "tickAll")}
  </button>
</div>
{#if overview.hits.length > 0}
  <div class="line hits">
    {t("hits", { n: overview.hits.length })}
    {#if overview.hits.length > 1}
      <button class="action accent" onclick={() => goToHit(-1)}>{t("previousHit")}</button>
      <button class="action accent" onclick={() => goToHit(1)}>{t("nextHit")}</button>
    {/if}
  </div>
{/if}

<style>
  .line {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    align-items: center;
    font-size: 12.5px;
  }
  .type {
    padding: 2px 11px;
    border: 1px solid;
    border-radius: 20px;
    background: var(--card);
    color: var(--colour);
    font-weight: 500;
  }
  .type[aria-checked="false"] {
    border-style: dashed;
    background: none;
    color: var(--quiet);
    text-decoration: line-through;
  }
  label {
    display: flex;
    gap: 6px;
    align-items: center;
    margin-left: 6px;
  }
  label,
  .hits {
    color: var(--quiet);
  }
</style>
