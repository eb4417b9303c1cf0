//! The macros that exist before the first line: DXC's own, and those of `-D`.

use std::sync::{Arc, LazyLock};

use super::macros::Macro;
use super::{PreprocessOptions, Preprocessor};
use crate::Report;
use crate::source::Source;
use crate::token::sym;

pub(super) const LIBRARY_STAGE: u32 = 6;

/// Shaders test these to tell DXC from FXC, and to see which of its features they may use.
const CONSTANT: &[&str] = &[
    "__hlsl_dx_compiler 1",
    "__DXC_VERSION_MAJOR 1",
    "__DXC_VERSION_MINOR 9",
    "__DXC_VERSION_RELEASE 0",
    "__DXC_VERSION_COMMITS 0",
    "__SHADER_STAGE_PIXEL 0",
    "__SHADER_STAGE_VERTEX 1",
    "__SHADER_STAGE_GEOMETRY 2",
    "__SHADER_STAGE_HULL 3",
    "__SHADER_STAGE_DOMAIN 4",
    "__SHADER_STAGE_COMPUTE 5",
    "__SHADER_STAGE_LIBRARY 6",
    "__SHADER_STAGE_MESH 13",
    "__SHADER_STAGE_AMPLIFICATION 14",
    "__llvm__ 1",
    "__clang__ 1",
    "__clang_major__ 3",
    "__clang_minor__ 7",
    "__clang_patchlevel__ 0",
    "__GNUC__ 4",
    "__GNUC_MINOR__ 2",
    "__GNUC_PATCHLEVEL__ 1",
    "__has_feature(name) 0",
    "__has_extension(name) 0",
    "__has_builtin(name) 0",
    "__has_attribute(name) 0",
    "__has_cpp_attribute(name) 0",
    "__has_warning(name) 0",
    // Output must not depend on the time.
    "__DATE__ \"??? ?? ????\"",
    "__TIME__ \"??:??:??\"",
];

const BUILT_IN: &[&str] =
    &["__LINE__", "__FILE__", "__COUNTER__", "_Pragma(text)", "__has_include(name)"];

static ALWAYS: LazyLock<Vec<Arc<Macro>>> = LazyLock::new(|| {
    let define = |text: &str, is_built_in| {
        let definition = parse(text.to_owned()).expect("the predefined macros are well formed");
        Arc::new(Macro { is_built_in, ..definition })
    };
    let constant = CONSTANT.iter().map(|text| define(text, false));
    constant.chain(BUILT_IN.iter().map(|text| define(text, true))).collect()
});

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self, options: &PreprocessOptions) {
        for definition in ALWAYS.iter() {
            self.macros.set(definition.name.symbol, Some(definition.clone()));
        }
        let target = [
            ("__HLSL_VERSION", options.hlsl_version),
            ("__SHADER_TARGET_STAGE", options.stage),
            ("__SHADER_TARGET_MAJOR", options.shader_model.0),
            ("__SHADER_TARGET_MINOR", options.shader_model.1),
        ];
        let sixteen_bit = options.enable_16bit_types.then_some(("__HLSL_ENABLE_16_BIT", 1));
        for (name, value) in target.into_iter().chain(sixteen_bit) {
            self.define(name, &value.to_string());
        }
        for (name, value) in &options.defines {
            self.define(name, value);
        }
        // Kept among the macros, under a name that no token has, so that replays depend on it.
        self.macros
            .set(sym::LEGACY_EXPANSION, options.legacy_macro_expansion.then(|| ALWAYS[0].clone()));
        self.macros.take_recording();
    }

    fn define(&mut self, name: &str, value: &str) {
        match parse([name, value].join(" ")) {
            Ok(definition) => self.macros.set(definition.name.symbol, Some(Arc::new(definition))),
            Err(cause) => self.report(Report::error(format!("cannot define '{name}': {cause}"))),
        }
    }
}

fn parse(text: String) -> Result<Macro, String> {
    let (source, lexed) = Source::synthetic(text);
    match lexed.tokens.as_slice() {
        [name, rest @ ..] if name.is_word() && name.offset == 0 => {
            Macro::parse(&source, *name, rest).map_err(|(_, cause)| cause)
        }
        _ => Err("macro name must be an identifier".into()),
    }
}
