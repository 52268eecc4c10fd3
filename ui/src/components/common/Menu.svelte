<script lang="ts">
  import type { MenuItems } from "./menu.svelte";
  import MenuList from "./MenuList.svelte";
  import Popup from "./Popup.svelte";

  interface Props {
    label: string;
    text?: string;
    look?: string;
    name: string;
    tabindex?: number;
    /** Asked for only when the menu opens. */
    items: () => MenuItems;
  }

  const { items, ...popup }: Props = $props();
</script>

<Popup {...popup}>
  {#snippet children(close)}<MenuList label={popup.label} items={items()} {close} />{/snippet}
</Popup>
