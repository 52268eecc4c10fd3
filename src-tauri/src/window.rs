//! The window itself: its making, its page's death, and closing it.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use tauri::{
    App, AppHandle, DragDropEvent, Emitter, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent,
};

use crate::drops;
use crate::shell::Shell;

pub const LABEL: &str = "main";
/// A page that dies more often than this is left dead, since loading it again does not help.
#[cfg(not(windows))]
const MOST_REVIVALS: usize = 10;

pub fn create(app: &App) -> tauri::Result<()> {
    let builder = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Chatsift")
        .inner_size(1320.0, 840.0)
        .min_inner_size(800.0, 600.0)
        .prevent_overflow()
        .general_autofill_enabled(false)
        .browser_accelerator_keys(false)
        .on_navigation(is_own_page);
    let window = if cfg!(windows) { builder.disable_drag_drop_handler() } else { builder }.build()?;
    #[cfg(windows)]
    drops::windows::take_posted_files(&window)?;
    #[cfg(target_os = "linux")]
    crate::linux::look_after(&window)?;
    #[cfg(target_os = "macos")]
    crate::macos::ask_before_quitting(window.app_handle());
    Ok(())
}

/// A second start hands its files to the window that is open, and ends.
pub fn on_second_start(app: &AppHandle, arguments: Vec<String>, folder: String) {
    if let Some(window) = app.get_webview_window(LABEL) {
        drops::hand_over(app, arguments.iter().skip(1).map(|path| Path::new(&folder).join(path)));
        // The window manager may refuse, and the files are open all the same.
        let _ = window.unminimize().and_then(|()| window.set_focus());
    }
}

fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost") || url.as_str() == "about:blank"
}

/// Loads the page again after its process died. The shell still has the chats, and a note of where the user was.
#[cfg(not(windows))]
pub fn revive(window: &tauri::WebviewWindow) {
    let shell = window.state::<Shell>();
    let deaths = shell.page_deaths.fetch_add(1, Relaxed) + 1;
    if deaths > MOST_REVIVALS / 2 {
        // The chat that was shown may be the cause.
        *shell.page_state.lock() = None;
    }
    // A page that died before it had loaded has no address to reload.
    if deaths <= MOST_REVIVALS
        && let Ok(page) = Url::parse("tauri://localhost")
    {
        let _ = window.navigate(page);
    }
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => drops::on_drop(window.app_handle(), paths),
        WindowEvent::CloseRequested { api, .. }
            if window.label() == LABEL && ask_about_unsaved_work(window.app_handle()) =>
        {
            api.prevent_close()
        }
        _ => {}
    }
}

/// Has the page ask, if quitting would lose anything. True if it does so, and will then quit by itself.
pub fn ask_about_unsaved_work(app: &AppHandle) -> bool {
    let shell = app.state::<Shell>();
    let is_busy = shell.progress.lock().is_some();
    let would_lose =
        is_busy || shell.desk.summary(false).is_ok_and(|it| it.has_unsaved_corrections || it.has_unsaved_pastes);
    // A page that did not answer the last time hangs or is dead, and must not keep the window open.
    would_lose && !shell.awaits_page.swap(true, Relaxed) && app.emit("closing", ()).is_ok()
}
