<script lang="ts">
  import { correct } from "../../actions/editing";
  import type { Overview } from "../../backend/types";
  import { number, t } from "../../i18n";
  import { choices, SEGMENT_TYPES, toggled } from "../../state/choices.svelte";

  const { overview }: { overview: Overview } = $props();
  const { dropped, tools, role } = $derived(choices.switches);
  const allTicked = $derived(overview.turns.every((turn) => turn.ticked));
  // A type that is switched off stays in sight, since it also applies to other chats.
  const types = $derived(SEGMENT_TYPES.filter((type) => overview.counts[type] || dropped.includes(type)));
</script>

<div class="line" role="group" aria-label={t("include")}>
  {#each types as type (type)}
    <button
      class="chip"
      role="switch"
      data-switch={type}
      style:--colour="var(--{type})"
      aria-checked={!dropped.includes(type)}
      onclick={() => choices.switch({ dropped: toggled(dropped, type) })}
    >
      {t(`type.${type}`)}
      {number(overview.counts[type] ?? 0)}
    </button>
  {/each}
  {#if overview.toolCalls > 0 || tools}
    <button
      class="chip optional"
      role="switch"
      data-switch="tools"
      style:--colour="var(--text)"
      aria-checked={tools}
      onclick={() => choices.switch({ tools: !tools })}
    >
      {tools ? "" : "+"}
      {t("toolCalls")}
      {number(overview.toolCalls)}
    </button>
  {/if}
  <span class="spacer"></span>
  <span class="actions">
    <button
      class="action"
      role="switch"
      data-act="answers-only"
      aria-checked={role === "assistant"}
      onclick={() => choices.switch({ role: role === "assistant" ? null : "assistant" })}
    >
      {t("answersOnly")}
    </button>
    <button
      class="action"
      data-act="tick-messages"
      onclick={() => correct({ kind: "tick", first: 0, last: overview.turns.length - 1, ticked: !allTicked })}
    >
      {t(allTicked ? "tickNoMessage" : "tickMessages")}
    </button>
  </span>
</div>

<style>
  .line {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    align-items: center;
    font-size: 12px;
  }
  .chip {
    padding: 2px 10px;
    border: 1px solid transparent;
    border-radius: 20px;
    background: color-mix(in srgb, var(--colour) 11%, var(--card));
    color: var(--colour);
  }
  .chip[aria-checked="false"] {
    border-color: var(--line);
    background: none;
    color: var(--quiet);
  }
  .chip[aria-checked="false"]:not(.optional) {
    text-decoration: line-through;
  }
  .actions {
    margin-right: -6px;
  }
  .action[aria-checked="true"] {
    background: var(--tint);
    color: var(--accent);
  }
</style>
