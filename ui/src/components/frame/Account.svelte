<script lang="ts">
  import type { Summary } from "../../backend/types";
  import { noticeText, t } from "../../i18n";
  import Dialog from "../common/Dialog.svelte";
  import Faults from "../common/Faults.svelte";

  const { summary, onclose }: { summary: Summary; onclose: () => void } = $props();
</script>

<Dialog title={t("account")} {onclose}>
  {#snippet children(close)}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="scrolls" tabindex="0" role="group" aria-label={t("account")}>
      <p>{t("read", { n: summary.open })}</p>
      {#if summary.errors.length > 0}
        <h3>{t("notRead")}</h3>
        <Faults faults={summary.errors} most={500} />
      {/if}
      {#each [false, true] as leftOut (leftOut)}
        {const notices = $derived(summary.notices.filter((notice) => notice.leftOut === leftOut))}
        {#if notices.length > 0}
          <h3>{t(leftOut ? "leftOut" : "toCheck")}</h3>
          <ul>
            {#each notices as notice (notice)}<li>{noticeText(notice)}</li>{/each}
          </ul>
        {/if}
      {/each}
    </div>
    <!-- svelte-ignore a11y_autofocus -->
    <div class="buttons"><button class="button" autofocus onclick={close}>{t("close")}</button></div>
  {/snippet}
</Dialog>

<style>
  .scrolls {
    max-height: 60vh;
    overflow: auto;
    outline-offset: 4px;
  }
  h3 {
    margin: 14px 0 4px;
    font-size: 14px;
  }
  ul {
    padding-left: 20px;
    line-height: 1.6;
  }
</style>
