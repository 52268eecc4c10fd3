<script lang="ts">
  import type { Overview } from "../../backend/types";
  import { noticeText, t } from "../../i18n";
  import { undo } from "../../input";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import Menu, { type MenuItem } from "../common/Menu.svelte";
  import { correct } from "./correct";
  import DescribeDialog from "./DescribeDialog.svelte";

  const { overview }: { overview: Overview } = $props();
  let describing = $state(false);

  const branchName = (branch: number) => t("branchOf", { number: branch + 1, n: overview.branches.length });

  function branches(): MenuItem[] {
    return overview.branches.map(({ messages, onScreen, ending }, branch) => ({
      id: String(branch),
      label: [branchName(branch), t("messages", { n: messages }), onScreen && t("onScreen")]
        .filter(Boolean)
        .join(" · "),
      hint: ending,
      chosen: branch === overview.branch,
      act: () => shown.edit({ action: "showBranch", branch }).then(() => library.refresh()),
    }));
  }
</script>

<div>
  <div class="line">
    <h2 class={["clipped", { untitled: !overview.title }]} dir="auto" title={overview.title}>
      {overview.title || t("untitled")}
    </h2>
    <span class="spacer"></span>
    {#if overview.canUndo}<button class="action accent" data-act="undo" onclick={undo}>{t("undo")}</button>{/if}
    <button class="action" data-act="describe" onclick={() => (describing = true)}>{t("describe")}</button>
  </div>
  <div class="line">
    <p class="clipped">
      {overview.site}{overview.site && overview.url ? " · " : ""}{#if /^https?:\/\//.test(overview.url)}
        <a href={overview.url}>{overview.url}</a>
      {:else}{overview.url}{/if}
    </p>
    {#if overview.branches.length > 1}
      <Menu name="branch" look="action accent opens" label={branchName(overview.branch)} items={branches} />
    {/if}
  </div>
</div>
{#each overview.notices as notice (notice)}
  {#if !notice.leftOut}
    <p class="note">{noticeText(notice)}</p>
  {:else if notice.kind === "preamble" && overview.hasPreamble}
    <p class="note">
      {t("leftOut")}: {noticeText(notice)}
      <button class="action accent" data-act="put-back" onclick={() => correct({ kind: "restorePreamble" })}>
        {t("putBack")}
      </button>
    </p>
  {/if}
{/each}
{#if describing}<DescribeDialog {overview} onclose={() => (describing = false)} />{/if}

<style>
  .line {
    display: flex;
    gap: 6px;
    align-items: center;
  }
  h2 {
    font-size: 19px;
  }
  .untitled,
  .line p {
    color: var(--quiet);
  }
  a {
    color: inherit;
    text-decoration-color: var(--edge);
    outline-offset: -2px;
  }
  .note {
    padding: 5px 10px;
    border-radius: 6px;
    background: var(--note-tint);
    font-size: 12.5px;
  }
</style>
