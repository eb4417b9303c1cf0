//! `watch`. No test measures time: each waits, for long, until the outputs are right.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::support::*;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    pub fn start(command: &mut std::process::Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let watcher = Self { child, lines };
        watcher.until("Watching");
        watcher
    }

    #[track_caller]
    pub fn until(&self, text: &str) {
        let mut seen = String::new();
        while !seen.contains(text) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => seen += &(line + "\n"),
                Err(_) => panic!("no {text:?} in:\n{seen}"),
            }
        }
    }

    /// Waits until the outputs equal a clean build's.
    #[track_caller]
    fn catches_up(&self, project: &Project) {
        let clean = project.clean_outputs();
        eventually(|| project.outputs() == clean);
    }

    #[cfg(target_os = "linux")]
    fn status(&self, field: &str) -> u64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let values = threads.filter_map(|thread| {
            let text = fs::read_to_string(thread.ok()?.path().join("status")).ok()?;
            text.lines().find_map(|line| {
                line.strip_prefix(field)?.split_whitespace().next()?.parse::<u64>().ok()
            })
        });
        values.max().unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "the watcher never caught up");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn it_follows_files_and_folders() {
    let project = Project::new("").with("shaders/a.hlsl", shader("1"));
    let watcher = Watcher::start(&mut project.command("watch"));
    let steps: [&dyn Fn(); 11] = [
        &|| project.write("shaders/a.hlsl", shader("2")),
        &|| {
            project.write("shaders/a.hlsl.tmp", shader("3"));
            project.rename("shaders/a.hlsl.tmp", "shaders/a.hlsl");
        },
        &|| {
            project.rename("shaders/a.hlsl", "shaders/a.hlsl~");
            project.write("shaders/a.hlsl", shader("4"));
        },
        &|| {
            let time = project.path("shaders/a.hlsl").metadata().unwrap().modified().unwrap();
            project.write("shaders/a.hlsl", shader("5"));
            let file = fs::File::options().write(true).open(project.path("shaders/a.hlsl"));
            file.unwrap().set_modified(time).unwrap();
        },
        &|| project.write("new/deep/er/b.hlsl", shader("6")),
        &|| project.rename("new", "moved"),
        &|| project.write("moved/deep/er/b.hlsl", shader("7")),
        &|| (0..30).for_each(|n| project.write(&format!("burst/s{n}.hlsl"), shader("8"))),
        &|| project.remove("burst"),
        &|| {
            project.remove("shaders");
            project.write("shaders/c.hlsl", shader("9"));
        },
        &|| project.write("shaders/c.hlsl", shader("10")),
    ];
    for step in steps {
        step();
        watcher.catches_up(&project);
    }
}

#[test]
fn it_follows_includes_and_settings_and_survives_errors() {
    let settings =
        |value| format!("[package.metadata.hlsl]\ninclude = [\"../far/inc\"]\ndefines.N = {value}");
    let project =
        Project::new(&settings(1)).with("a.hlsl", shader("N")).with("b.hlsl", shader("0"));
    let watcher = Watcher::start(&mut project.command("watch -v"));
    let good = project.outputs();

    project.write("a.hlsl", including("sub/v.h"));
    watcher.until("'sub/v.h' file not found");
    watcher.until("Failed");
    assert!(project.outputs() == good);
    project.write("../far/inc/sub/v.h", "#define VALUE N + 1");
    watcher.until("2 shaders (1 compiled)");
    project.write("../far/inc/sub/v.h", "#define VALUE N + 2");
    watcher.until("v.h changed");
    watcher.catches_up(&project);

    project.write("Cargo.toml", "[package");
    watcher.until("error");
    project.configure("[package.metadata.hlsl]\nnope = 1");
    watcher.until("unknown key `nope`");
    project.configure(&settings(5));
    watcher.catches_up(&project);
}

#[cfg(unix)]
#[test]
fn it_runs_a_command_after_good_builds_and_never_triggers_itself() {
    let project = Project::new("").with("a.hlsl", shader("1"));
    let mut watcher =
        Watcher::start(project.command("watch --out-dir gen --exec").arg("echo ran >> log.txt"));
    let runs = || fs::read_to_string(project.path("log.txt")).unwrap_or_default().lines().count();
    eventually(|| runs() == 1);
    let save = |text: String| {
        project.write("next", text);
        project.rename("next", "a.hlsl");
    };
    save(shader("nope"));
    watcher.until("Failed");
    save(shader("2"));
    watcher.until("Finished");
    eventually(|| runs() == 2);

    assert!(watcher.lines.recv_timeout(Duration::from_secs(1)).is_err());
    #[cfg(target_os = "linux")]
    eventually(|| {
        let wakes = watcher.status("voluntary_ctxt_switches:");
        std::thread::sleep(Duration::from_millis(700));
        watcher.status("voluntary_ctxt_switches:") == wakes
    });
    Run::of(project.program("sh").args(["-c", &format!("kill -INT {}", watcher.child.id())]))
        .succeeded();
    assert!(watcher.child.wait().unwrap().success());
    assert_eq!(runs(), 2);
    project.run("build --out-dir gen -v").says("Fresh");
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_edits_beside_other_builds_leave_memory_flat() {
    let project = Project::new("").with("a.hlsl", including("v.h")).with("v.h", "#define VALUE 0");
    let watcher = Watcher::start(&mut project.command("watch"));
    let mut kilobytes = Vec::new();
    for edit in 1..=1000 {
        project.write(
            ".next",
            format!("float f{edit}() {{ return {edit}; }}\n#define VALUE f{edit}()"),
        );
        project.rename(".next", "v.h");
        watcher.until("Finished");
        if edit % 250 == 0 {
            kilobytes.push(watcher.status("VmRSS:"));
            project.run("build");
        }
    }
    assert!(kilobytes[3] < kilobytes[0] + 2048, "{kilobytes:?}");
    watcher.catches_up(&project);
}
