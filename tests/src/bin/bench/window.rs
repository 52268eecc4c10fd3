//! The real window with its default settings, timed inside the page, from the event to the frame that shows its result.

use std::fs;
use std::io;
use std::path::Path;

use chatsift_tests::window::{Desktop, Offer, Window};

use crate::exports::{self, Service};
use crate::{branches, median};

const LIBRARY_CHATS: usize = 4000;
const ROUNDS_OF_CLEARING: usize = 12;

const HELPERS: &str = "
    const $ = (selector) => document.querySelector(selector);
    const frame = () => new Promise(requestAnimationFrame);
    const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
    const until = async (done) => { while (!done()) await frame(); return performance.now(); };
    const timed = async (act, done) => { const start = performance.now(); act(); return await until(done) - start; };";

fn times(window: &Window<'_>, script: &str) -> Vec<f64> {
    serde_json::from_value(window.script(&format!("{HELPERS}{script}"))).expect("milliseconds")
}

fn report(name: &str, times: Vec<f64>) {
    let slowest = times.iter().copied().fold(0.0, f64::max);
    println!("| {name} | {:.0} ms | {slowest:.0} ms |", median(times));
}

/// Drops a file, and returns the milliseconds to its first row once all of it is read.
fn open(window: &Window<'_>, file: &Path) -> f64 {
    // The overlay goes when the file is let go.
    window.script(&format!(
        "{HELPERS} window.opening = (async () => {{
            await until(() => $('.drop'));
            const start = await until(() => !$('.drop'));
            const first = await until(() => $('[data-row]'));
            await until(() => $('#app:not([data-busy]) #json code'));
            return [first - start];
        }})()"
    ));
    window.drop(Offer::Files(&[file]));
    times(window, "return window.opening")[0]
}

fn clear(window: &Window<'_>) {
    window.click("[data-act=clear]");
    window.shows("[data-row]", &[]);
}

/// A line of the Rust process's status: `VmRSS` is its size now, and `VmHWM` its highest.
fn megabytes(window: &Window<'_>, name: &str) -> io::Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", window.process_id()))?;
    let value = |line: &str| line.strip_prefix(name)?.trim_matches([':', ' ', '\t', 'k', 'B']).parse::<f64>().ok();
    status.lines().find_map(value).map(|kibibytes| kibibytes * 1024.0 / 1e6).ok_or(io::ErrorKind::InvalidData.into())
}

pub fn measure(folder: &Path) -> io::Result<()> {
    let [export, long] = ["export.json", "long.json"].map(|name| folder.join(name));
    exports::file(&export, Service::ChatGpt, 100)?;
    exports::long_chat(&long)?;
    let desktop = Desktop::start();

    println!("| window | median | slowest |\n|---|--:|--:|");
    let window = Window::open(&desktop, &[]);
    open(&window, &long);
    scroll(&window);
    let first_rows = (0..ROUNDS_OF_CLEARING).map(|_| {
        clear(&window);
        Ok((open(&window, &export), megabytes(&window, "VmRSS")?))
    });
    let (first_rows, sizes): (Vec<_>, Vec<_>) = first_rows.collect::<io::Result<_>>()?;
    report("first rows after dropping 100 MB", first_rows);
    drop(window);
    browse_library(folder)?;

    println!("\n| the Rust process | memory |\n|---|--:|");
    println!("| with 100 MB open | {:.0} MB |", sizes[0]);
    println!("| after opening and clearing it {ROUNDS_OF_CLEARING} times | {:.0} MB |", sizes[ROUNDS_OF_CLEARING - 1]);
    let chats =
        [("1,200 edits of an artifact", branches::edited_artifact()), ("500 retries", branches::retried_answers())];
    for (name, chat) in chats {
        fs::write(&export, &chat)?;
        let window = Window::open(&desktop, &[]);
        open(&window, &export);
        let (size, peak) = (chat.len() as f64 / 1e6, megabytes(&window, "VmHWM")?);
        println!("| at most, for a chat of {size:.1} MB with {name} | {peak:.0} MB |");
    }
    Ok(())
}

fn scroll(window: &Window<'_>) {
    let scroll = "await until(() => $('.keyword'));
        await pause(1000);
        const times = [];
        for (let last = await frame(); times.length < 600; ) {
            $('#messages').scrollTop += 60;
            const now = await frame();
            times.push(now - last);
            last = now;
        }
        return times";
    report("a frame while 5,000 messages scroll", times(window, scroll));
}

fn browse_library(folder: &Path) -> io::Result<()> {
    let (desktop, export) = (Desktop::start(), folder.join("library.json"));
    exports::chats(&export, LIBRARY_CHATS)?;
    desktop.command(chatsift_tests::built("chatsift")).arg("add").arg(&export).output()?;

    // The page's clock starts as it begins to load. The driver may come only after the rows, so this is an upper bound.
    let start = |_| times(&Window::open(&desktop, &[]), "return [await until(() => $('[data-row]'))]")[0];
    report("the library's first rows, from the page's start", (0..3).map(start).collect());

    let window = Window::open(&desktop, &[]);
    window.shows("[data-tab=kept]", &["Library 4,000"]);
    window.mentions("[data-tally]", "up to date");
    let show = "const times = [];
        for (const button of [...document.querySelectorAll('[data-row] button')].slice(1, 11)) {
            await pause(700);
            const old = $('[data-role]');
            times.push(await timed(() => button.click(), () => !old.isConnected && $('[data-role]')));
        }
        return times";
    report("a chat of the library shown", times(&window, show));

    let search = "const times = [];
        for (const words of ['term1', 'absent', 'term19 ', 'Café 模型', 'term4711', 'trem4711 ', 'no such words', 'step_42']) {
            await pause(700);
            const field = $('[type=search]');
            const type = () => { field.value = words; field.dispatchEvent(new Event('input', { bubbles: true })); };
            times.push(await timed(type, () => $('nav').dataset.listed === words && ($('[data-row] mark') || $('.empty'))));
        }
        return times";
    report("a search of 4,000 chats, with snippets", times(&window, search));
    Ok(())
}
