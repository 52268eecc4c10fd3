<script lang="ts">
  import icon from "../../../../icons/icon.svg";
  import { save } from "../../export";
  import { outputName } from "../../export/formats";
  import { clearStage } from "../../export/stage";
  import { readerName, t } from "../../i18n";
  import { MODIFIER, openFiles, paste, saveShown } from "../../input";
  import { choices } from "../../state/choices.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu, { type MenuItem } from "../common/Menu.svelte";

  const takenFor = $derived(library.summary?.readers ?? []);

  function readings(): MenuItem[] {
    const items = choices.readers.map((reader) => {
      const { id } = reader;
      return {
        id,
        label: readerName(reader),
        chosen: takenFor.some((taken) => taken.id === id),
        act: () => library.readAgain(id),
      };
    });
    // Pastes are what most often needs another reading.
    return [{ id: "any", label: t("recognise"), act: () => library.readAgain(null) }, ...items.reverse()];
  }

  function formats(): MenuItem[] {
    const scope = { of: "ticked" as const, keys: [...library.ticked].sort((a, b) => a - b) };
    return choices.formats.map((id) => ({ id, label: outputName(id), act: () => save(scope, id) }));
  }
</script>

<header>
  <h1><img src={icon} alt="" /><span>Chatsift</span></h1>
  <button class="button" data-act="open" onclick={openFiles}>{t("open")}<kbd>{MODIFIER} O</kbd></button>
  <button class="button" onclick={paste}>{t("paste")}<kbd>{MODIFIER} V</kbd></button>
  {#if library.summary}
    {const names = $derived(takenFor.map(readerName).join(", "))}
    <span class="source clipped" title={library.summary.name}>{library.summary.name}</span>
    <Menu name="reader" look="action opens clipped" label="{t('readAs')}: {names}" text={names} items={readings} />
    <button class="action" data-act="clear" onclick={() => library.clear().then(clearStage)}>{t("clear")}</button>
    <span class="spacer"></span>
    {#if library.ticked.size > 0}
      <Menu name="ticked" look="button" label={t("saveTicked", { n: library.ticked.size })} items={formats} />
    {/if}
    <button class="button primary" disabled={!shown.view} onclick={saveShown}>
      {t("saveJson")}<kbd>{MODIFIER} S</kbd>
    </button>
  {/if}
</header>

<style>
  header {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    height: 48px;
    padding: 0 14px;
    border-bottom: 1px solid var(--line);
    background: var(--card);
  }
  h1 {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    width: 250px;
    font-size: 15px;
  }
  img {
    width: 24px;
  }
  .source {
    flex-shrink: 9;
    margin-left: 4px;
    color: var(--quiet);
    font-size: 12.5px;
  }
  @media (max-width: 1099px) {
    h1 {
      width: auto;
      margin-right: 8px;
    }
    kbd {
      display: none;
    }
  }
</style>
