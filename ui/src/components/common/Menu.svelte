<script lang="ts" module>
  export interface MenuItem {
    id: string;
    label: string;
    hint?: string;
    chosen?: boolean;
    act: () => unknown;
  }
</script>

<script lang="ts">
  import Popup from "./Popup.svelte";

  interface Props {
    label: string;
    text?: string;
    look?: string;
    name: string;
    /** Asked for only when the menu opens. */
    items: () => MenuItem[];
  }

  const { items, ...popup }: Props = $props();

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const { parentElement: menu, nextElementSibling: next, previousElementSibling: previous } = event.currentTarget;
    const [first, last] = [menu?.firstElementChild, menu?.lastElementChild];
    const target = { ArrowDown: next ?? first, ArrowUp: previous ?? last, Home: first, End: last }[event.key];
    if (!(target instanceof HTMLElement)) return;
    event.preventDefault();
    target.focus();
  }
</script>

<Popup {...popup}>
  {#snippet children(close)}
    <div role="menu" aria-label={popup.label}>
      {#each items() as { id, label, hint, chosen, act } (id)}
        <button
          role={chosen === undefined ? "menuitem" : "menuitemradio"}
          aria-checked={chosen}
          data-item={id}
          onkeydown={move}
          onclick={() => {
            void act();
            close();
          }}
        >
          <span>{label}</span>
          {#if hint}<small class="clipped" dir="auto">{hint}</small>{/if}
        </button>
      {/each}
    </div>
  {/snippet}
</Popup>

<style>
  button {
    display: grid;
    width: 100%;
    padding: 5px 10px;
    outline-offset: -2px;
    text-align: start;
  }
  button:hover {
    background: var(--tint);
  }
  [aria-checked="true"] span {
    color: var(--accent);
    font-weight: 600;
  }
  small {
    color: var(--quiet);
  }
</style>
