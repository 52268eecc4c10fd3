<script lang="ts">
  interface Props {
    name: string;
    label: string;
    checked: boolean;
    type?: "checkbox" | "radio";
    value?: string;
    onchange: (checked: boolean) => unknown;
  }

  const { label, type = "checkbox", onchange, ...input }: Props = $props();
</script>

<label><input {type} {...input} onchange={(event) => onchange(event.currentTarget.checked)} />{label}</label>

<style>
  label {
    display: flex;
    gap: 8px;
    align-items: center;
  }
</style>
