<script lang="ts">
  import type { ComponentProps } from "svelte";
  import type { MenuItems } from "./menu.svelte";
  import MenuList from "./MenuList.svelte";
  import Popup from "./Popup.svelte";

  interface Props extends Omit<ComponentProps<typeof Popup>, "children"> {
    /** Asked for only when the menu opens. */
    items: () => MenuItems;
  }

  const { items, ...popup }: Props = $props();
</script>

<Popup {...popup}>
  {#snippet children(close)}<MenuList label={popup.label} items={items()} {close} />{/snippet}
</Popup>
