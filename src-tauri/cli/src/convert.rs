//! `chatsift convert`.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};

use chatsift_core::programs::canonical;
use chatsift_core::{Destination, Format, Images, NoticeKind, WriteOptions};

use crate::arguments::Convert;
use crate::progress;
use crate::report::{Failure, Report, counted};

pub fn run(arguments: &Convert, report: &mut Report) -> Result<(), Failure> {
    let output = arguments.output.as_deref().filter(|path| path.as_os_str() != "-");
    let (format, choice) = (format(arguments, output, report)?, arguments.choosing.choice());
    if let Some(advice) = wrong_usage(arguments, output, format) {
        return Err(Failure::Usage(advice.into()));
    }
    let destination = match output {
        None => Destination::Stream(report.console.output()),
        Some(path) if is_folder(path) => Destination::Folder { path: path.to_owned(), replace: arguments.force },
        Some(path) => Destination::File(path.to_owned()),
    };
    let mut chats = arguments.reading.open(choice, &report.console)?;
    if output.is_some_and(|output| output.is_dir() && reads_own_output(arguments, output, &chats.paths())) {
        return Err(Failure::Usage(
            "the output folder is inside an input and would be read too; choose one outside it".into(),
        ));
    }
    chats.options.branches = arguments.branching.branches;
    if output.is_some() {
        report.console.stop_on_signal(&chats.options.progress);
    }
    let save = || chats.save(format, write_options(arguments), destination);
    let saved;
    (saved, report.account) = progress::shown(report, &chats.options.progress, output.is_none(), save)?;
    let saved = saved?;
    if format.is_for_others() && chats.choice.redaction.is_empty() && report.account.notices().has(NoticeKind::Redacted)
    {
        report.advice = Some("documents are written without keys and passwords; --redact none keeps them".into());
    }
    let place = match (&saved.path, saved.files) {
        (Some(path), 1) => format!(" to {}", path.display()),
        (Some(path), files) => format!(" to {} in {}", counted(files, "file"), path.display()),
        (None, _) => String::new(),
    };
    (report.conversations, report.notices, report.path) = (saved.conversations, saved.notices, saved.path);
    report.summary = format!("Converted {}{place}", report.counts_and_formats());
    Ok(())
}

fn format(arguments: &Convert, output: Option<&Path>, report: &mut Report) -> Result<Format, Failure> {
    let extension = output.filter(|path| !is_folder(path)).and_then(|path| path.extension()?.to_str()).unwrap_or("");
    if let Some(format) = arguments.format.or(Format::of_extension(extension)) {
        return Ok(format);
    }
    if extension.eq_ignore_ascii_case("png") {
        return Err(Failure::Usage("only the window makes PNG; from a shell, write .pdf or .html".into()));
    }
    if !extension.is_empty() {
        report.advice = Some(format!(
            ".{extension} is not the extension of an output, so the file is JSON; `chatsift formats` lists the outputs"
        ));
    }
    Ok(Format::Json)
}

fn wrong_usage(arguments: &Convert, output: Option<&Path>, format: Format) -> Option<&'static str> {
    let writes_each = output.is_some_and(is_folder) && !format.holds_many();
    let checks = [
        (
            output.is_none() && arguments.images == Some(Images::Files),
            "--images files needs -o, to have a place for the pictures",
        ),
        (
            output.is_none()
                && matches!(format, Format::Docx | Format::Odt | Format::Pdf | Format::Parquet)
                && io::stdout().is_terminal(),
            "this format is binary and would garble the terminal; use -o FILE",
        ),
        (
            (arguments.update || arguments.name.is_some()) && !writes_each,
            "--update and --name need -o FOLDER/, and a format with a file for each chat",
        ),
        (
            arguments.combine && !format.is_document() && !format.holds_many(),
            "--combine needs a document (md, obsidian, txt, html, docx, odt or pdf); for JSON, use -f jsonl",
        ),
    ];
    checks.into_iter().find_map(|(is_wrong, advice)| is_wrong.then_some(advice))
}

/// Whether an input folder holds the output folder, whose files a second run would convert again.
fn reads_own_output(arguments: &Convert, output: &Path, read: &HashSet<PathBuf>) -> bool {
    let Ok(output) = canonical(output) else { return false };
    let mut given = arguments.reading.inputs.iter().filter_map(|input| canonical(input).ok());
    given.any(|input| output != input && output.starts_with(input)) && read.iter().any(|path| path.starts_with(&output))
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}

fn write_options(arguments: &Convert) -> WriteOptions {
    let mut options = WriteOptions::default();
    options.details = arguments.details;
    options.images = arguments.images.unwrap_or_default();
    options.exported_at = arguments.exported_at.unwrap_or(options.exported_at);
    options.no_source = arguments.no_source;
    options.combine = arguments.combine;
    options.name.clone_from(&arguments.name);
    options.update = arguments.update;
    options.replace_stored = arguments.force;
    options
}
