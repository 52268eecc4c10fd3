//! The desktop shell: it keeps what is open, shows native dialogs, and translates between the page and the core.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod chosen;
mod clipboard;
mod commands;
mod dialogs;
mod drops;
mod json_pane;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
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
    let builder = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(window::on_second_start))
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .setup(|app| Ok(window::create(app)?))
        .on_window_event(window::on_event)
        .invoke_handler(tauri::generate_handler![
            opening::open,
            opening::summary,
            opening::clear,
            keeping::library_state,
            keeping::kept_with,
            keeping::keep,
            keeping::sources,
            keeping::refresh_sources,
            keeping::forget_source,
            listing::list,
            listing::rows,
            listing::facets,
            listing::bookmarks,
            listing::charts,
            listing::choose_prices,
            viewing::overview,
            viewing::hits,
            viewing::secrets,
            viewing::messages,
            viewing::step,
            viewing::work,
            viewing::sub_agent,
            viewing::steps_with,
            viewing::prepare_json,
            viewing::json_lines,
            editing::act,
            editing::undoable,
            editing::show_branch,
            editing::passages,
            saving::exposure,
            saving::save,
            saving::save_block,
            saving::save_changed_file,
            saving::page,
            saving::save_pictures,
            copying::copy,
            copying::handover_size,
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
    app.manage(shell::Shell::new(app.handle().clone())?);
    app.run(on_app_event);
    Ok(())
}

fn on_app_event(app: &tauri::AppHandle, event: tauri::RunEvent) {
    match event {
        // On macOS, "Open with" sends an event. Elsewhere it gives arguments.
        #[cfg(target_os = "macos")]
        tauri::RunEvent::Opened { urls } => {
            drops::hand_over(app, urls.iter().filter_map(|url| url.to_file_path().ok()))
        }
        tauri::RunEvent::Exit => {
            if let Err(error) = app.state::<shell::Shell>().desk.close() {
                eprintln!("chatsift-desktop: {error}");
            }
        }
        _ => {}
    }
}
