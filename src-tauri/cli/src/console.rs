//! Where a command's data goes and what stops it: this process's own streams and signals, or a program that hosts it.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use chatsift_core::{Input, Progress};

use crate::report::{Failure, Status};
use crate::stdout;

/// What another program provides to run a command inside itself.
#[derive(Clone)]
pub struct Host {
    /// What the input `-` stands for.
    pub input: Arc<[u8]>,
    /// Gets what would go to standard output.
    pub output: SyncSender<Vec<u8>>,
    /// Stops the command.
    pub progress: Progress,
}

impl Write for Host {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub enum Console {
    #[default]
    Process,
    Hosted(Host),
}

impl Console {
    pub fn input(&self) -> Input {
        match self {
            Self::Process => Input::Stdin,
            Self::Hosted(host) => Input::Bytes { name: "the text".into(), bytes: host.input.clone() },
        }
    }

    /// For a chat's own text.
    pub fn output(&self) -> Box<dyn Write + Send> {
        match self {
            Self::Process => stdout::for_chats(),
            Self::Hosted(host) => Box::new(host.clone()),
        }
    }

    pub fn print(&self, text: &str) -> Result<(), Failure> {
        match self {
            Self::Process => stdout::print(text.as_bytes()),
            Self::Hosted(host) => Ok(host.clone().write_all(text.as_bytes())?),
        }
    }

    pub fn progress(&self) -> Progress {
        match self {
            Self::Process => Progress::default(),
            Self::Hosted(host) => host.progress.clone(),
        }
    }

    /// The first signal stops the work between two conversations, so that temporary files are removed, and the second
    /// ends the program at once. A signal that is ignored, as under `nohup`, stays ignored.
    pub fn stop_on_signal(&self, progress: &Progress) {
        if let Self::Process = self {
            let progress = progress.clone();
            let _ = ctrlc::try_set_handler(move || {
                if progress.is_cancelled() { std::process::exit(Status::Interrupted as i32) } else { progress.cancel() }
            });
        }
    }
}
