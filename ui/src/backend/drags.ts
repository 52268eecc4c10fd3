// Who sees a drag depends on the system. On Linux, the shell gets files and the page gets text. On macOS the shell gets
// both. On Windows the page gets both, and passes the files on, since it never learns their paths.

export interface DraggedText {
  text: string;
  html: string;
}

export interface Drags {
  hover: (isOver: boolean) => void;
  /** The shell has the paths. */
  droppedFiles: () => void;
  droppedText: (dragged: DraggedText) => void;
}

interface WebView2 {
  postMessageWithAdditionalObjects: (message: string, objects: FileList) => void;
}

export function listenInPage(drags: Drags): void {
  const webView2 = (window as { chrome?: { webview?: WebView2 } }).chrome?.webview;
  window.addEventListener("dragover", (event) => event.preventDefault());
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    drags.hover(false);
    const { dataTransfer } = event;
    const [text = "", html = ""] = ["text/plain", "text/html"].map((type) => dataTransfer?.getData(type));
    if (webView2 && dataTransfer?.files.length) webView2.postMessageWithAdditionalObjects("files", dataTransfer.files);
    else if (text || html) drags.droppedText({ text, html });
  });
  if (!webView2) return;
  window.addEventListener("dragenter", () => drags.hover(true));
  window.addEventListener("dragleave", (event) => drags.hover(event.relatedTarget !== null));
}
