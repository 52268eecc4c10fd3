//! The desktop shell: it keeps what is open, shows native dialogs, and translates between the page and the core.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod clipboard;
mod commands;
mod dialogs;
mod library;
mod settings;
mod shell;
mod window;
mod wire;

use commands::{editing, opening, saving, system, viewing};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().stack_size(shell::STACK_BYTES).build_global()?;
    tauri::Builder::default()
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .setup(|app| Ok(window::create(app)?))
        .on_window_event(window::on_event)
        .invoke_handler(tauri::generate_handler![
            opening::open,
            opening::summary,
            opening::clear,
            viewing::list,
            viewing::rows,
            viewing::overview,
            viewing::messages,
            viewing::message_source,
            viewing::prepare_json,
            viewing::json_lines,
            editing::edit,
            saving::save,
            saving::save_segment,
            saving::page,
            saving::save_pictures,
            saving::copy_json,
            saving::copy_message,
            system::start,
            system::store_settings,
            system::progress,
            system::cancel,
            system::open_link,
            system::show_saved,
            system::quit,
        ])
        .run(tauri::generate_context!())?;
    Ok(())
}
