//! From token indices back to what the user wrote.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::chunk::{Pragma, Problem};
use super::output::{Part, Preprocessed};
use crate::token::{Kind, Token};
use crate::{Diagnostic, Place, Report, Severity, Span, literal};

impl Preprocessed {
    /// Looks up a diagnostic's places, unless `#pragma dxc diagnostic` silences it.
    pub fn report(&self, diagnostic: Diagnostic) -> Option<Report> {
        let mut report =
            self.unplaced(&diagnostic, diagnostic.span.map_or(0, |span| span.first))?;
        let labels = diagnostic.labels.into_iter();
        report.labels = labels.map(|(span, text)| (self.location(span), text)).collect();
        // What a macro wrote cannot be fixed where the macro is used.
        let is_in_file = |index| self.token(index).is_some_and(|(_, token)| token.expansion == 0);
        let fix = diagnostic.fix.filter(|(span, _)| (span.first..=span.last).all(is_in_file));
        report.fix = fix.map(|(span, replacement)| (self.location(span), replacement));

        let Some(span) = diagnostic.span else { return Some(report) };
        let Some((part, token)) = self.token(span.first) else { return Some(report) };
        report.includes = self.includes(part);
        report.place = diagnostic.within_string.and_then(|bytes| self.within_string(span, bytes));
        if report.place.is_none() {
            report.place = Some(self.location(span));
            report.expansions = part.chunk.expansions(token);
            if token.has(Token::MADE) && token.kind != Kind::String {
                report.notes.push(format!("the preprocessor made this `{}`", token.symbol));
            }
        }
        Some(report)
    }

    /// Where some tokens stand in their file; for those from a macro, where it is used.
    pub fn location(&self, span: Span) -> Place {
        let Some((part, first)) = self.token(span.first) else { return Place::default() };
        let chunk = &part.chunk;
        if chunk.source.is_synthetic {
            return chunk.written_place(first);
        }
        let last = span.last.checked_sub(part.first_token);
        let last = *last.and_then(|index| chunk.tokens.get(index as usize)).unwrap_or(&first);
        let (first, last) = (chunk.range_in_file(first), chunk.range_in_file(last));
        chunk.place(first.start.min(last.start)..first.end.max(last.end))
    }

    /// The file that holds a span's first token, and its line there, whatever `#line` says.
    pub fn line_of(&self, span: Span) -> (&Arc<Path>, u32) {
        static NOWHERE: LazyLock<Arc<Path>> = LazyLock::new(|| Path::new("").into());
        self.token(span.first).map_or((&NOWHERE, 0), |(Part { chunk, .. }, token)| {
            (&chunk.source.path, chunk.source.line(chunk.range_in_file(token).start))
        })
    }

    pub(super) fn report_problem(&self, part: &Part, problem: &Problem) -> Option<Report> {
        let mut report = self.unplaced(&problem.diagnostic, part.first_token + problem.position)?;
        let place = part.chunk.place(part.chunk.range_in_file(problem.at));
        let fix = problem.diagnostic.fix.as_ref().filter(|_| problem.at.expansion == 0);
        report.fix = fix.map(|(_, replacement)| (place.clone(), replacement.clone()));
        report.labels.extend(problem.label.clone().map(|(place, text)| (place, text.to_owned())));
        report.expansions = part.chunk.expansions(problem.at);
        report.includes = self.includes(part);
        Some(report.at(place))
    }

    fn unplaced(&self, diagnostic: &Diagnostic, position: u32) -> Option<Report> {
        let severity = match diagnostic.severity {
            Severity::Warning => self.severity_of_warning(diagnostic.group, position)?,
            Severity::Error => Severity::Error,
        };
        Some(Report {
            severity,
            group: diagnostic.group,
            notes: diagnostic.notes.clone(),
            helps: diagnostic.helps.clone(),
            ..Report::error(&diagnostic.message)
        })
    }

    fn severity_of_warning(&self, group: Option<&str>, position: u32) -> Option<Severity> {
        let mut severity = Some(Severity::Warning);
        let mut pushed = Vec::new();
        for &(_, pragma) in self.pragmas.iter().take_while(|&&(start, _)| start <= position) {
            match pragma {
                Pragma::PushDiagnostics => pushed.push(severity),
                Pragma::PopDiagnostics => severity = pushed.pop().unwrap_or(severity),
                Pragma::Diagnostics(name, asked)
                    if group == Some(name.as_str()) || name.as_str() == "everything" =>
                {
                    severity = asked;
                }
                _ => {}
            }
        }
        severity
    }

    pub(super) fn token(&self, index: u32) -> Option<(&Part, Token)> {
        let part =
            self.parts[..self.parts.partition_point(|part| part.first_token <= index)].last()?;
        let tokens = &part.chunk.tokens;
        Some((part, *tokens.get((index - part.first_token) as usize).or(tokens.last())?))
    }

    /// Innermost first. A header that includes itself is named once.
    fn includes(&self, part: &Part) -> Vec<Place> {
        let chain = std::iter::successors(part.inclusion, |&index| self.inclusions[index].parent);
        let mut places = Vec::new();
        for inclusion in chain.map(|index| &self.inclusions[index]) {
            let place = inclusion.chunk.place(inclusion.chunk.range_in_file(inclusion.name));
            if !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    /// Where some bytes of the joined value of string tokens were written, even if in a macro.
    fn within_string(&self, span: Span, bytes: Range<u32>) -> Option<Place> {
        let tokens = (span.first..=span.last).filter_map(|index| self.token(index));
        let mut length = 0;
        let mut found = None;
        for (part, token) in tokens.filter(|(_, token)| token.kind == Kind::String) {
            let closing_quote = token.text().len() - 1;
            let (mut start, mut end) = (closing_quote, closing_quote);
            for (offset, character) in literal::characters(token.text()) {
                if length >= bytes.start {
                    start = start.min(offset);
                }
                if length >= bytes.end.max(bytes.start + 1) {
                    end = end.min(offset);
                }
                length += character.len_utf8() as u32;
            }
            found = Some((part, token, start as u32..end.max(start + 1) as u32));
            if length > bytes.start {
                break;
            }
        }
        let (part, token, range) = found?;
        if token.has(Token::MADE) {
            return Some(part.chunk.written_place(token));
        }
        let range = token.offset + range.start..token.offset + range.end;
        Some(match token.expansion {
            0 => part.chunk.place(range),
            _ => part.chunk.written_in(token).place(range),
        })
    }
}
