//! `--exec`. The command runs beside the watcher, so that a slow one holds no rebuild up.

use std::process::Command;
use std::sync::mpsc::{self, SyncSender};

pub struct Exec {
    requests: SyncSender<()>,
}

impl Exec {
    pub fn start(line: String) -> Self {
        let (requests, received) = mpsc::sync_channel(1);
        std::thread::spawn(move || {
            for () in received {
                match shell_command(&line).status() {
                    Ok(status) if status.success() => {}
                    Ok(status) => eprintln!("warning: `{line}` failed ({status})"),
                    Err(cause) => eprintln!("warning: cannot run `{line}`: {cause}"),
                }
            }
        });
        Self { requests }
    }

    /// Builds that end while the command runs share one more run after it.
    pub fn request(&self) {
        let _ = self.requests.try_send(());
    }
}

#[cfg(not(windows))]
fn shell_command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell_command(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // cmd has its own rules for quotes; with /S it drops the outer pair and keeps the rest.
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
