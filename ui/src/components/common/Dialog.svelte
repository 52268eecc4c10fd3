<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    isWide?: boolean;
    onclose: () => void;
    /** Gets the function that closes the dialog and gives the focus back. */
    children: Snippet<[() => void]>;
  }

  const { title, isWide = false, onclose, children }: Props = $props();
  const id = $props.id();
  let dialog: HTMLDialogElement;
</script>

<dialog bind:this={dialog} class={{ isWide }} aria-labelledby={id} {onclose} {@attach (element) => element.showModal()}>
  <h2 {id}>{title}</h2>
  {@render children(() => dialog.close())}
</dialog>

<style>
  dialog {
    width: min(560px, 90vw);
    padding: 20px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--card);
    color: inherit;
  }
  .isWide {
    width: 100vw;
  }
  dialog::backdrop {
    background: #0006;
  }
  h2 {
    margin-bottom: 12px;
    font-size: 16px;
  }
</style>
