//! What only GTK and WebKitGTK need.

use std::sync::mpsc;

use gtk::glib;
use tauri::WebviewWindow;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};

/// Starts something on GTK's thread, and waits for the answer that it gives then or later.
pub fn on_main_loop<T: Send + 'static>(start: impl FnOnce(Box<dyn FnOnce(T)>) + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    glib::MainContext::default().invoke(move || start(Box::new(move |answer| drop(sender.send(answer)))));
    receiver.recv().ok()
}

pub fn has_display() -> bool {
    gtk::init().is_ok()
}

/// Without one, WebKit's compositor runs on a software driver, which is slower than no compositor.
fn has_graphics_card() -> bool {
    let mut devices = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    devices.any(|device| device.file_name().to_string_lossy().starts_with("renderD"))
        || ["/dev/nvidia0", "/dev/dxg"].iter().any(|device| std::path::Path::new(device).exists())
}

/// Chooses how the page is drawn, and has it loaded again if its process dies.
pub fn look_after(window: &WebviewWindow) -> tauri::Result<()> {
    let own = window.clone();
    window.with_webview(move |webview| {
        let without_compositor = |view: &webkit2gtk::WebView| {
            view.settings().inspect(|it| it.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never));
        };
        let view = webview.inner();
        if !has_graphics_card() {
            without_compositor(&view);
        }
        view.connect_web_process_terminated(move |view, _| {
            // The graphics driver is the most common cause.
            without_compositor(view);
            crate::window::revive(&own);
        });
    })
}
