//! Each `snapshots/NAME.hlsl` compiles to the IR in `NAME.ir`, with the verifier run after every
//! pass. `UPDATE_EXPECT=1` refreshes the expectations.

use expect_test::expect_file;
use hlsl_ir::{Options, Request};
use hlsl_sema::interface::{EntryPoint, Resources, Root, find_function};
use hlsl_sema::{CheckCache, Profile, ShaderModel, Stage, builtin_name_kind};

fn listing(source: &str, options: Options) -> String {
    let (_, unit, diagnostics) = hlsl_syntax::parse_source(source, builtin_name_kind);
    assert_eq!(diagnostics, []);
    let (program, diagnostics) =
        hlsl_sema::check(&unit, &Default::default(), &CheckCache::default());
    let function = find_function(&program, "main").expect("there is an entry point");
    assert!(!diagnostics.iter().any(|it| it.is_error()), "{diagnostics:#?}");
    let (resources, stage) = (Resources::new(&program), Stage::Pixel);
    let (entry, diagnostics) = EntryPoint::new(&resources, Root { function, stage });
    assert_eq!(diagnostics, []);
    let (module, diagnostics) = hlsl_ir::compile(&Request {
        resources: &resources,
        entries: entry.as_slice(),
        exports: &[],
        profile: Profile { stage, model: ShaderModel { minor: 6 } },
        options: Options { verify: true, ..options },
    });
    assert_eq!(diagnostics, []);
    hlsl_ir::print(&module.expect("there are no errors"))
}

macro_rules! snapshots {
    ($($name:ident $($option:ident)?,)*) => {$(
        #[test]
        fn $name() {
            let source = include_str!(concat!("snapshots/", stringify!($name), ".hlsl"));
            let options = Options { $($option: true,)? ..Options::default() };
            let expected = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/", stringify!($name), ".ir");
            expect_file![expected].assert_eq(&listing(source, options));
        }
    )*};
}

snapshots! {
    arrays,
    convergence,
    dead_code,
    early_exits,
    fall_through,
    flattening,
    folding,
    handles,
    loads,
    precise,
    strict ieee_strict,
    unoptimized unoptimized,
    unrolling,
    waiting,
}
