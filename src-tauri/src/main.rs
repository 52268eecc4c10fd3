//! The desktop shell: it keeps what is open, shows native dialogs, and translates between the page and the core.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod clipboard;
mod commands;
mod dialogs;
mod drops;
mod json_pane;
mod library;
#[cfg(target_os = "linux")]
mod linux;
mod settings;
mod shell;
mod window;
mod wire;

use std::process::ExitCode;

use commands::{copying, editing, keeping, listing, opening, saving, system, viewing};
use tauri::Manager;

/// The system's allocator keeps what each thread has freed for that thread, so opening and clearing would add up.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("chatsift-desktop: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    #[cfg(target_os = "linux")]
    linux::choose_drawing();
    #[cfg(target_os = "linux")]
    if !linux::has_display() {
        return Err("there is no display to open a window on; in a terminal, use `chatsift convert`".into());
    }
    rayon::ThreadPoolBuilder::new().stack_size(shell::STACK_BYTES).build_global()?;
    let builder = tauri::Builder::default()
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .setup(|app| Ok(window::create(app)?))
        .on_window_event(window::on_event)
        .invoke_handler(tauri::generate_handler![
            opening::open,
            opening::summary,
            opening::clear,
            keeping::load_library,
            keeping::keep,
            keeping::remove,
            keeping::sources,
            keeping::refresh_sources,
            keeping::forget_source,
            listing::list,
            listing::rows,
            listing::facets,
            viewing::overview,
            viewing::hits,
            viewing::secrets,
            viewing::messages,
            viewing::step,
            viewing::steps_with,
            viewing::prepare_json,
            viewing::json_lines,
            editing::edit,
            editing::passages,
            saving::count_with_secrets,
            saving::save,
            saving::save_block,
            saving::page,
            saving::save_pictures,
            copying::copy,
            copying::copy_block,
            copying::copy_text,
            system::start,
            system::store_settings,
            system::remember,
            system::progress,
            system::cancel,
            system::open_link,
            system::show_saved,
            system::acknowledge_closing,
            system::quit,
        ]);
    #[cfg(target_os = "macos")]
    let builder = builder.on_web_content_process_terminate(|webview| {
        webview.get_webview_window(window::LABEL).iter().for_each(window::revive);
    });
    let app = builder.build(tauri::generate_context!())?;
    // On macOS, the files of "Open with" can come before the window is made.
    app.manage(shell::Shell::new(app.handle().clone()));
    app.run(on_app_event);
    Ok(())
}

/// On macOS, "Open with" sends an event. Elsewhere it gives arguments.
fn on_app_event(_app: &tauri::AppHandle, _event: tauri::RunEvent) {
    #[cfg(target_os = "macos")]
    if let tauri::RunEvent::Opened { urls } = _event {
        drops::hand_over(_app, urls.iter().filter_map(|url| url.to_file_path().ok()));
    }
}
