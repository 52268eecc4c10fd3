<script lang="ts">
  import { backend } from "../backend";
  import { language, t } from "../i18n";
  import { choices } from "../state/choices.svelte";
  import { layout } from "../state/layout.svelte";
  import { library } from "../state/library.svelte";
  import { review } from "../state/review.svelte";
  import { snapshot } from "../state/session";
  import { shown } from "../state/shown.svelte";
  import { status } from "../state/status.svelte";
  import ContextMenu from "./common/ContextMenu.svelte";
  import Alerts from "./frame/Alerts.svelte";
  import StatusBar from "./frame/StatusBar.svelte";
  import TopBar from "./frame/TopBar.svelte";
  import Welcome from "./frame/Welcome.svelte";
  import Sidebar from "./list/Sidebar.svelte";
  import TagDialog from "./list/TagDialog.svelte";
  import Panel from "./output/Panel.svelte";
  import Review from "./output/Review.svelte";
  import Preview from "./preview/Preview.svelte";
  import Bookmarks from "./views/Bookmarks.svelte";
  import Charts from "./views/Charts.svelte";

  const REMEMBER_AFTER_MS = 200;

  const { summary } = $derived(library);
  const showsPanel = $derived(layout.showsPanel && (shown.view !== null || layout.savesTicked));

  $effect(() => {
    document.documentElement.lang = language();
  });

  $effect(() => {
    const session = snapshot();
    const timer = setTimeout(() => backend.remember(JSON.stringify(session)), REMEMBER_AFTER_MS);
    return () => clearTimeout(timer);
  });
</script>

<div id="app" data-busy={status.job?.kind}>
  <TopBar />
  <Alerts />
  <main class={{ showsPanel }}>
    {#if summary && summary.open + summary.kept > 0}
      <Sidebar {summary} />
      <section aria-label={t("preview")} class="preview" data-pane="#messages, [data-act=done]">
        {#if layout.view === "bookmarks"}
          <Bookmarks />
        {:else if layout.view === "charts"}
          <Charts />
        {:else if shown.view}
          <Preview view={shown.view} />
        {:else if summary[library.query.shelf] === 0}
          <Welcome />
        {/if}
      </section>
      {#if showsPanel}<Panel width={choices.settings.panelWidth} />{/if}
    {:else if summary}
      <Welcome />
    {/if}
  </main>
  <StatusBar />
  <ContextMenu />
  {#if layout.tagging}<TagDialog keys={layout.tagging} onclose={() => (layout.tagging = null)} />{/if}
  <!-- As a keyed list, so that a review that replaces another starts afresh. -->
  {#each review.current ? [review.current] : [] as outgoing (outgoing)}<Review {outgoing} />{/each}
  {#if layout.isDraggedOver}<div class="drop"><strong>{t("dropHere")}</strong></div>{/if}
</div>

<style>
  #app {
    display: flex;
    flex-direction: column;
    height: 100vh;
  }
  main {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .preview {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    container-type: inline-size;
  }
  .drop {
    position: fixed;
    inset: 8px;
    z-index: 3;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--tint) 92%, transparent);
    color: var(--accent);
    font-size: 22px;
    pointer-events: none;
  }
  @media (max-width: 1099px) {
    .showsPanel .preview {
      display: none;
    }
  }
</style>
