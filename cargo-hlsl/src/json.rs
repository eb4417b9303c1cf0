//! `--message-format json`: Cargo's messages, holding diagnostics in rustc's format.

use std::path::Path;

use cargo_metadata::Package;
use hlsl_build::{Place, Report, driver};
use serde_json::{Value, json};

use crate::cli::MessageFormat;

/// Paths start from the workspace's root, as rustc's do.
pub fn message(report: &Report, package: &Package, root: &Path, format: MessageFormat) -> String {
    let report = driver::relative_to(report, root);
    let rendered = match format {
        MessageFormat::JsonDiagnosticShort => report.render_short(),
        _ => report.render(format == MessageFormat::JsonDiagnosticRenderedAnsi),
    };
    let level = if report.is_error() { "error" } else { "warning" };
    let mut message = diagnostic(level, &report.message, spans(&report), children(&report));
    message["$message_type"] = json!("diagnostic");
    message["rendered"] = json!(format!("{}\n", rendered.trim_end()));
    message["code"] =
        json!(report.group.map(|group| json!({ "code": group, "explanation": null })));
    let line = json!({
        "reason": "compiler-message",
        "package_id": package.id,
        "manifest_path": package.manifest_path,
        "target": package.targets.first(),
        "message": message,
    });
    format!("{line}\n")
}

pub fn finished(success: bool) -> String {
    format!("{{\"reason\":\"build-finished\",\"success\":{success}}}\n")
}

fn diagnostic(level: &str, message: &str, spans: Vec<Value>, children: Vec<Value>) -> Value {
    json!({
        "message": message,
        "code": null,
        "level": level,
        "spans": spans,
        "children": children,
        "rendered": null,
    })
}

fn spans(report: &Report) -> Vec<Value> {
    let is_primary = |place: &Place| Some(place) == report.place.as_ref();
    let own_label = report.labels.iter().find(|it| is_primary(&it.0)).map(|it| &*it.1);
    let primary = report.place.iter().map(|place| span(place, true, own_label));
    let others = report.labels.iter().filter(|it| !is_primary(&it.0));
    primary.chain(others.map(|(place, label)| span(place, false, Some(label)))).collect()
}

fn children(report: &Report) -> Vec<Value> {
    let plain = |level, text: &str| diagnostic(level, text, Vec::new(), Vec::new());
    let placed =
        |text: &str, place| diagnostic("note", text, vec![span(place, true, None)], Vec::new());
    let macros = report.expansions.iter();
    let macros = macros.map(|it| placed(&format!("in the macro '{}'", it.name), &it.definition));
    let includes = report.includes.iter().map(|place| placed("included from here", place));
    let notes = report.notes.iter().map(|note| plain("note", note));
    let helps = report.helps.iter().map(|help| plain("help", help));
    let fix = report.fix.iter().map(|(place, replacement)| {
        let mut span = span(place, true, None);
        span["suggested_replacement"] = json!(replacement);
        span["suggestion_applicability"] = json!("MaybeIncorrect");
        diagnostic("help", "replace it with", vec![span], Vec::new())
    });
    macros.chain(includes).chain(notes).chain(helps).chain(fix).collect()
}

fn span(place: &Place, is_primary: bool, label: Option<&str>) -> Value {
    let lines = place.text.lines().zip(place.line..).map(|(text, line)| {
        let start = if line == place.line { place.column } else { 1 };
        let whole = text.chars().count() as u32 + 1;
        let end = if line == place.end_line { place.end_column } else { whole };
        json!({ "text": text, "highlight_start": start, "highlight_end": end })
    });
    json!({
        "file_name": place.path.to_string_lossy(),
        "byte_start": place.bytes.start,
        "byte_end": place.bytes.end,
        "line_start": place.line,
        "line_end": place.end_line,
        "column_start": place.column,
        "column_end": place.end_column,
        "is_primary": is_primary,
        "text": lines.collect::<Vec<_>>(),
        "label": label,
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    })
}
