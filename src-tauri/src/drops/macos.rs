//! Tauri keeps every drop from the page, and reports only paths. The text is still on the system's drag pasteboard.

use objc2_app_kit::NSPasteboard;
use objc2_foundation::NSString;
use serde::Serialize;

/// The value of `NSPasteboardNameDrag`.
const DRAG_PASTEBOARD: &str = "Apple CFPasteboard drag";

#[derive(Clone, Serialize)]
pub struct DraggedText {
    text: String,
    html: String,
}

pub fn dragged_text() -> DraggedText {
    let pasteboard = NSPasteboard::pasteboardWithName(&NSString::from_str(DRAG_PASTEBOARD));
    let read = |kind| pasteboard.stringForType(&NSString::from_str(kind)).map(|text| text.to_string());
    DraggedText {
        text: read("public.utf8-plain-text").unwrap_or_default(),
        html: read("public.html").unwrap_or_default(),
    }
}
