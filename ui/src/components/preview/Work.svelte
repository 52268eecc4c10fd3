<!-- What an agent did: the files that it changed, its commands, what failed, and its sub-agents. -->
<script lang="ts">
  import { backend } from "../../backend";
  import type { Call, Overview, Work } from "../../backend/types";
  import { copyText, saveChangedFile } from "../../export";
  import { number, t } from "../../i18n";
  import { shown } from "../../state/shown.svelte";
  import { takeUnlessStale } from "../common/latest";
  import Content from "./Content.svelte";
  import Fold from "./Fold.svelte";

  const TABS = ["files", "commands", "failures", "subAgents"] as const;

  const { overview }: { overview: Overview } = $props();
  const { key, revision, resumeCommand, session, toolCalls } = $derived(overview);
  let work = $state.raw<Work>({ calls: [], knownFiles: [], subAgents: [] });
  let tab = $state<(typeof TABS)[number] | null>(null);

  $effect(() => {
    // Reading it has the effect run again after an edit.
    void revision;
    if (toolCalls > 0) return takeUnlessStale(backend.work(key), (loaded) => (work = loaded));
  });

  const lists = $derived({
    files: [...new Set(work.calls.flatMap(({ changed }) => changed))],
    commands: work.calls.filter(({ command }) => command !== null),
    failures: work.calls.filter(({ hasFailed }) => hasFailed),
    subAgents: work.subAgents,
  });

  function inProject(path: string): string {
    const rest = path.slice(overview.project.length);
    return overview.project && path.startsWith(overview.project) && /^[\\/]/.test(rest) ? rest.slice(1) : path;
  }

  /** A call that failed has changed no line. */
  const sum = (calls: Call[], of: "added" | "removed"): number =>
    calls.reduce((lines, call) => lines + (call.hasFailed ? 0 : call[of]), 0);
</script>

{#snippet link({ index, at, name, hasFailed }: Call, text: string)}
  <button class="call" onclick={() => shown.goToCall(index, at)}>
    <small>#{index + 1}</small>
    <code>{text || name}</code>
    {#if hasFailed}<small class="minus">{t("failed")}</small>{/if}
  </button>
{/snippet}

{#if toolCalls > 0 || resumeCommand || session !== null}
  <div class="tabs" role="group" aria-label={t("work")}>
    {#if session !== null}
      <button class="action accent" data-act="to-session" onclick={() => shown.show(session)}>
        ‹ {t("toSession")}
      </button>
    {/if}
    {#each TABS.filter((id) => lists[id].length > 0) as id (id)}
      <button
        class={["action", "opens", { minus: id === "failures" }]}
        data-work={id}
        aria-expanded={tab === id}
        onclick={() => (tab = tab === id ? null : id)}
      >
        {t(`work.${id}`)}
        {number(lists[id].length)}
      </button>
    {/each}
    <span class="spacer"></span>
    {#if resumeCommand}
      <button class="action" data-act="resume" title={resumeCommand} onclick={() => copyText(resumeCommand)}>
        {t("copyResume")}
      </button>
    {/if}
  </div>
{/if}
{#if tab}
  <div class="list" data-calls>
    {#if tab === "files"}
      {#each lists.files as path (path)}
        {const calls = $derived(work.calls.filter(({ changed }) => changed.includes(path)))}
        {const [added, removed] = $derived([sum(calls, "added"), sum(calls, "removed")])}
        <Fold open={false} look="bare">
          {#snippet summary()}
            <code>{inProject(path)}</code>
            {#if added}<span class="plus">+{added}</span>{/if}
            {#if removed}<span class="minus">−{removed}</span>{/if}
          {/snippet}
          {#if work.knownFiles.includes(path)}
            <button class="action accent" data-act="save-file" onclick={() => saveChangedFile(key, path)}>
              {t("saveLastVersion")}
            </button>
          {/if}
          {#each calls as call (call)}
            {@render link(call, "")}
            {#await backend.step(key, call.at) then [change]}
              {#if change}<Content html={change.html} pattern="" />{/if}
            {/await}
          {/each}
        </Fold>
      {/each}
    {:else if tab === "subAgents"}
      {#each lists.subAgents as { key, name } (key)}
        <button class="call" onclick={() => shown.show(key)}>{name}</button>
      {/each}
    {:else}
      {#each lists[tab] as call (call)}{@render link(call, call.command ?? `${call.name} ${call.subject}`)}{/each}
    {/if}
  </div>
{/if}

<style>
  .tabs {
    display: flex;
    flex-wrap: wrap;
    margin: -2px -6px -4px;
  }
  [aria-expanded="true"] {
    background: var(--tint);
  }
  .list {
    max-height: 32vh;
    padding: 6px 10px;
    overflow: auto;
    border-radius: 8px;
    background: var(--side);
  }
  .call {
    display: flex;
    gap: 8px;
    align-items: baseline;
    width: 100%;
    padding: 3px 4px;
    font-size: 13px;
    text-align: start;
    white-space: normal;
  }
  .call:hover {
    background: var(--tint);
  }
  code {
    flex: 1;
    min-width: 0;
    color: var(--ink);
    font: 12px/1.5 var(--mono);
    font-variant-ligatures: none;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  small {
    color: var(--quiet);
  }
  .plus {
    color: var(--table);
  }
  .minus {
    color: var(--danger);
  }
</style>
