<script lang="ts" generics="Id extends string">
  interface Props {
    tabs: { id: Id; label: string; disabled?: boolean }[];
    current: Id;
    onchange: (id: Id) => unknown;
  }

  const { tabs, current, onchange }: Props = $props();
</script>

<div>
  {#each tabs as { id, label, disabled } (id)}
    <button class="clipped" data-tab={id} aria-pressed={id === current} {disabled} onclick={() => onchange(id)}>
      {label}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    padding: 2px;
    border-radius: 8px;
    background: var(--trough);
  }
  button {
    flex: 1 1 auto;
    padding: 4px 6px;
    color: var(--quiet);
  }
  [aria-pressed="true"] {
    background: var(--card);
    color: var(--ink);
    font-weight: 500;
  }
</style>
