//! `chatsift convert`.

use std::path::{self, Path};

use chatsift_core::{Destination, Format, Images, Inputs, Saver, WriteOptions};

use crate::arguments::Convert;
use crate::report::{self, Report, Status};
use crate::stdout::Stdout;

pub fn run(arguments: &Convert) -> Status {
    let Convert { reading, output, .. } = arguments;
    let output = output.as_deref().filter(|path| path.as_os_str() != "-");
    if output.is_none() && arguments.images == Some(Images::Files) {
        return report::wrong_usage("--images files needs -o, to have a place for the pictures");
    }
    let destination = match output {
        None => Destination::Stream(Box::new(Stdout)),
        Some(path) if is_folder(path) => Destination::Folder { path: path.to_owned(), replace: arguments.force },
        Some(path) => Destination::File(path.to_owned()),
    };
    let extension = output.filter(|path| !is_folder(path)).and_then(|path| path.extension()?.to_str()).unwrap_or("");
    let format = match arguments.format.or(Format::of_extension(extension)) {
        None if ["pdf", "png"].iter().any(|drawn| drawn.eq_ignore_ascii_case(extension)) => {
            return report::wrong_usage("only the window makes PDF and PNG; from a shell, write .html or .odt");
        }
        format => format.unwrap_or(Format::Json),
    };

    let inputs = reading.open();
    if output.is_some_and(|output| output.is_dir() && reads_own_output(arguments, output, &inputs)) {
        return report::wrong_usage(
            "the output folder is inside an input and would be read too; choose one outside it",
        );
    }
    let mut saver = match Saver::new(format, write_options(arguments), destination, inputs.paths()) {
        Ok(saver) => saver,
        Err(error) => return report::failure(&error),
    };

    let options = reading.read_options();
    if output.is_some() {
        // Stopping between two conversations lets temporary files clean up. Without it, no output is harmed either,
        // so a signal that is ignored, as under `nohup`, stays ignored.
        let progress = options.progress.clone();
        let _ = ctrlc::try_set_handler(move || {
            if progress.is_cancelled() { std::process::exit(Status::Interrupted as i32) } else { progress.cancel() }
        });
    }
    let mut report = Report::start(reading, &options.progress, output.is_none());
    let (account, chosen) = inputs.save(&options, &reading.choice(), &mut saver);
    report.end_progress();
    if options.progress.is_cancelled() {
        return report::interrupted();
    }
    if chosen == Ok(0) {
        return report.nothing_chosen(&account);
    }
    match chosen.and_then(|_| saver.finish()) {
        Ok(saved) => report.saved(&account, &saved),
        Err(error) => {
            report::errors(&account);
            report::failure(&error)
        }
    }
}

/// Whether an input folder holds the output folder, whose files a second run would convert again.
fn reads_own_output(arguments: &Convert, output: &Path, inputs: &Inputs) -> bool {
    let Ok(output) = output.canonicalize() else { return false };
    let mut given = arguments.reading.inputs.iter().filter_map(|input| input.canonicalize().ok());
    given.any(|input| output != input && output.starts_with(input))
        && inputs.paths().any(|path| path.starts_with(&output))
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}

fn write_options(arguments: &Convert) -> WriteOptions {
    let mut options = WriteOptions::default();
    options.details = arguments.details;
    options.images = arguments.images.unwrap_or_default();
    options.exported_at = arguments.exported_at.unwrap_or(options.exported_at);
    options
}
