<script lang="ts">
  import { backend } from "../backend";
  import { language, t } from "../i18n";
  import { library } from "../state/library.svelte";
  import { shown } from "../state/shown.svelte";
  import Alerts from "./frame/Alerts.svelte";
  import StatusBar from "./frame/StatusBar.svelte";
  import TopBar from "./frame/TopBar.svelte";
  import Welcome from "./frame/Welcome.svelte";
  import Sidebar from "./list/Sidebar.svelte";
  import FileGrid from "./output/FileGrid.svelte";
  import JsonPane from "./output/JsonPane.svelte";
  import Preview from "./preview/Preview.svelte";

  let dragging = $state(false);
  /** A narrow window has room for only one of these. */
  let pane = $state<"preview" | "output">("preview");

  void backend.on("tauri://drag-enter", () => (dragging = true));
  void backend.on("tauri://drag-leave", () => (dragging = false));
  void backend.on("dropped", () => (dragging = false));

  $effect(() => {
    document.documentElement.lang = language();
  });
</script>

<div id="app">
  <TopBar />
  <Alerts />
  {#if library.summary}
    <main data-pane={pane}>
      <Sidebar />
      {#if shown.view}
        <div class="panes">
          {#each ["preview", "output"] as const as name (name)}
            <button aria-pressed={pane === name} onclick={() => (pane = name)}>{t(name)}</button>
          {/each}
        </div>
        <section class="preview" aria-label={t("preview")}><Preview view={shown.view} /></section>
        <section class="output" aria-label={t("output")}>
          <JsonPane overview={shown.view.overview} />
          <FileGrid overview={shown.view.overview} />
        </section>
      {/if}
    </main>
  {:else}
    <Welcome />
  {/if}
  <StatusBar />
  {#if dragging}<div class="drop"><strong>{t("dropHere")}</strong></div>{/if}
</div>

<style>
  #app {
    display: flex;
    flex-direction: column;
    height: 100vh;
  }
  main {
    display: grid;
    flex: 1;
    grid-template: "list preview output" minmax(0, 1fr) / 272px minmax(0, 1fr) clamp(340px, 27vw, 600px);
    min-height: 0;
  }
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .preview {
    grid-area: preview;
  }
  .output {
    grid-area: output;
    border-left: 1px solid var(--line);
    background: var(--card);
  }
  .panes {
    display: none;
    grid-area: panes;
    padding: 0 16px;
    border-bottom: 1px solid var(--line);
  }
  .panes button {
    padding: 7px 10px;
    border-radius: 0;
    color: var(--quiet);
    outline-offset: -2px;
  }
  .panes [aria-pressed="true"] {
    box-shadow: 0 -2px var(--accent) inset;
    color: var(--ink);
  }
  .drop {
    position: fixed;
    inset: 8px;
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
    main {
      grid-template: "list panes" auto "list preview" minmax(0, 1fr) / 240px minmax(0, 1fr);
    }
    .panes {
      display: flex;
    }
    .output {
      grid-area: preview;
      border: 0;
    }
    [data-pane="preview"] .output,
    [data-pane="output"] .preview {
      display: none;
    }
  }
</style>
