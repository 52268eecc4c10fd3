<script lang="ts">
  import type { Images, Overview } from "../../backend/types";
  import { save } from "../../export";
  import { outputName, outputs, suits } from "../../export/formats";
  import { t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import Popup from "../common/Popup.svelte";

  const IMAGES: Images[] = ["files", "embed", "keep"];
  const { overview }: { overview: Overview } = $props();
</script>

<div class="files">
  <header>
    <h2>{t("exportFile")}</h2>
    <Popup name="options" label={t("options")}>
      <div class="form">
        {#each ["details", "allBranches"] as const as name (name)}
          <label>
            <input
              type="checkbox"
              {name}
              checked={choices.settings[name]}
              onchange={(event) => choices.set({ [name]: event.currentTarget.checked })}
            />
            {t(name)}
          </label>
        {/each}
        <fieldset>
          <legend>{t("images")}</legend>
          {#each IMAGES as images (images)}
            <label>
              <input
                type="radio"
                name="images"
                value={images}
                checked={choices.settings.images === images}
                onchange={() => choices.set({ images })}
              />
              {t(`images.${images}`)}
            </label>
          {/each}
        </fieldset>
      </div>
    </Popup>
  </header>
  <div class="grid">
    {#each outputs() as output (output)}
      <button
        class="button"
        data-output={output}
        disabled={!suits(output, (type) => type in overview.counts)}
        onclick={() => save({ of: "conversation", key: overview.key }, output)}
      >
        {outputName(output)}
      </button>
    {/each}
  </div>
</div>

<style>
  .files {
    padding: 10px 14px 12px;
    border-top: 1px solid var(--line);
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin: 0 -6px 8px 0;
  }
  h2 {
    font-size: 13.5px;
    font-weight: 600;
  }
  .grid {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 6px;
  }
  .button {
    padding: 7px 2px;
    font-size: 12.5px;
  }
  [data-output="json"] {
    border-color: var(--accent);
    background: var(--tint);
    color: var(--accent);
  }
</style>
