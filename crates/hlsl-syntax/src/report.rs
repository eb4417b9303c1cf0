//! A diagnostic with its places looked up: plain data, and its rendering in rustc's style.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{
    Annotation, AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet,
};

use crate::Severity;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    pub severity: Severity,
    pub message: String,
    pub group: Option<&'static str>,
    /// What the user wrote: for a token from a macro's body, the use of the macro.
    pub place: Option<Place>,
    pub labels: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
    /// Text, and what should replace it.
    pub fix: Option<(Place, String)>,
    /// The macros that `place` went through, outermost first.
    pub expansions: Vec<Expansion>,
    /// The `#include` directives that led to `place`, innermost first.
    pub includes: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expansion {
    pub name: String,
    /// The part of the macro's body that is concerned.
    pub definition: Place,
}

/// A range of a file. Lines and columns count from one, in characters, and the end is exclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub path: PathBuf,
    pub bytes: Range<usize>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The whole lines that the range touches, cut short if they are very long.
    pub text: String,
}

const QUOTED_BYTES: usize = 4096;

impl Place {
    pub fn new(path: impl Into<PathBuf>, file_text: &str, bytes: Range<usize>) -> Self {
        let before = &file_text[..file_text.floor_char_boundary(bytes.start)];
        let line = before.matches('\n').count() as u32 + 1;
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self::on_line(path.into(), file_text, bytes, line, line_start)
    }

    pub(crate) fn on_line(
        path: PathBuf,
        text: &str,
        bytes: Range<usize>,
        line: u32,
        line_start: usize,
    ) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let end = text.ceil_char_boundary(bytes.end).max(start);
        let through_end = &text[line_start..end];
        let last_line = through_end.rsplit('\n').next().unwrap_or_default();
        let quoted_end = text[end..].find('\n').map_or(text.len(), |length| end + length);
        let quoted_end = text.floor_char_boundary(quoted_end.min(line_start + QUOTED_BYTES));
        Self {
            path,
            bytes: start..end,
            line,
            column: text[line_start..start].chars().count() as u32 + 1,
            end_line: line.saturating_add(through_end.matches('\n').count() as u32),
            end_column: last_line.chars().count() as u32 + 1,
            text: text[line_start..quoted_end].trim_end_matches('\r').to_owned(),
        }
    }

    /// The range within [`Self::text`], unless that was cut short before it.
    fn quoted_range(&self) -> Option<Range<usize>> {
        let offsets = self.text.char_indices().map(|(at, _)| at);
        let start = offsets.chain([self.text.len()]).nth(self.column.checked_sub(1)? as usize)?;
        Some(start..self.text.ceil_char_boundary(start + self.bytes.len()))
    }

    fn snippet<T: Clone>(&self) -> Snippet<'_, T> {
        Snippet::source(&self.text)
            .path(printable(&self.path.to_string_lossy()))
            .line_start(self.line as usize)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

impl Report {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            group: None,
            place: None,
            labels: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
            fix: None,
            expansions: Vec::new(),
            includes: Vec::new(),
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(mut self, place: Place) -> Self {
        self.place = Some(place);
        self
    }

    pub fn with_note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn with_help(mut self, text: impl Into<String>) -> Self {
        self.helps.push(text.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Respells the path of every place, as when making them relative to a workspace.
    pub fn map_paths(mut self, respell: impl Fn(&Path) -> PathBuf) -> Self {
        let places = (self.place.iter_mut())
            .chain(self.labels.iter_mut().chain(&mut self.fix).map(|(place, _)| place))
            .chain(self.expansions.iter_mut().map(|expansion| &mut expansion.definition))
            .chain(&mut self.includes);
        for place in places {
            place.path = respell(&place.path);
        }
        self
    }

    /// One line, `path:line:column: error: message`, without a line break.
    pub fn render_short(&self) -> String {
        let severity = if self.is_error() { "error" } else { "warning" };
        let place = self.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
        printable(&format!("{place}{severity}: {}", self.message)).replace('\n', " ")
    }

    /// Several lines, each with its line break.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut main = Group::with_title(level.primary_title(&self.message));
        let mut apart = Vec::new();
        let mut beside = Vec::new();
        for (place, text) in &self.labels {
            let shares_lines = self.place.as_ref().is_some_and(|main| {
                (&main.path, main.line, &main.text) == (&place.path, place.line, &place.text)
            });
            match place.quoted_range() {
                Some(range) if shares_lines => {
                    beside.push(AnnotationKind::Context.span(range).label(text));
                }
                _ => apart.push(note_at(text.clone(), place)),
            }
        }
        if let Some(place) = &self.place {
            main = quote(main, place, beside);
        }
        let includes = self.includes.iter().map(|place| format!("included from {place}"));
        let main = main
            .elements(self.notes.iter().map(|text| Level::NOTE.message(printable(text))))
            .elements(includes.map(|text| Level::NOTE.message(printable(&text))))
            .elements(self.helps.iter().map(|text| Level::HELP.message(printable(text))));

        let mut groups = vec![main];
        groups.extend(self.expansions.iter().map(|Expansion { name, definition }| {
            note_at(format!("expanded from macro '{name}'"), definition)
        }));
        groups.extend(apart);
        if let Some((place, replacement)) = &self.fix
            && let Some(range) = place.quoted_range()
        {
            let title = match replacement.as_str() {
                "" => "remove this".to_owned(),
                _ => format!("write `{replacement}`"),
            };
            let patch = place.snippet().patch(Patch::new(range, replacement));
            groups.push(Level::HELP.secondary_title(printable(&title)).element(patch));
        }
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&groups) + "\n"
    }
}

/// A shader's own words, as in `#error`, must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{FFFD}")
}

fn note_at(text: String, place: &Place) -> Group<'_> {
    quote(Group::with_title(Level::NOTE.secondary_title(printable(&text))), place, Vec::new())
}

fn quote<'a>(group: Group<'a>, place: &'a Place, beside: Vec<Annotation<'a>>) -> Group<'a> {
    match place.quoted_range() {
        Some(range) => group.element(
            place.snippet().annotation(AnnotationKind::Primary.span(range)).annotations(beside),
        ),
        None => group.element(
            Origin::path(printable(&place.path.to_string_lossy()))
                .line(place.line as usize)
                .char_column(place.column as usize),
        ),
    }
}
