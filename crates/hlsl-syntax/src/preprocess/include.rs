//! `#include`: reading the name, and finding the file as DXC does on Windows.

use std::path::Path;
use std::sync::Arc;

use super::Preprocessor;
use super::chunk::Problem;
use super::output::Part;
use super::stretch::Reader;
use crate::session::{File, Probe};
use crate::token::{Kind, Token, spell, sym};
use crate::{Diagnostic, Symbol, limits};

pub(super) struct Include {
    name: Symbol,
    is_angled: bool,
    /// Covers the name with its quotes or brackets.
    pub at: Token,
}

impl Reader<'_, '_> {
    pub fn header_name(&mut self, directive: Token, operands: &[Token]) -> Option<Include> {
        let expanded;
        let mut tokens = operands;
        if operands.first().is_some_and(|first| first.is_word()) {
            expanded = self.expand_all(operands);
            tokens = &expanded;
        }
        let close = tokens.iter().position(|token| token.symbol == sym::GREATER);
        let (name, is_angled, last) = match (tokens.first(), close) {
            // A backslash in a header's name escapes nothing.
            (Some(quoted @ Token { kind: Kind::String, .. }), _) => {
                (quoted.text().trim_matches('"').to_owned(), false, *quoted)
            }
            (Some(Token { symbol: sym::LESS, .. }), Some(close)) => {
                (spell(&tokens[1..close]), true, tokens[close])
            }
            (first, _) => {
                self.error(*first.unwrap_or(&directive), "expected \"FILENAME\" or <FILENAME>");
                return None;
            }
        };
        let mut at = tokens[0];
        if name.is_empty() {
            self.error(at, "empty filename");
            return None;
        }
        if last.expansion == at.expansion {
            let length = (last.offset + u32::from(last.length)).saturating_sub(at.offset);
            at.length = length.try_into().unwrap_or(at.length);
        }
        Some(Include { name: Symbol::intern(&name), is_angled, at })
    }
}

impl Preprocessor<'_> {
    /// The file to read next, unless it has been read once and for all, or cannot be.
    pub(super) fn include(&mut self, part: &Part, include: &Include) -> Option<Arc<File>> {
        let name = include.name;
        self.includes += 1;
        let error = if self.open.len() > limits::INCLUDE_DEPTH {
            limits::exceeded(None, "#include nests deeper", limits::INCLUDE_DEPTH)
                .with_help("a header that includes itself needs `#pragma once` or an include guard")
        } else if self.includes > limits::INCLUDES {
            limits::exceeded(None, "the shader includes more files", limits::INCLUDES)
        } else {
            let probe = self.find(include);
            match probe.as_ref().and_then(|probe| Some((probe, probe.opened.as_ref()?))) {
                Some((probe, Ok(file))) => {
                    if let Some((spelling, _)) = &probe.other_case {
                        self.warn_of_case(part, include, spelling);
                    }
                    return (!self.was_read_once(file)).then(|| file.clone());
                }
                Some((probe, Err(cause))) => Diagnostic::error(
                    None,
                    format!("cannot read {}: {cause}", probe.path.display()),
                ),
                None => self.not_found(include, name),
            }
        };
        self.diagnose_include(part, include, error);
        self.halted = true;
        None
    }

    /// A quoted name is sought beside each open file, innermost first, then in the include folders.
    fn search_path(&self, is_angled: bool) -> impl Iterator<Item = &Arc<Path>> {
        let beside = self.open.iter().rev().map(|open| &open.file.folder);
        beside.filter(move |_| !is_angled).chain(&self.include_dirs)
    }

    pub(super) fn find(&mut self, include: &Include) -> Option<Arc<Probe>> {
        // DXC accepts `<name>` for a file beside the shader too, as a last resort.
        let last_resort = self.search_path(false).filter(|_| include.is_angled);
        let mut tried = Vec::new();
        for folder in self.search_path(include.is_angled).chain(last_resort) {
            let probe = self.session.probe(self.files, folder, include.name);
            let is_found = probe.opened.is_some();
            tried.push(probe);
            if is_found {
                break;
            }
        }
        for probe in &tried {
            if self.listed_probes.insert(Arc::as_ptr(probe)) {
                self.output.missed.extend(probe.other_case.iter().map(|(_, path)| path.clone()));
                match &probe.opened {
                    Some(Ok(file)) => self.depend_on(file),
                    _ => self.output.missed.push(probe.path.clone()),
                }
            }
        }
        tried.pop().filter(|probe| probe.opened.is_some())
    }

    fn was_read_once(&self, file: &Arc<File>) -> bool {
        let canonical = |file: &File| self.files.canonical(&file.source.path);
        self.read_once.get(&file.hash).is_some_and(|alike| {
            alike.iter().any(|other| Arc::ptr_eq(other, file))
                || alike.iter().any(|other| canonical(other) == canonical(file))
        })
    }

    fn not_found(&self, include: &Include, name: Symbol) -> Diagnostic {
        let mut folders: Vec<String> = Vec::new();
        for folder in self.search_path(include.is_angled).chain(self.search_path(false)) {
            let is_current = folder.as_os_str().is_empty();
            let folder = if is_current { ".".into() } else { folder.display().to_string() };
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        let error = Diagnostic::error(None, format!("'{name}' file not found"))
            .with_note(format!("looked in {}", folders.join(", ")));
        match name.as_str().split('/').next() {
            Some("type_traits" | "enable_if" | "vector_utils" | "dx" | "vk")
                if include.is_angled =>
            {
                error.with_note("the headers that are built into DXC are not supported")
            }
            _ => error,
        }
    }

    fn warn_of_case(&mut self, part: &Part, include: &Include, spelling: &str) {
        let message =
            format!("'{}' differs in letter case from the file, '{spelling}'", include.name);
        let warning = Diagnostic::warning(None, message).in_group("nonportable-include-path");
        let replacement =
            if include.is_angled { format!("<{spelling}>") } else { format!("\"{spelling}\"") };
        self.diagnose_include(part, include, warning.with_fix(Default::default(), replacement));
    }

    fn diagnose_include(&mut self, part: &Part, include: &Include, diagnostic: Diagnostic) {
        let position = part.chunk.tokens.len() as u32;
        let problem = Problem { diagnostic, at: include.at, position, label: None };
        if let Some(report) = self.output.report_problem(part, &problem) {
            self.report(report);
        }
    }
}
