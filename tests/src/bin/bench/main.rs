//! `./dev bench`: speed and memory, on exports that it generates. It prints Markdown tables and judges nothing.

mod branches;
mod command_line;
mod exports;
mod library;
mod timing;
mod window;

/// Gets an empty folder.
type Part = fn(&std::path::Path) -> std::io::Result<()>;

fn main() -> std::io::Result<()> {
    let asked: Vec<String> = std::env::args().skip(1).collect();
    let parts: [(&str, Part); 4] = [
        ("convert", command_line::convert),
        ("scale", command_line::scale),
        ("library", library::measure),
        ("window", window::measure),
    ];
    if let Some(unknown) = asked.iter().find(|name| parts.iter().all(|(known, _)| known != name)) {
        return Err(std::io::Error::other(format!("{unknown} is not convert, scale, library or window")));
    }
    for (_, measure) in parts.into_iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|part| part == name))
    {
        measure(tempfile::tempdir()?.path())?;
        println!();
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
