//! The tests' DXC library behind dxc's command line, as `backend = "dxc"` calls it:
//! `dxc-stand-in FILE FLAGS...`, with `-Fo OUTPUT` among the flags.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some(flag) = words.iter().position(|word| *word == "-Fo") else {
        println!("dxc-stand-in {}", std::env::var("STAND_IN_VERSION").unwrap_or_default());
        return ExitCode::SUCCESS;
    };
    let output = words.drain(flag..flag + 2).next_back().unwrap_or_default();
    let outcome = dxc_harness::compile_file(Path::new(words[0]), &words[1..])
        .and_then(|container| std::fs::write(output, container).map_err(|it| it.to_string()));
    ExitCode::from(u8::from(outcome.map_err(|said| eprintln!("{said}")).is_err()))
}
