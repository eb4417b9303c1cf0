//! All that is printed, in Cargo's manner. A closed pipe is no reason to stop a build.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use clap::builder::styling::{AnsiColor, Style};
use hlsl_build::{Report, driver};

use crate::cli::{self, MessageFormat};

const STATUS: Style = AnsiColor::Green.on_default().bold();
const NOTICE: Style = AnsiColor::Cyan.on_default().bold();
const FAILURE: Style = AnsiColor::Red.on_default().bold();
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub struct Shell {
    pub format: MessageFormat,
    pub is_verbose: bool,
    is_quiet: bool,
    color: ColorChoice,
    /// Paths below it are shown from it.
    here: PathBuf,
    /// `None` where no bar is wanted.
    progress: Option<Mutex<Progress>>,
}

struct Progress {
    /// When the bar was last drawn, or the build began.
    drawn: Instant,
    is_shown: bool,
}

impl Shell {
    pub fn new(options: &cli::Display) -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let asked = || clap::ColorChoice::from_str(&variable("CARGO_TERM_COLOR"), true).ok();
        let color = match options.color.or_else(asked).unwrap_or_default() {
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
            clap::ColorChoice::Auto => AutoStream::choice(&std::io::stderr()),
        };
        let has_bar = !options.quiet
            && std::io::stderr().is_terminal()
            && variable("TERM") != "dumb"
            && variable("CARGO_TERM_PROGRESS_WHEN") != "never";
        Self {
            format: options.message_format,
            is_verbose: options.verbose > 0,
            is_quiet: options.quiet,
            color,
            here: std::env::current_dir().unwrap_or_default(),
            progress: has_bar.then(|| Progress { drawn: Instant::now(), is_shown: false }.into()),
        }
    }

    pub fn is_json(&self) -> bool {
        !matches!(self.format, MessageFormat::Human | MessageFormat::Short)
    }

    pub fn shown<'a>(&self, path: &'a Path) -> std::path::Display<'a> {
        path.strip_prefix(&self.here).unwrap_or(path).display()
    }

    pub fn status(&self, verb: &str, text: impl Display) {
        self.line(STATUS, verb, text);
    }

    pub fn notice(&self, verb: &str, text: impl Display) {
        self.line(NOTICE, verb, text);
    }

    pub fn failure(&self, verb: &str, text: impl Display) {
        self.line(FAILURE, verb, text);
    }

    fn line(&self, style: Style, verb: &str, text: impl Display) {
        if !self.is_quiet {
            self.print(&format!("{style}{verb:>12}{style:#} {text}\n"));
        }
    }

    pub fn report(&self, report: &Report) {
        let report = driver::relative_to(report, &self.here);
        let text = match self.format {
            MessageFormat::Short => report.render_short(),
            _ => report.render(self.color != ColorChoice::Never),
        };
        let gap =
            if self.format == MessageFormat::Short || report.place.is_none() { "" } else { "\n" };
        self.print(&format!("{}\n{gap}", text.trim_end()));
    }

    /// For standard output.
    pub fn output(&self, text: &str) {
        let mut stdout = std::io::stdout().lock();
        drop(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
    }

    /// Takes the bar away first, and keeps it away for a moment.
    pub fn print(&self, text: &str) {
        let mut progress = self.progress.as_ref().and_then(|progress| progress.lock().ok());
        if let Some(progress) = &mut progress {
            progress.drawn = Instant::now();
            if std::mem::take(&mut progress.is_shown) {
                self.write(&format!("{:1$}\r", "", width()));
            }
        }
        self.write(text);
    }

    pub fn progress(&self, done: usize, total: usize, path: &Path) {
        let Some(Ok(mut progress)) = self.progress.as_ref().map(Mutex::try_lock) else { return };
        if progress.drawn.elapsed() >= PROGRESS_INTERVAL {
            *progress = Progress { drawn: Instant::now(), is_shown: true };
            let name = path.file_name().unwrap_or_default().display();
            let bar = format!("{:=>1$}", '>', 25 * done / total.max(1));
            let (text, room) =
                (format!("[{bar:<25}] {done}/{total}: {name}"), width().saturating_sub(13));
            self.write(&format!("{NOTICE}{:>12}{NOTICE:#} {text:room$.room$}\r", "Building"));
        }
    }

    fn write(&self, text: &str) {
        drop(AutoStream::new(std::io::stderr().lock(), self.color).write_all(text.as_bytes()));
    }
}

/// The columns that a line can fill without wrapping.
fn width() -> usize {
    let size = terminal_size::terminal_size_of(std::io::stderr());
    size.map_or(80, |size| usize::from(size.0.0)).saturating_sub(1)
}

/// `1 shader`, `2 shaders`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
