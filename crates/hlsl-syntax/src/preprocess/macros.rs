//! Macro definitions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::source::Source;
use crate::token::{Token, sym};
use crate::{Place, Symbol};

pub(super) struct Macro {
    pub source: Arc<Source>,
    pub name: Token,
    /// `None` for an object-like macro.
    pub parameters: Option<Vec<Symbol>>,
    /// Its last parameter takes all remaining arguments.
    pub is_variadic: bool,
    /// Each token, and which parameter it names.
    pub body: Vec<(Token, Option<usize>)>,
    /// The preprocessor itself computes what it stands for.
    pub is_built_in: bool,
}

/// A token, and what is wrong there.
pub(super) type Fault = (Token, String);

impl Macro {
    /// Reads what follows `#define`, which starts with a name.
    pub fn parse(source: &Arc<Source>, name: Token, mut rest: &[Token]) -> Result<Self, Fault> {
        let mut indices = FxHashMap::default();
        let mut parameters = None;
        let mut is_variadic = false;
        if let [open, list @ ..] = rest
            && open.symbol == sym::L_PAREN
            && !open.has(Token::AFTER_SPACE)
        {
            let close = list.iter().position(|token| token.symbol == sym::R_PAREN);
            let close = close.ok_or((*open, "missing ')' in macro parameter list".to_owned()))?;
            let names = parameters.insert(Vec::new());
            let declared = list[..close].split(|token| token.symbol == sym::COMMA);
            for parameter in declared.filter(|_| close > 0) {
                let (symbol, takes_rest) = match parameter {
                    [only] if only.is_word() => (only.symbol, false),
                    [only] if only.symbol == sym::ELLIPSIS => (sym::VA_ARGS, true),
                    [word, dots] if word.is_word() && dots.symbol == sym::ELLIPSIS => {
                        (word.symbol, true)
                    }
                    _ => {
                        let at = *parameter.last().unwrap_or(open);
                        return Err((at, "invalid token in macro parameter list".into()));
                    }
                };
                if is_variadic {
                    return Err((parameter[0], "missing ')' in macro parameter list".into()));
                }
                if indices.insert(symbol, names.len()).is_some() {
                    return Err((
                        parameter[0],
                        format!("duplicate macro parameter name '{symbol}'"),
                    ));
                }
                names.push(symbol);
                is_variadic = takes_rest;
            }
            rest = &list[close + 1..];
        }

        let body: Vec<_> =
            rest.iter().map(|&token| (token, indices.get(&token.symbol).copied())).collect();
        for (end, token) in [("start", rest.first()), ("end", rest.last())] {
            if let Some(&token) = token.filter(|token| token.symbol == sym::PASTE) {
                return Err((token, format!("'##' cannot appear at {end} of macro expansion")));
            }
        }
        for (index, &token) in rest.iter().enumerate() {
            if token.symbol == sym::HASH
                && parameters.is_some()
                && !matches!(body.get(index + 1), Some((_, Some(_))))
            {
                return Err((token, "'#' is not followed by a macro parameter".into()));
            }
        }
        let source = source.clone();
        Ok(Self { source, name, parameters, is_variadic, body, is_built_in: false })
    }

    /// Whether one may redefine the other without a warning.
    pub fn means_the_same(&self, other: &Self) -> bool {
        let same_token = |(index, ((a, _), (b, _))): (usize, (&(Token, _), &(Token, _)))| {
            a.symbol == b.symbol
                && (index == 0 || a.has(Token::AFTER_SPACE) == b.has(Token::AFTER_SPACE))
        };
        (&self.parameters, self.is_variadic, self.is_built_in, self.body.len())
            == (&other.parameters, other.is_variadic, other.is_built_in, other.body.len())
            && self.body.iter().zip(&other.body).enumerate().all(same_token)
    }

    /// Where it was defined, if in a file.
    pub fn place(&self) -> Option<Place> {
        let range = self.name.offset..self.name.offset + u32::from(self.name.length);
        (!self.source.is_synthetic).then(|| self.source.place(range))
    }
}

/// Equal macros yield the same tokens, from the same places as far as a report can show.
impl PartialEq for Macro {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.source, &other.source) && self.name.offset == other.name.offset {
            return true;
        }
        let shows_no_place = |it: &Self| it.body.is_empty() || it.source.is_synthetic;
        shows_no_place(self) && shows_no_place(other) && self.means_the_same(other)
    }
}

impl Eq for Macro {}
