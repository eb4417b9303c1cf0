//! The examples of `docs/generated-api.md` are one package, and its Rust runs.

use super::package::Package;

const MANUAL: &str = include_str!("../../../docs/generated-api.md");

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = MANUAL.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|block| block.0.trim() == language).map(|block| block.1).collect()
}

#[test]
fn the_manuals_examples_run() {
    let named = |text: &'static str| (text.lines().next().unwrap().trim_start_matches("// "), text);
    let files: Vec<_> = blocks("hlsl").into_iter().map(named).collect();
    let mut tables = blocks("toml");
    tables.sort_by_key(|table| table.starts_with("[["));
    let metadata = tables.concat().replace("[package.metadata.hlsl]", "");
    let examples = blocks("rust");
    assert!(examples.len() > 5);
    let body: String = examples.iter().map(|example| format!("{{\n{example}}}\n")).collect();
    let package = Package::new(&metadata, &files);
    package.run(&body);
    let flags = ["--edition=2024", "--document-private-items", "-Dwarnings"];
    assert_eq!(
        package.rustc("rustdoc", "documented.rs", "include!(\"out/hlsl.rs\");", &flags),
        Ok(())
    );
}
