<script lang="ts">
  import type { SegmentView } from "../../backend/types";
  import { copyMessage, saveSegment } from "../../export";
  import { size, t } from "../../i18n";

  interface Props {
    key: number;
    index: number;
    number: number;
    segment: SegmentView;
    leftOut: boolean;
  }

  /** Laying out more than this would stall scrolling. */
  const MOST_HTML_CHARS = 200_000;

  const { key, index, number, segment, leftOut }: Props = $props();
  const { type, html, label } = $derived(segment);
  let unfolded = $derived(html.includes("<mark>"));
  let showsLong = $state(false);
</script>

{#snippet content()}
  {#if html.length > MOST_HTML_CHARS && type !== "image" && !showsLong}
    <button class="action accent" onclick={() => (showsLong = true)}>{t("showLong")} ({size(html.length)})</button>
  {:else}
    <!-- eslint-disable-next-line svelte/no-at-html-tags -- the core's renderer escapes every character of a chat -->
    <div class="segment">{@html html}</div>
  {/if}
{/snippet}

<div class={["block", type, { leftOut }]} data-segment={type} style:--colour="var(--{type})">
  <span class="type">{t(`type.${type}`)}</span>
  <div class="body">
    <div class="tools">
      {#if type === "code"}
        <svelte:element this={segment.labelIsHit ? "mark" : "span"} class="clipped">{label}</svelte:element>
        <span class="spacer"></span>
      {/if}
      <button class="action" data-act="copy-segment" onclick={() => copyMessage(key, index, number)}>
        {t("copy")}
      </button>
      {#if type === "code" || type === "table"}
        <button class="action" data-act="save-segment" onclick={() => saveSegment(key, index, number)}>
          {t("save")}
        </button>
      {/if}
    </div>
    {#if type === "thinking"}
      <details bind:open={unfolded}>
        <summary class="clipped" dir="auto">{unfolded ? t("type.thinking") : label}</summary>
        {#if unfolded}{@render content()}{/if}
      </details>
    {:else}
      {@render content()}
    {/if}
  </div>
</div>

<style>
  .block {
    display: grid;
    grid-template-columns: 68px minmax(0, 1fr);
    margin: 7px 4px 0 0;
  }
  .type {
    padding-top: 3px;
    color: var(--colour);
    font: 500 11px/1.5 var(--mono);
  }
  .body {
    position: relative;
    padding-left: 12px;
    border-left: 2px solid var(--colour);
  }
  .leftOut .type {
    color: var(--quiet);
    text-decoration: line-through;
  }
  .leftOut .body {
    border-left: 2px dashed var(--line);
    color: var(--quiet);
    filter: grayscale(1);
  }
  .tools {
    display: flex;
    align-items: center;
    color: var(--quiet);
    font-size: 12.5px;
  }
  .code .tools {
    margin-bottom: -6px;
    padding: 3px 6px 2px 11px;
    border-radius: 6px 6px 0 0;
    background: var(--well);
    isolation: isolate;
  }
  .block:not(.code) .tools {
    position: absolute;
    top: -2px;
    right: 0;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--card);
    opacity: 0;
  }
  .block:not(.code):hover .tools,
  .block:not(.code) .tools:focus-within {
    opacity: 1;
  }
  mark {
    background: var(--hit);
    color: var(--ink);
  }
  details {
    color: var(--quiet);
  }
  summary {
    line-height: 1.55;
    cursor: pointer;
  }
</style>
