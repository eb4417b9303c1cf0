use std::path::Path;

use hlsl_syntax::{MemoryFiles, PreprocessOptions, Session, parse, preprocess};

use super::*;

/// The endings change what the header declared, which must not reach the other shaders.
#[test]
fn a_shader_is_the_same_whichever_were_checked_before_it() {
    let padding: String = (0..40).map(|n| format!("static const int pad{n} = {n};\n")).collect();
    let header = format!(
        "float late(); struct Later; template<typename T> T twice(T x);
        float warns(float2 v) {{ return v; }}
        float early() {{ static float total[2]; return twice(late()) + total[1]; }}
        {padding}"
    );
    let endings = [
        "float late() { return 1; } struct Later { int a; };",
        "template<typename T> T twice(T x) { return x + x; } static float pad3;",
        "struct Later { float b; }; float late() { return missing; }",
    ];
    let (session, shared) = (Session::default(), CheckCache::default());
    for ending in endings.iter().cycle().take(9) {
        let files = MemoryFiles::default().with("shader.hlsl", format!("{header}{ending}"));
        let source =
            preprocess(&session, &files, Path::new("shader.hlsl"), &PreprocessOptions::default());
        let (unit, _) = parse(&source, builtin_name_kind);
        let run = |cache| format!("{:?}", check(&unit, &Options::default(), cache));
        let fresh = CheckCache::default();
        assert!(run(&shared) == run(&fresh), "{ending}");
        session.next_build();
    }
}
