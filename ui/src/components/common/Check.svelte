<script lang="ts">
  interface Props {
    name: string;
    label: string;
    checked: boolean;
    onchange: (checked: boolean) => unknown;
  }

  const { label, onchange, ...input }: Props = $props();
</script>

<label><input type="checkbox" {...input} onchange={(event) => onchange(event.currentTarget.checked)} />{label}</label>

<style>
  label {
    display: flex;
    gap: 8px;
    align-items: center;
  }
</style>
