<!-- The bookmarks in the chats that are listed. -->
<script lang="ts">
  import { showBranch } from "../../actions/editing";
  import { backend } from "../../backend";
  import type { Bookmark } from "../../backend/types";
  import { copy, save } from "../../export";
  import { DOCUMENTS, outputName, type Output } from "../../export/formats";
  import { t } from "../../i18n";
  import { layout } from "../../state/layout.svelte";
  import { library } from "../../state/library.svelte";
  import { shown } from "../../state/shown.svelte";
  import { takeUnlessStale } from "../common/latest";
  import Menu from "../common/Menu.svelte";
  import type { MenuItem } from "../common/menu.svelte";
  import View from "./View.svelte";

  let bookmarks = $state.raw<Bookmark[] | null>(null);
  const scope = $derived({ of: "bookmarks" as const, keys: [...new Set(bookmarks?.map(({ key }) => key))] });

  $effect(() => {
    if (library.list) return takeUnlessStale(backend.bookmarks(library.list.query), (found) => (bookmarks = found));
  });

  function copies(): MenuItem[] {
    return (["formatted", "markdown"] as const).map((id) => ({
      id,
      label: t(`copyAs.${id}`),
      act: () => copy(scope, id),
    }));
  }

  function files(): MenuItem[] {
    const outputs: Output[] = [...DOCUMENTS.filter((id) => id !== "png" && id !== "obsidian"), "code"];
    return outputs.map((id) => ({ id, label: outputName(id), act: () => save(scope, id) }));
  }

  async function goTo({ key, otherBranch, index, block }: Bookmark): Promise<void> {
    await shown.show(key);
    if (otherBranch !== null) await showBranch(otherBranch);
    shown.goal = block === null ? { index, offset: 0 } : { index, selector: `[data-block="${block}"]` };
    layout.focusOnChat();
  }
</script>

<View title={t("bookmarks")}>
  {#snippet actions()}
    {#if bookmarks?.length}
      <Menu name="copy-bookmarks" look="button small opens" label={t("copy")} items={copies} />
      <Menu name="save-bookmarks" look="button small opens" label={t("save")} items={files} />
    {/if}
  {/snippet}
  {#each bookmarks ?? [] as bookmark, place (bookmark)}
    {const { key, name, index, role, segment, isPrivate, text } = $derived(bookmark)}
    {#if key !== bookmarks?.[place - 1]?.key}<h3 class="clipped" dir="auto">{name}</h3>{/if}
    <button data-bookmark style:--colour="var(--{segment ?? 'text'})" onclick={() => goTo(bookmark)}>
      <small>
        {[`#${index + 1}`, t(`role.${role}`), segment && t(`type.${segment}`), isPrivate && t("private")]
          .filter(Boolean)
          .join(" · ")}
      </small>
      <span class={segment} dir="auto">{text}</span>
    </button>
  {:else}
    {#if bookmarks}<p>{t("noBookmarks")}</p>{/if}
  {/each}
</View>

<style>
  h3 {
    margin: 18px 0 6px;
    font-size: 14px;
  }
  button {
    display: grid;
    width: 100%;
    margin-bottom: 6px;
    padding: 6px 12px;
    border-left: 2px solid var(--colour);
    border-radius: 0 8px 8px 0;
    background: var(--side);
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  button:hover {
    background: var(--tint);
  }
  small,
  p {
    color: var(--quiet);
  }
  p {
    margin-top: 18px;
  }
  .code {
    font: 12.5px/1.6 var(--mono);
  }
</style>
