<script lang="ts">
  import { VList } from "virtua/svelte";
  import { backend } from "../../backend";
  import { t } from "../../i18n";
  import Dialog from "../common/Dialog.svelte";
  import { correct } from "./correct";

  const LINE_HEIGHT = 26;
  const { key, index, onclose }: { key: number; index: number; onclose: () => void } = $props();

  async function filledLines(): Promise<{ text: string; line: number }[]> {
    const lines = await backend.messageSource(key, index);
    return lines.map((text, line) => ({ text, line })).filter(({ text }) => text.trim());
  }
</script>

<Dialog title={t("splitTitle")} {onclose}>
  {#snippet children(close)}
    {#await filledLines() then lines}
      {#if lines.length < 2}
        <p>{t("splitNone")}</p>
      {:else}
        <div class="lines" style:height="min(55vh, {lines.length * LINE_HEIGHT + 2}px)">
          <VList data={lines} itemSize={LINE_HEIGHT}>
            {#snippet children({ text, line }, place)}
              <button
                data-line={line}
                disabled={place === 0}
                onclick={() => {
                  void correct({ kind: "split", index, line });
                  close();
                }}
              >
                <small>{line + 1}</small><span class="clipped" dir="auto">{text}</span>
              </button>
            {/snippet}
          </VList>
        </div>
      {/if}
    {/await}
    <div class="buttons"><button class="button" onclick={close}>{t("cancel")}</button></div>
  {/snippet}
</Dialog>

<style>
  .lines {
    border: 1px solid var(--line);
    border-radius: 6px;
  }
  .lines button {
    display: flex;
    gap: 10px;
    align-items: center;
    width: 100%;
    height: 26px;
    padding: 0 8px;
    border-radius: 0;
    outline-offset: -2px;
    font: 12.5px var(--mono);
  }
  .lines button:enabled:is(:hover, :focus-visible) {
    background: var(--tint);
    box-shadow: 0 2px var(--accent) inset;
  }
  small {
    min-width: 2.5em;
    color: var(--quiet);
    text-align: right;
  }
</style>
