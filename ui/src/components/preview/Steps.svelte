<!-- Tool calls in a row, or the changes that a reply made to an artifact. -->
<script lang="ts">
  import { backend } from "../../backend";
  import type { Call, Key } from "../../backend/types";
  import { t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import { shown, spotName } from "../../state/shown.svelte";
  import { takeUnlessStale } from "../common/latest";
  import Content from "./Content.svelte";
  import Fold from "./Fold.svelte";
  import SubAgent from "./SubAgent.svelte";
  import Typed from "./Typed.svelte";

  const MOST_NAMED = 8;

  const { key, steps, pattern, leftOut }: { key: Key; steps: Call[]; pattern: string; leftOut: boolean } = $props();
  const areEdits = $derived(steps.every((step) => step.isEdit));
  const isSaved = $derived(areEdits || choices.switches.tools);
  /** For each step, whether it has a hit. */
  let withHits = $state.raw<boolean[]>([]);

  $effect(() => {
    if (!pattern) {
      withHits = [];
      return;
    }
    const [search, texts] = shown.marksSecrets ? ["", shown.hits.words] : [shown.search, []];
    const spots = steps.map(({ at }) => at);
    return takeUnlessStale(backend.stepsWith(key, spots, search, texts), (found) => (withHits = found));
  });

  const isGoneTo = ({ at }: Call): boolean =>
    key === shown.key && shown.call !== null && spotName(at) === spotName(shown.call);

  const fileName = (subject: string): string =>
    /\s|:\/\//.test(subject) ? subject : (subject.split(/[\\/]/).at(-1) ?? "");
</script>

{#snippet named({ name, subject, added, removed, hasFailed }: Call, isShort: boolean)}
  {name || t(areEdits ? "edit" : "toolCall")}
  <code>{isShort ? fileName(subject) : subject}</code>
  {#if added}<span class="plus">+{added}</span>{/if}
  {#if removed}<span class="minus">−{removed}</span>{/if}
  {#if hasFailed}<span class="minus">{t("failed")}</span>{/if}
{/snippet}

{#snippet detail({ at, callsAgent }: Call)}
  <span class="anchor" data-call={key === shown.key ? spotName(at) : undefined}></span>
  {#await backend.step(key, at) then segments}
    {#each segments as { html }, number (number)}<Content {html} {pattern} />{/each}
  {/await}
  {#if callsAgent}<SubAgent {key} {at} {pattern} />{/if}
{/snippet}

<Typed type={null} label={t(areEdits ? "edits" : "tools", { n: steps.length })} {leftOut}>
  <div data-steps>
    <Fold
      open={shown.expandsAll || withHits.includes(true) || steps.some(isGoneTo)}
      look={isSaved ? "boxed" : "dashed"}
    >
      {#snippet summary()}
        {#each steps.slice(0, MOST_NAMED) as step, number (number)}
          {number > 0 ? " · " : ""}{@render named(step, true)}
        {/each}
        {#if !isSaved}<small>({t("notSaved")})</small>{/if}
      {/snippet}
      {#each steps as step, number (number)}
        {#if steps.length === 1}
          {@render detail(step)}
        {:else}
          <Fold open={shown.expandsAll || isGoneTo(step) || (withHits[number] ?? step.isEdit)} look="bare">
            {#snippet summary()}{@render named(step, false)}{/snippet}
            {@render detail(step)}
          </Fold>
        {/if}
      {/each}
    </Fold>
  </div>
</Typed>

<style>
  code {
    font: 12px var(--mono);
    font-variant-ligatures: none;
  }
  .anchor {
    margin-bottom: -4px;
  }
  .plus {
    color: var(--table);
  }
  .minus {
    color: var(--danger);
  }
  div :global(pre) {
    max-height: 30em;
    overflow: auto;
  }
</style>
