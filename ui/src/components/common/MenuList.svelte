<script lang="ts">
  import type { MenuItem, MenuItems } from "./menu.svelte";

  const { label, items, close }: { label: string; items: MenuItems; close: () => void } = $props();

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const { parentElement: menu, nextElementSibling: next, previousElementSibling: previous } = event.currentTarget;
    const [first, last] = [menu?.firstElementChild, menu?.lastElementChild];
    const target = { ArrowDown: next ?? first, ArrowUp: previous ?? last, Home: first, End: last }[event.key];
    if (!(target instanceof HTMLElement)) return;
    event.preventDefault();
    target.focus();
  }

  function take({ act }: MenuItem): void {
    close();
    void act();
  }
</script>

<div role="menu" aria-label={label}>
  {#each items.filter((item) => item !== false) as item (item.id)}
    <button
      class={["clipped", { startsGroup: item.startsGroup }]}
      role={item.chosen === undefined ? "menuitem" : "menuitemradio"}
      aria-checked={item.chosen}
      data-item={item.id}
      dir="auto"
      onkeydown={move}
      onclick={() => take(item)}
    >
      {item.label}
    </button>
  {/each}
</div>

<style>
  button {
    display: block;
    width: 100%;
    padding: 5px 10px;
    outline-offset: -2px;
    text-align: start;
  }
  button:hover {
    background: var(--tint);
  }
  .startsGroup:not(:first-child) {
    margin-top: 5px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
    border-radius: 0 0 6px 6px;
  }
  [aria-checked="true"] {
    color: var(--accent);
    font-weight: 600;
  }
</style>
