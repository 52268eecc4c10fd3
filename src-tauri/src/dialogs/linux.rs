//! GTK's file dialogs. One that is closed but not freed goes on watching its folder, and then takes minutes over a
//! save of thousands of files. So each is owned here, and dropped as it closes.

use std::cell::Cell;
use std::path::PathBuf;

use gtk::prelude::*;
use gtk::{FileChooserAction, FileChooserNative, FileFilter, ResponseType};
use tauri::WebviewWindow;

use super::{Question, Wanted};
use crate::linux::on_main_loop;

pub(super) fn ask(window: WebviewWindow, question: Question) -> Option<Vec<PathBuf>> {
    on_main_loop(move |answer| {
        let dialog = dialog(&window, &question);
        let waiting = Cell::new(Some((dialog.clone(), answer)));
        dialog.connect_response(move |_, response| {
            let Some((dialog, answer)) = waiting.take() else { return };
            let paths = if response == ResponseType::Accept { dialog.filenames() } else { Vec::new() };
            dialog.destroy();
            drop(dialog);
            answer(paths);
        });
        dialog.show();
    })
}

fn dialog(window: &WebviewWindow, Question { title, folder, wanted }: &Question) -> FileChooserNative {
    let action = match wanted {
        Wanted::Files => FileChooserAction::Open,
        Wanted::Folder => FileChooserAction::SelectFolder,
        Wanted::NewFile { .. } => FileChooserAction::Save,
    };
    let dialog = FileChooserNative::new(Some(title), window.gtk_window().ok().as_ref(), action, None, None);
    dialog.set_modal(true);
    dialog.set_select_multiple(matches!(wanted, Wanted::Files));
    if let Some(folder) = folder {
        dialog.set_current_folder(folder);
    }
    if let Wanted::NewFile { name, extension } = wanted {
        if !extension.is_empty() {
            let filter = FileFilter::new();
            filter.set_name(Some(extension));
            filter.add_pattern(&format!("*.{extension}"));
            dialog.add_filter(filter);
        }
        dialog.set_current_name(name);
        dialog.set_do_overwrite_confirmation(true);
    }
    dialog
}
