//! Lists the files of `templates/`, so that the program holds them.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=templates");
    let mut table = String::from("&[\n");
    list("", &mut table);
    let out_dir = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&out_dir).join("templates.rs"), table + "]").expect("OUT_DIR is writable");
}

/// `folder` is below `templates/`, and empty or ends with a slash.
fn list(folder: &str, table: &mut String) {
    let entries =
        fs::read_dir(Path::new("templates").join(folder)).expect("templates are packaged");
    let mut entries: Vec<_> = entries.flatten().collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = format!("{folder}{}", entry.file_name().display());
        if entry.path().is_dir() {
            list(&format!("{path}/"), table);
        } else {
            let source =
                format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/templates/\", {path:?})");
            writeln!(table, "({path:?}, include_str!({source})),")
                .expect("a string takes any text");
        }
    }
}
