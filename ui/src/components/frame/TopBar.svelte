<script lang="ts">
  import icon from "../../../../icons/icon.svg";
  import { undo } from "../../actions/editing";
  import { closeInput } from "../../actions/keeping";
  import { clear, openFiles, paste, readAgain } from "../../actions/opening";
  import { saveShown } from "../../export";
  import { readerName, t } from "../../i18n";
  import { MODIFIER } from "../../input";
  import { choices } from "../../state/choices.svelte";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu from "../common/Menu.svelte";
  import type { MenuItem } from "../common/menu.svelte";
  import Sources from "./Sources.svelte";

  const takenFor = $derived(library.summary?.readers ?? []);
  const inputs = $derived(library.summary?.inputs ?? []);
  const deed = $derived(library.undoable);

  function inputsToClose(): MenuItem[] {
    return inputs.map(([number, name]) => ({
      id: String(number),
      label: t("closeInput", { name }),
      act: () => closeInput(number),
    }));
  }

  function readersToChoose(): MenuItem[] {
    const items = choices.readers.map((reader) => ({
      id: reader.id,
      label: readerName(reader),
      chosen: takenFor.some((taken) => taken.id === reader.id),
      act: () => readAgain(reader.id),
    }));
    // The formats of pastes come first, since those are most often mistaken.
    return [{ id: "any", label: t("recognise"), act: () => readAgain(null) }, ...items.reverse()];
  }
</script>

<header>
  <h1><img src={icon} alt="" /><span>Chatsift</span></h1>
  <button class="button" data-act="open" onclick={openFiles}>{t("open")}<kbd>{MODIFIER} O</kbd></button>
  <button class="button" onclick={paste}>{t("paste")}<kbd>{MODIFIER} V</kbd></button>
  <Sources />
  {#if library.summary?.open && library.query.shelf === "open"}
    {const names = $derived(takenFor.map(readerName))}
    <Menu
      name="inputs"
      look="action opens clipped"
      label="{inputs.at(-1)?.[1] ?? t('shelf.open')}{inputs.length > 1 ? ` +${inputs.length - 1}` : ''}"
      items={inputsToClose}
    />
    {#if names.length > 0}
      <Menu
        name="reader"
        look="action opens clipped"
        label="{t('readAs')}: {names.join(', ')}"
        text="{names[0]}{names.length > 1 ? ` +${names.length - 1}` : ''}"
        items={readersToChoose}
      />
    {/if}
    <button class="action" data-act="clear" onclick={clear}>{t("clear")}</button>
  {/if}
  <span class="spacer"></span>
  {#if deed}<button class="action accent" data-act="undo" title={t(`deed.${deed.kind}`)} onclick={undo}>
      {t("undo")}
    </button>{/if}
  {#if shown.view}
    {#if !layout.showsPanel}
      <button class="button" data-act="show-panel" onclick={() => layout.showPanel(true)}>
        {layout.savesTicked ? t("saveTicked", { n: library.ticked.size }) : t("otherFormats")}
      </button>
    {/if}
    <button class="button primary" data-act="save" onclick={() => saveShown()}>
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
  }
  h1 {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    width: calc(var(--list-width) - 22px);
    font-size: 15px;
    font-weight: 600;
  }
  img {
    width: 24px;
  }
  header :global([data-popup="inputs"]) {
    flex-shrink: 9;
    min-width: 4em;
    max-width: 16em;
  }
  @media (max-width: 1099px) {
    h1 {
      width: auto;
    }
    h1 span {
      position: absolute;
      clip-path: inset(50%);
    }
    kbd {
      display: none;
    }
  }
</style>
