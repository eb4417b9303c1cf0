//! A quick slice of `cargo xtask random`, which needs a process of its own.

use std::process::Command;

#[test]
fn random_programs_compute_what_they_do_with_dxc() {
    let output = Command::new(env!("CARGO_BIN_EXE_random")).args(["0", "40"]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    assert!(report.matches(": NoReference").count() < 5, "too few were compared:\n{report}");
}
