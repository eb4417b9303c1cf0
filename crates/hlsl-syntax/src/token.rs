//! Tokens, and the spellings that the front end knows by name.

use crate::Symbol;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub symbol: Symbol,
    /// Where it was written, in its file's text after lines were spliced.
    pub offset: u32,
    /// One more than the index of the expansion whose macro's body holds it, or zero.
    pub expansion: u32,
    /// The bytes at `offset` that stand for it.
    pub length: u16,
    pub kind: Kind,
    pub flags: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    String,
    Char,
    Punctuator,
    /// A character that HLSL has no use for, or a quote that nothing closes.
    Stray,
    /// Marks where a macro may be expanded again.
    EndOfMacro,
    /// Marks the end of what may be read.
    End,
}

impl Token {
    pub const AFTER_SPACE: u8 = 1;
    pub const STARTS_LINE: u8 = 2;
    /// Was met inside its own macro, and so is never expanded.
    pub const PAINTED: u8 = 4;

    /// Was made by `#`, `##` or a built-in macro, and so is written nowhere.
    pub const MADE: u8 = 8;
    /// The flags that a token keeps wherever a macro puts it.
    pub const LASTING: u8 = Self::PAINTED | Self::MADE;

    pub const END: Self =
        Self { symbol: sym::EMPTY, offset: 0, expansion: 0, length: 0, kind: Kind::End, flags: 0 };

    pub fn text(self) -> &'static str {
        self.symbol.as_str()
    }

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub fn is_word(self) -> bool {
        matches!(self.kind, Kind::Word)
    }

    /// A word that may name a variable, function or type.
    #[inline(always)]
    pub fn is_name(self) -> bool {
        let index = self.symbol.index();
        self.is_word() && (index < sym::BREAK.index() || index > sym::WHILE.index())
    }
}

/// Joins spellings, with one space wherever the source had any.
pub(crate) fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.has(Token::AFTER_SPACE) && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.text());
    }
    text
}

macro_rules! known_symbols {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($name),* }
        $(pub const $name: Symbol = Symbol::known(Index::$name as u32);)*
        pub const SPELLINGS: &[&str] = &[$($text),*];
    };
}

pub(crate) mod sym {
    use crate::Symbol;

    known_symbols! {
        EMPTY ""
        L_PAREN "(" R_PAREN ")" L_BRACKET "[" R_BRACKET "]" L_BRACE "{" R_BRACE "}"
        COMMA "," SEMICOLON ";" COLON ":" SCOPE "::" QUESTION "?" DOT "." ELLIPSIS "..." ARROW "->"
        HASH "#" PASTE "##" TILDE "~" NOT "!" INCREMENT "++" DECREMENT "--"
        PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AMPERSAND "&" BAR "|" CARET "^"
        SHIFT_LEFT "<<" SHIFT_RIGHT ">>" AND "&&" OR "||"
        EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
        ASSIGN "=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" STAR_ASSIGN "*=" SLASH_ASSIGN "/="
        PERCENT_ASSIGN "%=" AMPERSAND_ASSIGN "&=" BAR_ASSIGN "|=" CARET_ASSIGN "^="
        SHIFT_LEFT_ASSIGN "<<=" SHIFT_RIGHT_ASSIGN ">>="

        // Reserved words: `Token::is_name` relies on the first and the last of them.
        BREAK "break" CASE "case" CBUFFER "cbuffer" CLASS "class" COLUMN_MAJOR "column_major"
        CONST "const" CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else"
        ENUM "enum" EXPORT "export" EXTERN "extern" FALSE "false" FOR "for" GOTO "goto"
        GROUPSHARED "groupshared" IF "if" IN "in" INLINE "inline" INOUT "inout"
        NAMESPACE "namespace" NOINTERPOLATION "nointerpolation" NOPERSPECTIVE "noperspective"
        OPERATOR "operator" OUT "out" PACKOFFSET "packoffset" REGISTER "register" RETURN "return"
        ROW_MAJOR "row_major" SIGNED "signed" SIZEOF "sizeof" SNORM "snorm" STATIC "static"
        STRUCT "struct" SWITCH "switch" TBUFFER "tbuffer" TEMPLATE "template" THIS "this"
        TRUE "true" TYPEDEF "typedef" TYPENAME "typename" UNIFORM "uniform" UNION "union"
        UNORM "unorm" UNSIGNED "unsigned" USING "using" VOLATILE "volatile" WHILE "while"

        // Words that mean something only in some places.
        CENTER "center" CENTROID "centroid" CONSTEXPR "constexpr" DECLTYPE "decltype"
        GNU_DECLTYPE "__decltype"
        GLOBALLYCOHERENT "globallycoherent" INDICES "indices" INT "int" INTERFACE "interface"
        LINE "line" LINEADJ "lineadj" LINEAR "linear" PAYLOAD "payload" POINT "point"
        PRECISE "precise" PRIMITIVES "primitives" PRIVATE "private" PROTECTED "protected"
        PUBLIC "public" REORDERCOHERENT "reordercoherent"
        SAMPLE "sample" SAMPLER_STATE "sampler_state" SHARED "shared"
        STATIC_ASSERT "static_assert" C_STATIC_ASSERT "_Static_assert" STATIC_CAST "static_cast"
        TRIANGLE "triangle" TRIANGLEADJ "triangleadj" VERTICES "vertices"
        TECHNIQUE "technique" TECHNIQUE_UPPER "Technique" TECHNIQUE10 "technique10"
        TECHNIQUE11 "technique11"

        // The preprocessor's.
        DEFINE "define" DEFINED "defined" ELIF "elif" ENDIF "endif" ERROR "error" IFDEF "ifdef"
        IFNDEF "ifndef" INCLUDE "include" PRAGMA "pragma" UNDEF "undef" WARNING "warning"
        VA_ARGS "__VA_ARGS__" ZERO "0" ONE "1"
        LINE_MACRO "__LINE__" FILE_MACRO "__FILE__" COUNTER_MACRO "__COUNTER__"
        HAS_INCLUDE "__has_include"
        LEGACY_EXPANSION "-flegacy-macro-expansion"
        TARGET_STAGE "__SHADER_TARGET_STAGE" TARGET_MAJOR "__SHADER_TARGET_MAJOR"
        TARGET_MINOR "__SHADER_TARGET_MINOR"
    }
}
