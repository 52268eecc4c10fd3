<script lang="ts">
  import { correct } from "../../actions/editing";
  import type { Overview } from "../../backend/types";
  import { t } from "../../i18n";
  import Dialog from "../common/Dialog.svelte";

  const { overview, onclose }: { overview: Overview; onclose: () => void } = $props();

  function apply(form: HTMLFormElement): void {
    const value = (name: string) => String(new FormData(form).get(name));
    void correct({ kind: "describe", title: value("title"), site: value("site"), url: value("url") });
  }
</script>

<Dialog title={t("describe")} {onclose}>
  {#snippet children(close)}
    <form
      class="form"
      onsubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget);
        close();
      }}
    >
      {#each ["title", "site", "url"] as const as name (name)}
        <label>{t(name)}<input class="field" {name} value={overview[name]} dir="auto" autocomplete="off" /></label>
      {/each}
      <div class="buttons">
        <button class="button" type="button" onclick={close}>{t("cancel")}</button>
        <button class="button primary" type="submit">{t("apply")}</button>
      </div>
    </form>
  {/snippet}
</Dialog>

<style>
  form {
    padding: 0;
  }
</style>
