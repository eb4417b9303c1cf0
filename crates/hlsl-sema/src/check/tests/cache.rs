use super::*;

/// What is remembered of uncalled functions must change neither the program nor its diagnostics.
#[test]
fn a_warm_cache_gives_what_a_cold_one_does() {
    let source = "template<typename T> struct Box { T value; };
        float clean() { static float total[2]; Box<int> box; return total[1] + box.value; }
        float warns(float2 v) { return v; }
        float main() { return 1; }";
    let (_, unit, _) = parse_source(source, builtin_name_kind);
    let cache = CheckCache::default();
    let run = || {
        let checker = Checker::declare(&unit, &Options::default());
        let main = checker.program().functions.keys().next_back().expect("main is last");
        let (program, diagnostics) = checker.finish(&[main], &cache);
        (program.globals.len(), program.types.structs.len(), program.exprs.len(), diagnostics)
    };
    let (cold, warm) = (run(), run());
    assert_eq!(cold, warm);
    assert_eq!((cold.0, cold.1, cold.3.len()), (0, 0, 1));
}
