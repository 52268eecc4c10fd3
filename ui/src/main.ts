import { mount } from "svelte";
import "../../src-tauri/core/src/document/segments.css";
import "../../src-tauri/core/src/writers/page.css";
import "./app.css";
import { watchLibrary } from "./actions/keeping";
import App from "./components/App.svelte";
import { listenToUser } from "./input";
import { begin, prepare } from "./state/session";
import { status } from "./state/status.svelte";

// Every action that fails ends here, so none has to report for itself.
window.addEventListener("unhandledrejection", (event) => status.fail(event.reason));

const [earlier] = await Promise.all([prepare(), listenToUser()]);
mount(App, { target: document.body });
void watchLibrary();
await begin(earlier);
