<script lang="ts">
  import { saveShown, saveTicked } from "../../export";
  import { DATA, DOCUMENTS, otherOutputs, outputName, suits, type Output } from "../../export/formats";
  import { t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu from "../common/Menu.svelte";
  import type { MenuItem } from "../common/menu.svelte";
  import Options from "./Options.svelte";

  const save = (output: Output): Promise<void> => (layout.savesTicked ? saveTicked(output) : saveShown(output));

  function others(): MenuItem[] {
    const has = (type: "code" | "table"): boolean => layout.savesTicked || type in (shown.view?.overview.counts ?? {});
    const offered = otherOutputs().filter((output) => suits(output, has));
    return offered.map((id) => ({ id, label: outputName(id), act: () => save(id) }));
  }
</script>

{#snippet tile(output: Output)}
  <button
    class="button tile"
    data-output={output}
    disabled={output === "png" && layout.savesTicked}
    onclick={() => save(output)}
  >
    {outputName(output)}
  </button>
{/snippet}

<div class="grid">
  <header>
    <h3>{t("documents")}</h3>
    <Options />
  </header>
  {#each DOCUMENTS as output (output)}{@render tile(output)}{/each}
  <header><h3>{t("data")}</h3></header>
  {#each DATA as output (output)}{@render tile(output)}{/each}
  <Menu name="formats" look="button tile opens" label={t("more")} items={others} />
</div>

<style>
  .grid {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 6px;
  }
  header {
    display: flex;
    grid-column: 1 / -1;
    align-items: center;
    justify-content: space-between;
    margin-right: -6px;
  }
  h3 {
    color: var(--quiet);
    font-size: 12px;
    font-weight: normal;
  }
  .grid :global(.tile) {
    padding: 6px 2px;
    font-size: 12px;
  }
</style>
