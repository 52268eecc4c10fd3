//! Quit, from the menu, the Dock or a logout, asks the application's delegate and closes no window. Tauri's delegate
//! always agrees, so it is given a method that first asks about unsaved work.

#![expect(unsafe_code, reason = "Tauri does not pass on `applicationShouldTerminate:`")]

use std::sync::OnceLock;

use objc2::runtime::{AnyObject, Imp, Sel};
use objc2::{MainThreadMarker, ffi, sel};
use objc2_app_kit::{NSApplication, NSApplicationTerminateReply};
use tauri::AppHandle;

use crate::window;

static APP: OnceLock<AppHandle> = OnceLock::new();

type ShouldTerminate = extern "C-unwind" fn(*mut AnyObject, Sel, *mut AnyObject) -> NSApplicationTerminateReply;

/// It must be called on the main thread, once the application has started.
pub fn ask_before_quitting(app: &AppHandle) {
    let application = MainThreadMarker::new().map(NSApplication::sharedApplication);
    let Some(delegate) = application.and_then(|application| application.delegate()) else { return };
    APP.get_or_init(|| app.clone());
    let class = std::ptr::from_ref(AsRef::<AnyObject>::as_ref(&*delegate).class()).cast_mut();
    // SAFETY: The class is registered, and the function has the types that AppKit calls it with and the string names.
    unsafe {
        let method = std::mem::transmute::<ShouldTerminate, Imp>(should_terminate);
        ffi::class_addMethod(class, sel!(applicationShouldTerminate:), method, c"Q@:@".as_ptr());
    }
}

extern "C-unwind" fn should_terminate(_: *mut AnyObject, _: Sel, _: *mut AnyObject) -> NSApplicationTerminateReply {
    if APP.get().is_some_and(window::ask_about_unsaved_work) {
        NSApplicationTerminateReply::TerminateCancel
    } else {
        NSApplicationTerminateReply::TerminateNow
    }
}
