//! DXC in a child process, because some random programs make it crash or never return.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use hlsl_tests::support::try_dxc;

/// The argument that makes this program the child.
pub const COMMAND: &str = "serve-dxc";
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Dxc(Option<Child>);

impl Dxc {
    pub fn compile(&mut self, source: &str, flags: &str) -> Result<Vec<u8>, String> {
        let mut child = self.0.take().unwrap_or_else(start);
        match exchange(&mut child, source, flags) {
            Ok(outcome) => {
                self.0 = Some(child);
                outcome
            }
            Err(_) => Err(format!("DXC ends with {}", child.wait().expect("it was started"))),
        }
    }
}

fn start() -> Child {
    dxc_harness::load().unwrap_or_else(|error| panic!("{error}"));
    Command::new(std::env::current_exe().expect("this program has a path"))
        .arg(COMMAND)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("cannot start a child process")
}

fn exchange(child: &mut Child, source: &str, flags: &str) -> io::Result<Result<Vec<u8>, String>> {
    let request = serde_json::to_string(&(source, flags))? + "\n";
    child.stdin.as_mut().expect("it is piped").write_all(request.as_bytes())?;
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().expect("it is piped")).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Answers each line of input with a line of output.
pub fn serve() {
    for line in io::stdin().lines().map_while(Result::ok) {
        let (source, flags): (String, String) = serde_json::from_str(&line).expect("we wrote it");
        let (_until_done, done) = channel::<()>();
        std::thread::spawn(move || {
            if done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                std::process::abort();
            }
        });
        println!("{}", serde_json::json!(try_dxc(&source, &flags)));
    }
}
