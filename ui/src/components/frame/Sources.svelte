<script lang="ts">
  import { forgetSource, refreshSources } from "../../actions/keeping";
  import { openAgentsLogs, openFolder } from "../../actions/opening";
  import { t } from "../../i18n";
  import { choices } from "../../state/choices.svelte";
  import { library } from "../../state/library.svelte";
  import { sources } from "../../state/sources.svelte";
  import Check from "../common/Check.svelte";
  import Faults from "../common/Faults.svelte";
  import Popup from "../common/Popup.svelte";

  const { all, tally } = $derived(sources);
</script>

<Popup name="sources" look="button opens" label="{t('sources')}{all.length > 0 ? ` ${all.length}` : ''}">
  {#snippet children(close)}
    <div class="form">
      <div class="offers">
        {#if all.length > 0}
          <button
            class="button"
            data-act="refresh"
            disabled={sources.isRefreshing}
            onclick={() => (close(), refreshSources({ isAsked: true }))}
          >
            {t("refresh")}
          </button>
        {/if}
        <button class="button" onclick={() => (close(), openFolder())}>{t("openFolder")}</button>
        <button class="button" onclick={() => (close(), openAgentsLogs())}>{t("findAgents")}</button>
      </div>
      <p>{t(all.length > 0 ? "sourcesLead" : "noSources")}</p>
      {#each all as { path, isPresent } (path)}
        <div class="source" data-source>
          <span>
            {path ?? t("family.agent")}{#if !isPresent}<small>{t("sourceGone")}</small>{/if}
          </span>
          <button class="action" data-act="forget" onclick={() => forgetSource(path)}>{t("forget")}</button>
        </div>
      {/each}
      {#if tally && tally.errors.length > 0}<Faults faults={tally.errors} most={5} />{/if}
      {#each ["keepsAll", "subAgents"] as const as name (name)}
        <Check
          {name}
          label={t(name)}
          checked={choices.settings[name]}
          onchange={(on) => choices.set({ [name]: on }).then(() => library.refresh())}
        />
      {/each}
    </div>
  {/snippet}
</Popup>

<style>
  p,
  small {
    display: block;
    color: var(--quiet);
  }
  .source {
    display: flex;
    gap: 8px;
    align-items: center;
    justify-content: space-between;
    overflow-wrap: anywhere;
  }
  .offers {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
</style>
