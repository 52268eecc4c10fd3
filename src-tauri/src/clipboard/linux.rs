//! GTK's clipboard, which works under X11 and under every Wayland compositor, since it belongs to the window.

use chatsift_core::programs::Failure;
use gtk::{SelectionData, TargetEntry, TargetFlags, gdk, glib};

use super::{Copied, Pasted};
use crate::linux::on_main_loop;

const HTML: &str = "text/html";
/// Where Chromium and Firefox tell which page was copied.
const SOURCE_ADDRESS: [&str; 2] = ["chromium/x-source-url", "text/x-moz-url-priv"];
const TEXT: [&str; 3] = ["UTF8_STRING", "text/plain;charset=utf-8", "STRING"];

#[derive(Default)]
pub struct Clipboard(());

fn clipboard() -> gtk::Clipboard {
    gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD)
}

impl Clipboard {
    pub fn read(&self) -> Result<Pasted, Failure> {
        let read = || {
            let clipboard = clipboard();
            // Some programs answer a request for any type with their text, so only the types that are offered are asked
            // for.
            let offered = clipboard.wait_for_targets().unwrap_or_default();
            let offers = |target: &str| offered.contains(&gdk::Atom::intern(target));
            let uris = if offers("text/uri-list") { clipboard.wait_for_uris() } else { Vec::new() };
            let files: Vec<_> = uris.iter().filter_map(|uri| Some(glib::filename_from_uri(uri).ok()?.0)).collect();
            if !files.is_empty() {
                return Pasted::Files(files);
            }
            let contents = |target: &str| {
                let data = offers(target).then(|| clipboard.wait_for_contents(&gdk::Atom::intern(target)))??;
                Some(decoded(&data.data()))
            };
            let html = contents(HTML).map(|html| match SOURCE_ADDRESS.into_iter().find_map(contents) {
                Some(url) => with_address(&html, &url),
                None => html,
            });
            let text = clipboard.wait_for_text().map(String::from).unwrap_or_default();
            Pasted::Text { text, html: html.unwrap_or_default() }
        };
        on_main_loop(move |answer| answer(read())).ok_or_else(|| Failure::system("the clipboard did not answer"))
    }

    pub fn write(&self, Copied { text, html, picture }: Copied) -> Result<(), Failure> {
        let picture = picture.map(|file| (format!("image/{}", file.extension), file.bytes));
        let rich: Vec<_> = picture.into_iter().chain(html.map(|html| (HTML.to_owned(), html.into_bytes()))).collect();
        let write = move || {
            let names = rich.iter().map(|(name, _)| name.as_str()).chain(TEXT);
            let targets: Vec<_> =
                names.zip(0..).map(|(name, at)| TargetEntry::new(name, TargetFlags::empty(), at)).collect();
            let supply = move |_: &gtk::Clipboard, data: &SelectionData, at: u32| match rich.get(at as usize) {
                Some((_, bytes)) => data.set(&data.target(), 8, bytes),
                None => drop(data.set_text(&text)),
            };
            clipboard().set_with_data(&targets, supply)
        };
        let is_written = on_main_loop(move |answer| answer(write())) == Some(true);
        if is_written { Ok(()) } else { Err(Failure::system("the clipboard did not answer")) }
    }
}

/// Puts the header of Windows' clipboard on top, in which the core looks for a copied page's address.
fn with_address(html: &str, url: &str) -> String {
    format!("Version:1.0\nStartHTML:-1\nSourceURL:{}\n{html}", url.lines().next().unwrap_or(""))
}

/// Firefox gives UTF-16. Its address has no byte order mark, and is known by a zero as the second byte.
fn decoded(bytes: &[u8]) -> String {
    let wide = |bytes: &[u8]| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest),
        [_, 0, ..] => wide(bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}
