//! `--message-format` and `--color`.

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;

use crate::support::*;

#[test]
fn json_is_cargos_and_carries_fix_its() {
    let text = shader("1").replace("result;", "result : register(u 2);");
    let project = Project::new("").with("shaders/a \u{e9}.hlsl", &text);
    let run = project.fail("check --message-format json").omits("-->");
    let messages: Vec<_> =
        Message::parse_stream(run.stdout.as_bytes()).map(Result::unwrap).collect();
    let [Message::CompilerMessage(first), Message::BuildFinished(last)] = &messages[..] else {
        panic!("{messages:#?}");
    };
    let (diagnostic, span) = (&first.message, &first.message.spans[0]);
    assert!(!last.success && first.target.name == "demo" && span.is_primary);
    assert_eq!(diagnostic.level, DiagnosticLevel::Error);
    assert_eq!(
        (span.file_name.replace('\\', "/"), span.line_start),
        ("shaders/a \u{e9}.hlsl".into(), 1)
    );
    assert!(diagnostic.rendered.as_ref().unwrap().contains("register(u 2)"));

    let mut spans = diagnostic.children.iter().flat_map(|child| &child.spans);
    let fix = spans.find(|span| span.suggested_replacement.is_some()).unwrap();
    let mut fixed = text;
    let bytes = fix.byte_start as usize..fix.byte_end as usize;
    fixed.replace_range(bytes, fix.suggested_replacement.as_ref().unwrap());
    project.write("shaders/a \u{e9}.hlsl", fixed);
    assert_eq!(
        project.run("check --message-format=json").stdout,
        "{\"reason\":\"build-finished\",\"success\":true}\n"
    );
}

#[test]
fn short_is_a_line_for_each() {
    let project = Project::new("").with("a.hlsl", shader("reslut[0]"));
    project.fail("check").says("'result'");
    let run = project.fail("check -q --message-format short");
    assert!(
        run.stderr.starts_with("a.hlsl:3:57: error: use of undeclared identifier 'reslut'"),
        "{}",
        run.stderr
    );
    assert_eq!(run.stderr.lines().count(), 2);
}

#[test]
fn colour_follows_cargos_settings() {
    let project = Project::new("").with("a.hlsl", shader("nope"));
    project.fail("build").omits("\x1b");
    project.fail("build --color always").says("\x1b[");
    Run::of(project.command("build").env("CARGO_TERM_COLOR", "always")).says("\x1b[");
    Run::of(project.command("build --color never").env("CARGO_TERM_COLOR", "always")).omits("\x1b");
}
