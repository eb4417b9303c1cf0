//! `cargo hlsl inspect`: a shader's bindings, buffer layouts and signatures.
//!
//! The report is built as JSON, and the tables are drawn from that, so the two always agree.

mod bindings;
mod layouts;
mod signatures;
mod tables;

use hlsl_sema::CheckCache;
use hlsl_syntax::{Diagnostic, Preprocessed};
use serde_json::json;

use crate::pipeline::{Request, Run};

/// The report as tables or as JSON. `None` comes with an error.
pub fn inspect(
    source: &Preprocessed,
    request: &Request,
    as_json: bool,
) -> (Option<String>, Vec<Diagnostic>) {
    let cache = CheckCache::default();
    let mut run = Run::new(source, request, &cache);
    let report = run.analyse(|_, analysis| {
        Some(json!({
            "bindings": bindings::report(&analysis),
            "buffers": layouts::report(analysis.resources),
            "entry_points": signatures::report(&analysis),
        }))
    });
    let text = report.map(|it| if as_json { format!("{it:#}\n") } else { tables::draw(&it) });
    (text, run.finish())
}
