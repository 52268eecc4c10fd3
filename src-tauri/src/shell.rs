//! The state that commands share.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use chatsift_core::programs::{Desk, Failure};
use chatsift_core::{Error, ErrorKind, Library, Progress};
use parking_lot::Mutex;
use tauri::{AppHandle, Manager};

use crate::clipboard::Clipboard;
use crate::json_pane::JsonPane;
use crate::settings::Store;

/// A large stack, since rendering a formula recurses.
const STACK_BYTES: usize = 64 << 20;

pub struct Shell {
    pub app: AppHandle,
    pub desk: Desk,
    pub settings: Mutex<Store>,
    pub clipboard: Clipboard,
    /// Dropped on the window or given at start, and not yet read. The page never names a path.
    pub waiting_paths: Mutex<Vec<PathBuf>>,
    /// The JSON pane's text, which the page fetches in pieces.
    pub json: Mutex<JsonPane>,
    pub last_saved: Mutex<Option<PathBuf>>,
    /// The progress of the read or save that is running.
    pub progress: Mutex<Option<Progress>>,
    /// The page's own note of where the user was, for when it must be loaded again.
    pub page_state: Mutex<Option<String>>,
    #[cfg_attr(windows, expect(dead_code, reason = "WebView2 offers to load a dead page again by itself"))]
    pub page_deaths: AtomicUsize,
    /// Whether the page was told of a wish to close, and has not answered.
    pub awaits_page: AtomicBool,
}

impl Shell {
    pub fn new(app: AppHandle) -> Result<Self, Error> {
        Ok(Self {
            desk: Desk::new(Library::default_path().map(Library::open))?,
            settings: Mutex::new(Store::load(app.path().app_config_dir().ok())),
            clipboard: Clipboard::default(),
            waiting_paths: Mutex::new(std::env::args_os().skip(1).map(PathBuf::from).collect()),
            json: Mutex::default(),
            last_saved: Mutex::default(),
            progress: Mutex::default(),
            page_state: Mutex::default(),
            page_deaths: AtomicUsize::default(),
            awaits_page: AtomicBool::default(),
            app,
        })
    }

    /// Whether sub-agents are listed as chats of their own.
    pub fn lists_sub_agents(&self) -> bool {
        self.settings.lock().settings().sub_agents
    }

    /// Runs long work that the page can watch and cancel.
    pub fn watched<T>(&self, work: impl FnOnce(&Progress) -> T) -> T {
        let progress = Progress::default();
        *self.progress.lock() = Some(progress.clone());
        let done = work(&progress);
        *self.progress.lock() = None;
        done
    }
}

/// Runs a command off the window's thread. A panic costs that command.
pub async fn in_background<T: Send + 'static>(
    app: AppHandle,
    work: impl FnOnce(&Shell) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let run =
        move || thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&app.state())).ok()?.join().ok();
    let done = tauri::async_runtime::spawn_blocking(run).await.ok().flatten();
    done.unwrap_or_else(|| Err(Error::from(ErrorKind::Internal).into()))
}
