//! Tauri's drop handler refuses text, so it is switched off and the page takes every drop. The page posts dropped files
//! to WebView2, which tells their paths only to us.

#![expect(unsafe_code, reason = "WebView2 is a COM library, and Tauri does not wrap this part of it")]

use std::path::PathBuf;

use tauri::{Manager, WebviewWindow};
use webview2_com::Microsoft::Web::WebView2::Win32::{
    ICoreWebView2File, ICoreWebView2WebMessageReceivedEventArgs, ICoreWebView2WebMessageReceivedEventArgs2,
};
use webview2_com::{WebMessageReceivedEventHandler, take_pwstr};
use windows_core::{Interface, PWSTR};

pub fn take_posted_files(window: &WebviewWindow) -> tauri::Result<()> {
    let app = window.app_handle().clone();
    window.with_webview(move |webview| {
        let handler = WebMessageReceivedEventHandler::create(Box::new(move |_, message| {
            // Tauri's own messages come this way too, without files.
            if let Some(paths) = message.and_then(|message| paths(&message).ok()).filter(|paths| !paths.is_empty()) {
                super::hand_over(&app, paths);
            }
            Ok(())
        }));
        // SAFETY: This runs on the webview's own thread, and the token is written only during the call.
        let added = unsafe {
            webview.controller().CoreWebView2().and_then(|core| core.add_WebMessageReceived(&handler, &mut 0))
        };
        if let Err(error) = added {
            eprintln!("chatsift-desktop: dropped files cannot be opened: {error}");
        }
    })
}

fn paths(message: &ICoreWebView2WebMessageReceivedEventArgs) -> windows_core::Result<Vec<PathBuf>> {
    let (mut paths, mut count) = (Vec::new(), 0);
    // SAFETY: Each pointer is to a local that outlives its call, and `take_pwstr` frees the string that `Path` made.
    unsafe {
        let files = message.cast::<ICoreWebView2WebMessageReceivedEventArgs2>()?.AdditionalObjects()?;
        files.Count(&mut count)?;
        for index in 0..count {
            let mut path = PWSTR::null();
            files.GetValueAtIndex(index)?.cast::<ICoreWebView2File>()?.Path(&mut path)?;
            paths.push(take_pwstr(path).into());
        }
    }
    Ok(paths)
}
