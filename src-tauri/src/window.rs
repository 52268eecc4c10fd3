//! The window itself: its making, drops on it, and closing it.

use tauri::{App, DragDropEvent, Emitter, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};

use crate::shell::Shell;

pub const LABEL: &str = "main";

pub fn create(app: &App) -> tauri::Result<()> {
    app.manage(Shell::new(app.handle().clone()));
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Chatsift")
        .inner_size(1320.0, 840.0)
        .min_inner_size(800.0, 600.0)
        .prevent_overflow()
        .on_navigation(is_own_page)
        .build()
        .map(drop)
}

fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost") || url.as_str() == "about:blank"
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let shell = window.state::<Shell>();
    match event {
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            // A link dragged from a browser arrives as a path too.
            shell.waiting_paths.lock().extend(paths.iter().filter(|path| path.is_absolute()).cloned());
            // With no page to tell, there is nothing to do.
            let _ = window.emit("dropped", ());
        }
        WindowEvent::CloseRequested { api, .. } => {
            let is_busy = shell.progress.lock().is_some();
            if (is_busy || shell.library.read().has_unsaved_corrections()) && window.emit("closing", ()).is_ok() {
                api.prevent_close();
            }
        }
        _ => {}
    }
}
