//! `#pragma`. Those that DXC does not know are ignored, as it ignores them.

use super::chunk::Pragma;
use super::stretch::Reader;
use crate::token::{Kind, Token};
use crate::{Severity, Symbol, limits, literal};

impl Reader<'_, '_> {
    pub fn pragma(&mut self, tokens: &[Token]) {
        let [name, operands @ ..] = tokens else { return };
        let pragma = match name.text() {
            "once" => {
                self.says_once = true;
                return;
            }
            "message" => {
                let operands = self.expand_all(operands);
                let strings = operands.iter().filter(|token| token.kind == Kind::String);
                let text: String = strings.map(|token| literal::string(token.text())).collect();
                return self.warn(*name, "#pragma-messages", text);
            }
            "pack_matrix" => match spellings(&self.expand_all(operands))[..] {
                ["(", "row_major", ")"] => Pragma::PackMatrix { row_major: true },
                ["(", "column_major", ")"] => Pragma::PackMatrix { row_major: false },
                _ => return self.ignore(*name, "(row_major) or (column_major)"),
            },
            "dxc" => match spellings(operands)[..] {
                ["diagnostic", "push"] => Pragma::PushDiagnostics,
                ["diagnostic", "pop"] => Pragma::PopDiagnostics,
                ["diagnostic", action @ ("ignored" | "warning" | "error" | "fatal"), option]
                    if option.starts_with("\"-W") && operands[2].kind == Kind::String =>
                {
                    let severity = match action {
                        "ignored" => None,
                        "warning" => Some(Severity::Warning),
                        _ => Some(Severity::Error),
                    };
                    Pragma::Diagnostics(Symbol::intern(&option[3..option.len() - 1]), severity)
                }
                _ => return self.ignore(*name, "diagnostic push, pop, or ignored \"-WNAME\""),
            },
            _ => return,
        };
        if self.shader.output.pragmas.len() + self.chunk.pragmas.len() == limits::PRAGMAS {
            return self.exceed(*name, "the shader has more pragmas", limits::PRAGMAS);
        }
        self.chunk.pragmas.push((self.chunk.tokens.len() as u32, pragma));
    }

    fn ignore(&mut self, name: Token, expected: &str) {
        let message = format!("'#pragma {}' ignored: expected {expected}", name.symbol);
        self.warn(name, "ignored-pragmas", message);
    }
}

fn spellings(tokens: &[Token]) -> Vec<&'static str> {
    tokens.iter().map(|token| token.text()).collect()
}
