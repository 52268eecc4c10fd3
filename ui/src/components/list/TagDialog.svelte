<script lang="ts">
  import { onDestroy } from "svelte";
  import { act } from "../../actions/editing";
  import { backend } from "../../backend";
  import type { Key } from "../../backend/types";
  import { number, t } from "../../i18n";
  import { library } from "../../state/library.svelte";
  import Check from "../common/Check.svelte";
  import Dialog from "../common/Dialog.svelte";

  const { keys, onclose }: { keys: Key[]; onclose: () => void } = $props();
  /** Each tag of the shelf, and how many of these chats have it. */
  let tags = $state.raw<[string, number][]>([]);
  let typed = $state("");
  let isOpen = true;

  async function load(): Promise<void> {
    const [facets, rows] = await Promise.all([backend.facets(library.query.shelf), backend.rows(keys, "")]);
    const names = new Set([...tags.map(([name]) => name), ...Object.keys(facets.tag)]);
    tags = [...names].map((name) => [name, rows.filter((row) => row?.tags.includes(name)).length]);
  }

  async function tag(name: string, tagged: boolean): Promise<void> {
    await act({ action: "tag", keys, name, tagged });
    if (isOpen) await load();
  }

  function finish(): void {
    if (typed.trim()) void act({ action: "tag", keys, name: typed, tagged: true });
  }

  void load();
  onDestroy(() => (isOpen = false));
</script>

<Dialog title="{t('tags')} · {t('chats', { n: keys.length })}" {onclose}>
  {#snippet children(close)}
    <form class="form" onsubmit={(event) => (event.preventDefault(), finish(), close())}>
      <input
        class="field"
        name="tag"
        aria-label={t("newTag")}
        placeholder={t("newTag")}
        autocomplete="off"
        bind:value={typed}
      />
      {#each tags as [name, count] (name)}
        <Check
          name="tagged"
          label={count > 0 && count < keys.length ? `${name} (${number(count)})` : name}
          checked={count === keys.length}
          onchange={(tagged) => tag(name, tagged)}
        />
      {/each}
      <div class="buttons"><button class="button primary" type="submit">{t("done")}</button></div>
    </form>
  {/snippet}
</Dialog>

<style>
  form {
    padding: 0;
  }
</style>
