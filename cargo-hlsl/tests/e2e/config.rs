//! `[package.metadata.hlsl]`.

use crate::support::*;

const HLSL: &str = "[package.metadata.hlsl]\n";
const SHADER: &str = "[[package.metadata.hlsl.shader]]\npath = \"a.hlsl\"\n";
const PIPELINE: &str = "[[package.metadata.hlsl.pipeline]]\nname = \"p\"\n";

#[test]
fn an_error_names_its_key_and_line() {
    let project = Project::new("").with("a.hlsl", shader("1"));
    for (table, line, message) in [
        (HLSL, "shader-modle = \"6.6\"", "did you mean `shader-model`?"),
        (HLSL, "shader-model = \"5.1\"", "`shader-model`: unknown shader model '5.1'"),
        (HLSL, "include = \"inc\"", "`include` must be a list of folders, but this is a string"),
        (HLSL, "include = [1]", "`include` must be a string, but this is an integer"),
        (HLSL, "hot-reload = \"yes\"", "`hot-reload` must be true or false"),
        (HLSL, "backend = \"fxc\"", "did you mean `dxc`?"),
        (HLSL, "adapters = [\"window\"]", "did you mean `windows`?"),
        (HLSL, "defines = { \"A B\" = 1 }", "'A B' is not a macro's name"),
        (HLSL, "defines = { A = \"1\\n#error\" }", "holds a line break"),
        (HLSL, "args = [\"-Zi\"]", "the flag '-Zi' is not supported"),
        (HLSL, "args = [\"-Fo\", \"x\"]", "`args` cannot hold '-Fo'"),
        (HLSL, "exclude = [\"a**\"]", "is not a glob"),
        (HLSL, "entry = \"main\"", "it belongs in a [[package.metadata.hlsl.shader]] table"),
        (HLSL, "shader = { path = \"a.hlsl\" }", "each written [[package.metadata.hlsl.shader]]"),
        (HLSL, "shader = [{ name = \"a\" }]", "this shader has no `path`"),
        (HLSL, "shader = [{ path = \"b.hlsl\" }]", "did you mean 'a.hlsl'?"),
        (HLSL, "shader = [{ path = \"*.fx\" }]", "no file matches '*.fx'"),
        (SHADER, "entyr = \"main\"", "did you mean `entry`?"),
        (SHADER, "stage = \"compte\"", "did you mean `compute`?"),
        (SHADER, "variants = { A = [] }", "at least one value"),
        (SHADER, "variants = { A = [1, 1] }", "listed twice"),
        (SHADER, "exclude-variants = [{ A = 1 }]", "unknown key `A`"),
        (PIPELINE, "entries = [\"a::mian\"]", "mian"),
        (PIPELINE, "root-constant = []", "did you mean `root-constants`?"),
    ] {
        project.configure(&format!("{table}{line}"));
        let number = PACKAGE.lines().count() + table.lines().count() + 1;
        project.fail("build").says(&format!("Cargo.toml:{number}:")).says(message);
    }
    project.configure(&format!("{SHADER}entry = \"mian\""));
    project.fail("build").says("a.hlsl:1:").says("mian");
    let axes: Vec<_> = (0..40).map(|axis| format!("A{axis} = [0, 1]")).collect();
    project.configure(&format!("{SHADER}variants = {{ {} }}", axes.join(", ")));
    project.fail("build").says("the limit of 65536 variants");
    assert!(project.outputs().is_empty());
}

#[test]
fn tables_name_files_outside_discovery_and_override_the_package() {
    let project = Project::new(
        r#"[package.metadata.hlsl]
        shader-model = 6.2
        exclude = ["old", "*.wip.hlsl"]
        defines = { N = 1 }
        shader = [
            { path = "effects/*.fx" },
            { path = "effects/Two.FX", defines = { N = 2 }, name = "second", profile = "cs_6_5" },
            { path = '..\outside\paint.hlsl', entry = "Paint", stage = "pixel" },
        ]"#,
    );
    project.write("found.hlsl", shader("2"));
    project.write("effects/one.fx", shader("N"));
    project.write("effects/two.fx", shader("N"));
    project.write("effects/header.fx", "float unused;");
    project.write("../outside/paint.hlsl", "float4 Paint() : SV_Target { return N; }");
    project.write("shaders/old/a.hlsl", "not HLSL");
    project.write("shaders/b.wip.hlsl", "not HLSL");
    project.run("build");
    let names = ["found.main.dxil", "one.main.dxil", "paint.Paint.dxil", "second.main.dxil"];
    assert_eq!(project.containers(), names);
    project.run("compile effects/two.fx -T cs_6_5 -DN=2 -Fo two.dxil");
    project.run("compile effects/one.fx -T cs_6_2 -DN=1 -Fo one.dxil");
    let (direct, built) = (files_in(&project.root), project.outputs());
    assert!(
        direct["two.dxil"] == built["second.main.dxil"]
            && direct["one.dxil"] == built["one.main.dxil"]
    );
}

#[test]
fn unused_resources_keep_their_registers_unless_stripped() {
    let project =
        Project::new("").with("a.hlsl", format!("RWBuffer<int> unused;\n{}", shader("1")));
    project.build(1);
    assert_eq!(registers(&project.outputs()["a.main.dxil"]), "u1");
    project.configure(&format!("{HLSL}unused-bindings = \"strip\""));
    project.build(1).says("a.hlsl: its settings changed");
    assert_eq!(registers(&project.outputs()["a.main.dxil"]), "u0");
}

#[test]
fn variants_that_preprocess_alike_compile_once() {
    let variants = "variants = { N = [1, 2, 3], IDLE = [false, true] }\n\
                    exclude-variants = [{ N = 3, IDLE = true }]";
    let project = Project::new(&format!("{SHADER}{variants}")).with("a.hlsl", shader("min(N, 2)"));
    project.build(3);
    assert_eq!(project.containers().len(), 2, "equal containers are stored once");
    assert_eq!(project.read("target/hlsl/demo/manifest.json").matches("\"module\"").count(), 5);
    project.write("a.hlsl", format!("#if N == 2\n#error two\n#endif\n{}", shader("N")));
    project.fail("build").says("in 2 variants, first N=2, IDLE=0");
}

#[test]
fn variants_share_one_numbering() {
    let text = format!("#if EXTRA\nRWBuffer<int> extra;\n#endif\n{}", shader("EXTRA"));
    let project = Project::new(&format!("{SHADER}variants = {{ EXTRA = [false, true] }}"))
        .with("a.hlsl", text);
    project.run("build");
    let used: Vec<_> =
        project.containers().iter().map(|it| registers(&project.outputs()[it])).collect();
    assert_eq!(used, ["u1", "u1"]);
    project.run("inspect a.hlsl").prints("u1");
    project.build(0);
}

#[test]
fn the_listed_commands_give_the_same_containers() {
    let metadata =
        format!("{SHADER}variants = {{ N = [1, 2] }}\nargs = [\"-Gis\"]\ninclude = [\"inc\"]");
    let project =
        Project::new(&metadata).with("a.hlsl", including("v.h")).with("inc/v.h", "#define VALUE N");
    project.build(2);
    let (listed, outputs) = (project.run("check --commands").stdout, project.outputs());
    assert_eq!(listed.lines().count(), 2);
    for line in listed.lines() {
        let words: Vec<String> = serde_json::from_str(line).unwrap();
        let output = hlsl_build::compile_file(&words[0], &words[1..], &hlsl_build::Disk);
        assert!(outputs.values().any(|bytes| Some(bytes) == output.container.as_ref()));
    }
}
