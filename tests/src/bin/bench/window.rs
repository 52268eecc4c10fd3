//! The real window, timed inside the page, from the event to the frame that shows its result.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use chatsift_core::{Branches, Input, Inputs, ReadOptions};
use chatsift_tests::window::{Desktop, Offer, Window};

use crate::exports::{self, Service};
use crate::median;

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

/// Drops a file, and returns the milliseconds to its first row and to its end.
fn open(window: &Window<'_>, file: &Path) -> Vec<f64> {
    // The overlay goes when the file is let go.
    window.script(&format!(
        "{HELPERS} window.opening = (async () => {{
            await until(() => $('.drop'));
            const start = await until(() => !$('.drop'));
            const first = await until(() => $('[data-row]'));
            return [first - start, await until(() => !$('progress')) - start];
        }})()"
    ));
    window.drop(Offer::Files(&[file]));
    times(window, "return window.opening")
}

fn resident_bytes(window: &Window<'_>) -> io::Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", window.process_id()))?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok());
    kibibytes.map(|kibibytes: f64| kibibytes * 1024.0).ok_or(io::ErrorKind::InvalidData.into())
}

/// Of all branches. A message that several of them share counts once.
fn text_bytes(file: &Path) -> f64 {
    let mut options = ReadOptions::default();
    options.branches = Branches::All;
    let (mut total, mut known) = (0, HashSet::new());
    Inputs::open([Input::Path(file.into())]).read(&options, Some, |conversation| {
        if conversation.branch.is_none_or(|branch| branch.number == 1) {
            known.clear();
        }
        for message in conversation.messages {
            let bytes = message.content.len();
            total += if known.insert(message) { bytes } else { 0 };
        }
        ControlFlow::Continue(())
    });
    total as f64
}

pub fn measure(folder: &Path) -> io::Result<()> {
    let [export, long, huge] = ["export.json", "long.json", "huge.json"].map(|name| folder.join(name));
    exports::file(&export, Service::ChatGpt, 100)?;
    exports::long_chat(&long)?;
    let desktop = Desktop::start();
    println!("| window | median | slowest |\n|---|--:|--:|");
    browse(&Window::open(&desktop, &[]), &export, &long);

    exports::file(&huge, Service::ChatGpt, 1000)?;
    let window = Window::open(&desktop, &[]);
    let before = resident_bytes(&window)?;
    let opening = open(&window, &huge);
    let (growth, text) = (resident_bytes(&window)? - before, text_bytes(&huge));
    println!(
        "\n1 GB: first rows after {:.1} s, all after {:.1} s. The Rust process grows by {:.0} MB for {:.0} MB of text, {:.2} times.",
        opening[0] / 1e3,
        opening[1] / 1e3,
        growth / 1e6,
        text / 1e6,
        growth / text
    );
    Ok(())
}

fn browse(window: &Window<'_>, export: &Path, long: &Path) {
    let mut first_rows = Vec::new();
    for round in 0..3 {
        if round > 0 {
            window.click("[data-act=clear]");
            window.shows("[data-row]", &[]);
        }
        first_rows.push(open(window, export)[0]);
    }
    report("first rows after dropping 100 MB", first_rows);

    let show = "const times = [];
        for (const button of [...document.querySelectorAll('[data-row] button')].slice(1, 11)) {
            await pause(700);
            const old = $('[data-role]');
            times.push(await timed(() => button.click(), () => !old.isConnected && $('[data-role]')));
        }
        return times";
    report("a conversation shown", times(window, show));

    let search = "const times = [];
        for (const words of ['term1', 'absent', 'term19 ', 'Café 模型', 'term4711', 'no such words', 'step_42']) {
            await pause(700);
            const [field, old] = [$('[type=search]'), $('nav [role=status]').textContent];
            const type = () => { field.value = words; field.dispatchEvent(new Event('input', { bubbles: true })); };
            times.push(await timed(type, () => $('nav [role=status]').textContent !== old));
        }
        return times";
    report("a search", times(window, search));

    window.click("[data-act=clear]");
    window.shows("[data-row]", &[]);
    open(window, long);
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
