<script lang="ts">
  import { language, noticeText, t } from "../../i18n";
  import { languageNames } from "../../i18n/translate";
  import { choices } from "../../state/choices.svelte";
  import { library } from "../../state/library.svelte";
  import { status } from "../../state/status.svelte";
  import Menu, { type MenuItem } from "../common/Menu.svelte";
  import Account from "./Account.svelte";

  let showsAccount = $state(false);

  const headline = $derived.by(() => {
    const { notices = [], errors = [] } = library.summary ?? {};
    const leftOut = notices.filter((notice) => notice.leftOut);
    const lines = [
      errors.length > 0 && `${t("notRead")}: ${errors.length}`,
      notices.length > leftOut.length && `${t("toCheck")}: ${notices.length - leftOut.length}`,
      leftOut.length > 0 && `${t("leftOut")}: ${leftOut.map(noticeText).join(", ")}`,
    ];
    return lines.filter(Boolean).join(" · ");
  });

  function languages(): MenuItem[] {
    const item = (code: string | null, label: string): MenuItem => {
      const chosen = choices.settings.language === code;
      return { id: code ?? "system", label, chosen, act: () => choices.set({ language: code }) };
    };
    return [item(null, t("systemLanguage")), ...Object.entries(languageNames).map(([code, name]) => item(code, name))];
  }
</script>

<footer>
  {#if status.job && status.job.fraction !== null}
    <label>{t(status.job.kind)} <progress value={status.job.fraction}></progress></label>
    <button class="action accent" data-act="cancel" onclick={() => status.cancel()}>{t("cancel")}</button>
  {/if}
  {#if library.summary}
    <span data-count={library.summary.conversations}>{t("read", { n: library.summary.conversations })}</span>
    {#if headline}
      <button class="account clipped" data-act="account" onclick={() => (showsAccount = true)}>{headline}</button>
    {/if}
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

{#if showsAccount && library.summary}
  <Account summary={library.summary} onclose={() => (showsAccount = false)} />
{/if}

<style>
  footer {
    display: flex;
    flex: none;
    gap: 14px;
    align-items: center;
    height: 32px;
    padding: 0 8px 0 14px;
    border-top: 1px solid var(--line);
    background: var(--side);
    color: var(--quiet);
    font-size: 12.5px;
    white-space: nowrap;
  }
  label {
    display: flex;
    gap: 8px;
    align-items: center;
  }
  .account {
    color: var(--accent);
    text-decoration: underline;
  }
  @media (max-width: 1099px) {
    .account ~ .offline {
      display: none;
    }
  }
</style>
