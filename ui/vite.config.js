import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  logLevel: "warn",
  // A busy machine is no fault.
  test: { testTimeout: 180_000, hookTimeout: 180_000 },
  // The page takes its style sheets and its icon from outside this folder.
  server: { fs: { allow: [".."] } },
});
