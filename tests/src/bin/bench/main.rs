//! `./dev bench`: speed and memory, on exports that it generates. It prints Markdown tables and judges nothing.

#[cfg(feature = "window")]
mod branches;
mod command_line;
mod exports;
mod formats;
mod inputs;
mod library;
mod python;
mod timing;
#[cfg(feature = "window")]
mod window;

/// Gets an empty folder.
type Part = fn(&std::path::Path) -> std::io::Result<()>;

const PARTS: &[(&str, Part)] = &[
    ("convert", command_line::convert),
    ("inputs", formats::inputs),
    ("outputs", formats::outputs),
    ("small", formats::small_files),
    ("scale", command_line::scale),
    ("library", library::measure),
    ("python", python::measure),
    #[cfg(feature = "window")]
    ("window", window::measure),
];

fn main() -> std::io::Result<()> {
    let asked: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = asked.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(std::io::Error::other(format!("{unknown} is none of {}", names.join(", "))));
    }
    for (_, measure) in PARTS.iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|part| part == name)) {
        measure(tempfile::tempdir()?.path())?;
        println!();
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
