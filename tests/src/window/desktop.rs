//! A private X server with a window manager, a session bus and a home folder.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

/// Generous, since a busy machine is no fault.
const PATIENCE: Duration = Duration::from_secs(90);
const TIME_TO_END: Duration = Duration::from_secs(5);

#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// A process that ends, with all that it started, when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let child = command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        Self(child.unwrap_or_else(|error| panic!("{:?} does not start: {error}", command.get_program())))
    }

    pub fn first_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.0.stdout.as_mut().expect("a pipe")).read_line(&mut line).expect("a line");
        line.trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The group may have ended by itself.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
        // Weston can hang as it ends.
        let start = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) {
            if start.elapsed() > TIME_TO_END {
                let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

pub struct Desktop {
    /// In the order in which they must end.
    services: Vec<Process>,
    variables: Vec<(&'static str, String)>,
    home: TempDir,
}

impl Desktop {
    pub fn start() -> Self {
        let home = tempfile::tempdir().expect("a temporary folder");
        let inside = |name: &str| home.path().join(name).display().to_string();
        let variables = vec![
            ("HOME", inside("")),
            ("XDG_CONFIG_HOME", inside(".config")),
            ("XDG_DATA_HOME", inside(".data")),
            ("XDG_CACHE_HOME", inside(".cache")),
            ("GDK_BACKEND", "x11".into()),
            ("XDG_RUNTIME_DIR", inside("")),
            ("NO_AT_BRIDGE", "1".into()),
            ("LC_ALL", "C.UTF-8".into()),
        ];
        let mut desktop = Self { services: Vec::new(), variables, home };

        let screen = ["-displayfd", "1", "-screen", "0", "1440x920x24", "-nolisten", "tcp", "-noreset"];
        let display = desktop.serve("Xvfb", &screen).first_line();
        desktop.set("DISPLAY", &format!(":{display}"));
        let bus = desktop.serve("dbus-daemon", &["--session", "--nofork", "--print-address"]).first_line();
        desktop.set("DBUS_SESSION_BUS_ADDRESS", &bus);
        desktop.serve("openbox", &[]);
        // A window that opens while openbox starts can stay unmapped, so this waits until it has acted on a request.
        wait_for("the window manager", || {
            desktop.xdotool(&["set_num_desktops", "1"]);
            (desktop.xdotool(&["get_num_desktops"]) == "1").then_some(())
        });
        desktop
    }

    /// Starts Weston in a window of the X server. Windows that open from now on do so in Weston.
    pub fn start_wayland(&mut self) {
        let arguments =
            ["--backend=x11-backend.so", "--use-pixman", "--socket=wayland", "--width=1400", "--height=860"];
        self.serve("weston", &arguments);
        // Its title is in a form that xdotool does not read.
        let find = || Some(self.xdotool(&["search", "--onlyvisible", "--class", "weston"])).filter(|id| !id.is_empty());
        let weston = wait_for("Weston", || find().filter(|_| self.home().join("wayland").exists()));
        self.xdotool(&["windowactivate", "--sync", &weston]);
        self.set("WAYLAND_DISPLAY", "wayland");
        self.set("GDK_BACKEND", "wayland");
    }

    /// The text is on Wayland's clipboard for as long as the result lives.
    pub fn copy_under_wayland(&self, text: &str) -> Process {
        let owner = Process::start(self.command("wl-copy").args(["--foreground", "--trim-newline", text]));
        wait_for("the clipboard", || (self.output("wl-paste", &["--no-newline"]) == text).then_some(()));
        owner
    }

    fn serve(&mut self, program: &str, arguments: &[&str]) -> &mut Process {
        self.services.insert(0, Process::start(self.command(program).args(arguments)));
        &mut self.services[0]
    }

    /// Sets a variable for all programs that start from now on.
    pub fn set(&mut self, name: &'static str, value: &str) {
        self.variables.push((name, value.to_owned()));
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // No variable may lead a test to its developer's own library, agents' logs or display.
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.envs(self.variables.iter().cloned()).current_dir(self.home());
        command
    }

    pub fn output(&self, program: &str, arguments: &[&str]) -> String {
        let output =
            self.command(program).args(arguments).output().unwrap_or_else(|error| panic!("{program}: {error}"));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        self.output("xdotool", arguments).trim().to_owned()
    }

    pub fn find_window(&self, title: &str) -> Option<String> {
        self.xdotool(&["search", "--onlyvisible", "--name", title]).lines().next().map(str::to_owned)
    }

    /// Waits for a window, gives it the keyboard, and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let window = wait_for(title, || self.find_window(title));
        self.xdotool(&["windowactivate", "--sync", &window, "sleep", "0.4"]);
        window
    }
}
