<script lang="ts">
  import { language, setLanguage, t, tallyText } from "../../i18n";
  import { languageNames } from "../../i18n/translate";
  import { choices } from "../../state/choices.svelte";
  import { library } from "../../state/library.svelte";
  import { sources } from "../../state/sources.svelte";
  import { status } from "../../state/status.svelte";
  import Menu from "../common/Menu.svelte";
  import type { MenuItem } from "../common/menu.svelte";
  import Account from "./Account.svelte";

  let showsAccount = $state(false);

  const { summary } = $derived(library);
  const { tally } = $derived(sources);
  const toCheck = $derived(summary?.notices.filter((notice) => !notice.leftOut).length ?? 0);

  function languages(): MenuItem[] {
    const item = (code: string | null, label: string): MenuItem => {
      const act = () => Promise.all([setLanguage(code), choices.set({ language: code })]);
      return { id: code ?? "system", label, chosen: choices.settings.language === code, act };
    };
    return [item(null, t("systemLanguage")), ...Object.entries(languageNames).map(([code, name]) => item(code, name))];
  }
</script>

{#snippet account(text: string, look: string)}
  <button class="action clipped {look}" data-act="account" onclick={() => (showsAccount = true)}>{text}</button>
{/snippet}

<footer>
  {#if status.job && status.job.fraction !== null}
    <label>{t(status.job.kind)} <progress value={status.job.fraction}></progress></label>
    <button class="action accent" data-act="cancel" onclick={() => status.cancel()}>{t("cancel")}</button>
  {:else if status.job?.kind === "removing"}
    <span>{t("removing")}</span>
  {/if}
  {#if summary && summary.open > 0}
    <span data-count={summary.open}>{t("read", { n: summary.open })}</span>
    {#if summary.errors.length > 0}{@render account(t("notReadCount", { n: summary.errors.length }), "danger")}{/if}
    {#if toCheck > 0}{@render account(t("toCheckCount", { n: toCheck }), "accent")}{/if}
    {#if summary.notices.length > toCheck}{@render account(t("whatWasLeftOut"), "")}{/if}
  {/if}
  {#if sources.isRefreshing && sources.all.length > 0}
    <span class="clipped">{t("refreshing")}</span>
  {:else if tally}
    <span class="clipped" title={tallyText(tally)} data-tally>{tallyText(tally)}</span>
  {/if}
  <span class="spacer"></span>
  <span class="offline">{t("offline")}</span>
  <Menu
    name="language"
    label="{t('language')}: {languageNames[language()]}"
    text={languageNames[language()]}
    items={languages}
  />
</footer>
{#if showsAccount && summary}<Account {summary} onclose={() => (showsAccount = false)} />{/if}

<style>
  footer {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    height: 30px;
    padding: 0 8px 0 14px;
    border-top: 1px solid var(--line);
    background: var(--side);
    color: var(--quiet);
    font-size: 12px;
    white-space: nowrap;
  }
  label {
    display: flex;
    gap: 8px;
    align-items: center;
  }
  .danger {
    color: var(--danger);
  }
  @media (max-width: 1099px) {
    [data-count] ~ .offline {
      display: none;
    }
  }
</style>
