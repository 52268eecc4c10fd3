<script lang="ts">
  import { t } from "../../i18n";
  import Floating from "./Floating.svelte";
  import { contextMenu } from "./menu.svelte";
  import MenuList from "./MenuList.svelte";
</script>

{#if contextMenu.current}
  <Floating label={t("actions")} at={contextMenu.current.at} onclose={() => (contextMenu.current = null)}>
    {#snippet children(close)}
      <MenuList label={t("actions")} items={contextMenu.current?.items ?? []} {close} />
    {/snippet}
  </Floating>
{/if}
