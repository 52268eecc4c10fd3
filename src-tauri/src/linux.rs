//! What only GTK and WebKitGTK need.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc;

use gtk::glib;
use tauri::WebviewWindow;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};

const NO_COMPOSITOR: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// Starts something on GTK's thread, and waits for the answer that it gives then or later.
pub fn on_main_loop<T: Send + 'static>(start: impl FnOnce(Box<dyn FnOnce(T)>) + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    glib::MainContext::default().invoke(move || start(Box::new(move |answer| drop(sender.send(answer)))));
    receiver.recv().ok()
}

pub fn has_display() -> bool {
    gtk::init().is_ok()
}

/// Without a graphics card, WebKit's compositor runs on a software driver, which is slower than no compositor.
fn has_graphics_card() -> bool {
    let mut devices = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    devices.any(|device| device.file_name().to_string_lossy().starts_with("renderD"))
        || ["/dev/nvidia0", "/dev/dxg"].iter().any(|device| std::path::Path::new(device).exists())
}

/// Starts this program anew without WebKit's compositor if there is no graphics card. WebKit reads that choice from
/// the environment, which safe code can set only for a new program. Its setting for an existing view can crash the page.
pub fn choose_drawing() {
    if std::env::var_os(NO_COMPOSITOR).is_none()
        && !has_graphics_card()
        && let Ok(program) = std::env::current_exe()
    {
        // This returns only if it fails, and then the page is merely drawn more slowly.
        let _ = Command::new(program).args(std::env::args_os().skip(1)).env(NO_COMPOSITOR, "1").exec();
    }
}

/// Has the page loaded again if its process dies.
pub fn look_after(window: &WebviewWindow) -> tauri::Result<()> {
    let own = window.clone();
    window.with_webview(move |webview| {
        webview.inner().connect_web_process_terminated(move |view, _| {
            // The graphics driver is the most common cause.
            view.settings().inspect(|it| it.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never));
            crate::window::revive(&own);
        });
    })
}
