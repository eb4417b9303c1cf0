//! dxc's flags, as `cargo hlsl compile` and the `args` key take them.

use std::path::{Path, PathBuf};

use hlsl_dxil::Denormals;
use hlsl_sema::{Profile, Stage, root_signature};

use crate::options::{self, Options};

/// The files that a dxc command line names.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    pub inputs: Vec<PathBuf>,
    /// `-Fo`
    pub object: Option<PathBuf>,
    /// `-P`
    pub preprocess: bool,
    /// `-Fi`
    pub preprocessed: Option<PathBuf>,
    /// `-M`
    pub dependencies_only: bool,
    /// `-MD`
    pub dependencies: bool,
    /// `-MF`
    pub dependency_file: Option<PathBuf>,
}

/// One flag with its value, or a file's name.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// The indices of its first word and of the next argument's.
    pub words: (usize, usize),
    word: &'a str,
    flag: Option<&'static Flag>,
    value: Option<&'a str>,
}

struct Flag {
    name: &'static str,
    /// What the help calls its value, if it takes one.
    value: &'static str,
    help: &'static str,
    action: Action,
}

enum Action {
    Set(fn(&mut Options)),
    Parse(fn(&mut Options, &str) -> Result<(), String>),
    Include,
    Output(fn(&mut Paths, PathBuf)),
}

use Action::{Include, Output, Parse, Set};

const fn flag(name: &'static str, value: &'static str, help: &'static str, action: Action) -> Flag {
    Flag { name, value, help, action }
}

#[rustfmt::skip]
static FLAGS: &[Flag] = &[
    flag("T", "PROFILE", "The target, such as ps_6_6 or lib_6_3", Parse(Options::set_profile)),
    flag("E", "NAME", "The entry point [default: main]", Parse(set_entry)),
    flag("D", "NAME[=VALUE]", "Define a macro", Parse(define)),
    flag("I", "DIR", "Search a folder for includes", Include),
    flag("Fo", "FILE", "Write the signed container", Output(|to, path| to.object = Some(path))),
    flag("P", "", "Preprocess only, to the file of -Fi", Output(|to, _| to.preprocess = true)),
    flag("Fi", "FILE", "Where -P writes [default: the input's stem and .i]", Output(|to, path| to.preprocessed = Some(path))),
    flag("M", "", "Print the dependencies as a Make rule, and stop", Output(|to, _| to.dependencies_only = true)),
    flag("MD", "", "Write the dependencies too, as a Make rule", Output(|to, _| to.dependencies = true)),
    flag("MF", "FILE", "Where they go [default: the output's stem and .d]", Output(|to, path| to.dependency_file = Some(path))),
    flag("HV", "YEAR", "The language: 2016, 2017, 2018, 2021 or 202x [default: 2021]", Parse(Options::set_language)),
    flag("flegacy-macro-expansion", "", "Expand the operands of ## before pasting, as FXC does", Set(|it| it.legacy_macros = true)),
    flag("Od", "", "Tell the driver not to optimise", Set(|it| it.request.dxil.unoptimized = true)),
    flag("O0", "", "", Set(optimize)),
    flag("O1", "", "", Set(optimize)),
    flag("O2", "", "", Set(optimize)),
    flag("O3", "", "Optimise; -O0 to -O2 give the same code [default]", Set(optimize)),
    flag("Zpr", "", "Matrices are row-major", Set(|it| it.request.language.row_major = true)),
    flag("Zpc", "", "Matrices are column-major [default]", Set(|it| it.request.language.row_major = false)),
    flag("Gis", "", "Strict IEEE arithmetic", Set(|it| it.request.dxil.ieee_strict = true)),
    flag("WX", "", "Treat warnings as errors", Set(|it| it.warnings.deny = true)),
    flag("no-warnings", "", "Show no warnings", Set(|it| it.warnings.hide = true)),
    flag("Wno-", "GROUP", "Hide one group of warnings, as in -Wno-conversion", Parse(allow)),
    flag("enable-16bit-types", "", "Make half and the min types 16 bits wide", Set(|it| it.request.language.native_16bit = true)),
    flag("auto-binding-space", "SPACE", "The space of resources that name no register", Parse(set_space)),
    flag("rootsig-define", "MACRO", "Take the root signature from a macro", Parse(Options::set_root_signature_macro)),
    flag("force-rootsig-ver", "VERSION", "rootsig_1_0 or rootsig_1_1 [default: rootsig_1_1]", Parse(set_root_version)),
    flag("denorm", "MODE", "32-bit denormals: any, preserve or ftz", Parse(set_denormals)),
    flag("validator-version", "VERSION", "The validator to write for: 1.6 to 1.8", Parse(set_validator)),
    flag("all-resources-bound", "", "Promise that every resource is bound", Set(|it| it.request.dxil.all_resources_bound = true)),
    flag("res-may-alias", "", "UAVs may alias other resources", Set(|it| it.request.dxil.resources_may_alias = true)),
    flag("enable-payload-qualifiers", "", "Honour payload access qualifiers", Set(|it| it.request.dxil.payload_qualifiers = Some(true))),
    flag("disable-payload-qualifiers", "", "Ignore payload access qualifiers", Set(|it| it.request.dxil.payload_qualifiers = Some(false))),
    flag("Qstrip_reflect", "", "Leave out reflection data", Set(|it| it.request.dxil.strip_reflection = true)),
    flag("Qstrip_rootsignature", "", "Leave out the root signature", Set(|it| it.request.dxil.strip_root_signature = true)),
    // These ask for what is always so.
    flag("Qstrip_debug", "", "", Set(|_| ())),
    flag("Qstrip_priv", "", "", Set(|_| ())),
    flag("nologo", "", "", Set(|_| ())),
];

/// Flags of dxc's that we lack and that take the next word, which is then no file's name.
const FOREIGN_WITH_VALUE: &[&str] = &["Fd", "Fc", "Fe", "Fh", "Fre", "Frs", "Fsh", "Vn", "exports"];

const DENORMALS: [(&str, Denormals); 3] =
    [("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];

fn optimize(options: &mut Options) {
    options.request.dxil.unoptimized = false;
}

fn set_entry(options: &mut Options, name: &str) -> Result<(), String> {
    options.request.entries = vec![name.to_owned()];
    Ok(())
}

fn define(options: &mut Options, text: &str) -> Result<(), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    options.define(name, value)
}

fn allow(options: &mut Options, group: &str) -> Result<(), String> {
    options.warnings.allowed.push(group.to_owned());
    Ok(())
}

fn set_space(options: &mut Options, text: &str) -> Result<(), String> {
    let space = text.parse().map_err(|_| format!("'{text}' is not the number of a space"))?;
    options.request.auto_binding_space = Some(space);
    Ok(())
}

fn set_root_version(options: &mut Options, text: &str) -> Result<(), String> {
    use root_signature::Version::{V1_0, V1_1};
    let versions = [("rootsig_1_0", V1_0), ("rootsig_1_1", V1_1)];
    options.request.dxil.root_signature_version =
        options::choose("root signature version", text, &versions)?;
    Ok(())
}

fn set_denormals(options: &mut Options, text: &str) -> Result<(), String> {
    options.request.dxil.denormals = options::choose("denormal mode", text, &DENORMALS)?;
    Ok(())
}

fn set_validator(options: &mut Options, text: &str) -> Result<(), String> {
    let minor = hlsl_dxil::VALIDATORS.into_iter().find(|minor| text == format!("1.{minor}"));
    let minor = minor.ok_or(format!("validator version '{text}' is not one of 1.6 to 1.8"))?;
    options.request.dxil.validator = Some(minor);
    Ok(())
}

/// The lines of `--help` that list the flags.
pub fn help() -> String {
    let lines = FLAGS.iter().filter(|flag| !flag.help.is_empty()).map(|flag| {
        let gap = if flag.name.ends_with('-') { "" } else { " " };
        format!("  {:<30}{}\n", format!("-{}{gap}{}", flag.name, flag.value), flag.help)
    });
    lines.collect()
}

/// Groups words into arguments.
pub fn split<S: AsRef<str>>(words: &[S]) -> Vec<Argument<'_>> {
    let (mut arguments, mut next) = (Vec::new(), 0);
    while let Some(word) = words.get(next).map(S::as_ref) {
        let first = next;
        next += 1;
        let (flag, mut value) = recognize(word).unzip();
        let is_foreign = || FOREIGN_WITH_VALUE.contains(&word.trim_start_matches(['-', '/']));
        let takes_value = flag.map_or_else(is_foreign, |flag| !flag.value.is_empty());
        if takes_value && value.is_none_or(str::is_empty) {
            value = words.get(next).map(S::as_ref);
            next = words.len().min(next + 1);
        }
        arguments.push(Argument { words: (first, next), word, flag, value });
    }
    arguments
}

/// The flag that a word begins with, and the value that is joined to it.
fn recognize(word: &str) -> Option<(&'static Flag, &str)> {
    let text = word.strip_prefix(['-', '/'])?;
    // dxc takes `-all_resources_bound` too.
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte };
    let is_exact = |flag: &&Flag| flag.name.bytes().map(plain).eq(text.bytes().map(plain));
    if let Some(flag) = FLAGS.iter().find(is_exact) {
        return Some((flag, ""));
    }
    // Elsewhere than on Windows, `/Data/a.hlsl` is a path.
    if word.starts_with('/') && !cfg!(windows) && !is_slash_flag(word) {
        return None;
    }
    let mut with_values = FLAGS.iter().filter(|flag| !flag.value.is_empty());
    with_values.find_map(|flag| Some((flag, text.strip_prefix(flag.name)?)))
}

impl Argument<'_> {
    /// Whether it is a flag of ours that changes how a shader is compiled.
    pub fn is_option(&self) -> bool {
        self.flag.is_some_and(|flag| !matches!(flag.action, Output(_)))
    }

    /// Whether it is a flag that we lack, or a file's name.
    pub fn is_foreign(&self) -> bool {
        self.flag.is_none()
    }

    /// Folders are relative to `base`.
    pub fn apply(&self, base: &Path, to: &mut Options, paths: &mut Paths) -> Result<(), String> {
        let word = self.word;
        let Some(flag) = self.flag else {
            if word.starts_with('-') || is_slash_flag(word) {
                return Err(unknown(word));
            }
            paths.inputs.push(word.into());
            return Ok(());
        };
        let value = self.value.ok_or_else(|| format!("'{word}' needs a value: {}", flag.value))?;
        match flag.action {
            Set(set) => set(to),
            Parse(parse) => parse(to, value).map_err(|why| format!("-{}: {why}", flag.name))?,
            Include => to.include_dirs.push(options::resolve(base, value)),
            Output(set) => set(paths, value.into()),
        }
        Ok(())
    }
}

fn is_slash_flag(word: &str) -> bool {
    word.strip_prefix('/').is_some_and(|name| !name.contains(['/', '\\', '.']))
}

fn unknown(word: &str) -> String {
    let name = word.trim_start_matches(['-', '/']);
    let names = FLAGS.iter().map(|flag| flag.name);
    let help = match crate::report::closest(name, names).filter(|_| name.len() > 3) {
        Some(name) => format!("did you mean '-{name}'?"),
        None => "`cargo hlsl compile --help` lists the flags; for dxc's others, \
                 set `backend = \"dxc\"` in Cargo.toml"
            .to_owned(),
    };
    format!("the flag '{word}' is not supported\n{help}")
}

/// Reads a command line on top of `options`.
pub fn parse<S: AsRef<str>>(words: &[S], options: &mut Options) -> Result<Paths, String> {
    let (arguments, mut paths) = (split(words), Paths::default());
    for argument in &arguments {
        argument.apply(Path::new(""), options, &mut paths)?;
    }
    // Before dxc had -Fi, the word after -P named the output.
    if paths.preprocess && paths.preprocessed.is_none() && paths.inputs.len() == 2 {
        let is_preprocess = |it: &&Argument| it.flag.is_some_and(|flag| flag.name == "P");
        let after = arguments.iter().find(is_preprocess).and_then(|it| words.get(it.words.1));
        paths.preprocessed = after.map(|word| word.as_ref().into());
        paths.inputs.retain(|input| Some(input) != paths.preprocessed.as_ref());
    }
    Ok(paths)
}

/// Gives options dxc's defaults: one entry point called `main`, and none in a library.
pub fn default_entry(options: &mut Options) {
    let request = &mut options.request;
    if request.stage == Some(Stage::Library) {
        request.entries.clear();
    } else if request.entries.is_empty() {
        request.entries.push("main".into());
    }
}

pub fn spell_target(profile: Profile, entry: Option<&str>) -> Vec<String> {
    let entry = entry.into_iter().flat_map(|name| ["-E".to_owned(), name.to_owned()]);
    ["-T".to_owned(), profile.to_string()].into_iter().chain(entry).collect()
}

/// The flags that give dxc these options, all but the profile and the entry point.
/// Text that is already preprocessed must not meet its macros again.
pub fn spell(options: &Options, with_macros: bool) -> Vec<String> {
    let Options { request, warnings, .. } = options;
    let (language, dxil) = (&request.language, &request.dxil);
    let switches = [
        ("-Od", dxil.unoptimized),
        ("-flegacy-macro-expansion", options.legacy_macros),
        ("-Zpr", language.row_major),
        ("-Gis", dxil.ieee_strict),
        ("-WX", warnings.deny),
        ("-no-warnings", warnings.hide),
        ("-enable-16bit-types", language.native_16bit),
        ("-all_resources_bound", dxil.all_resources_bound),
        ("-res_may_alias", dxil.resources_may_alias),
        ("-enable-payload-qualifiers", dxil.payload_qualifiers == Some(true)),
        ("-disable-payload-qualifiers", dxil.payload_qualifiers == Some(false)),
        ("-Qstrip_reflect", dxil.strip_reflection),
        ("-Qstrip_rootsignature", dxil.strip_root_signature),
    ];
    let mut words: Vec<String> = switches.iter().filter(|it| it.1).map(|it| it.0.into()).collect();
    words.extend(warnings.allowed.iter().map(|group| format!("-Wno-{group}")));
    let year = options::LANGUAGES.iter().find(|it| it.1 == language.version).map(|it| it.0);
    let is_old_root = dxil.root_signature_version == root_signature::Version::V1_0;
    let denormals = DENORMALS[1..].iter().find(|it| it.1 == dxil.denormals).map(|it| it.0);
    let mut valued = vec![
        ("-HV", year.map(str::to_owned)),
        ("-auto-binding-space", request.auto_binding_space.map(|space| space.to_string())),
        ("-rootsig-define", options.root_signature_macro.clone()),
        ("-force-rootsig-ver", is_old_root.then(|| "rootsig_1_0".into())),
        ("-denorm", denormals.map(str::to_owned)),
    ];
    if with_macros {
        valued.extend(options.include_dirs.iter().map(|it| ("-I", Some(it.display().to_string()))));
        valued.extend(options.defines.iter().map(|it| ("-D", Some(format!("{}={}", it.0, it.1)))));
    }
    let given = valued.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    words.extend(given.flatten());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<(Options, Paths), String> {
        let mut options = Options::default();
        parse(&line.split(' ').collect::<Vec<_>>(), &mut options).map(|paths| (options, paths))
    }

    #[test]
    fn values_are_joined_or_separate() {
        let joined = read("-Tps_6_6 -EMain -DA=2 -DB -Iinc -HV2018 -Fob.dxil a.hlsl").unwrap();
        let apart = read("/T ps_6_6 /E Main -D A=2 -D B=1 -I inc -HV 2018 -Fo b.dxil a.hlsl");
        assert_eq!(joined.0, apart.unwrap().0);
        assert_eq!(joined.0.defines, [("A".into(), "2".into()), ("B".into(), "1".into())]);
        assert_eq!(joined.1.object.unwrap(), Path::new("b.dxil"));
    }

    #[test]
    fn both_forms_of_preprocess_name_the_output() {
        for line in ["-P out.i a.hlsl", "a.hlsl -P out.i", "-P a.hlsl -Fi out.i"] {
            let paths = read(line).unwrap().1;
            assert_eq!(paths.inputs, [Path::new("a.hlsl")]);
            assert_eq!(paths.preprocessed.unwrap(), Path::new("out.i"));
        }
    }

    #[test]
    fn spelled_options_read_back_the_same() {
        let line = "-Od -Zpr -Gis -WX -no-warnings -enable-16bit-types -all-resources-bound \
                    -res-may-alias -disable-payload-qualifiers -Qstrip_reflect -Qstrip_rootsignature \
                    -Wno-conversion -HV 2018 -auto-binding-space 3 -rootsig-define RS \
                    -force-rootsig-ver rootsig_1_0 -denorm ftz -flegacy-macro-expansion -I inc -D A=1";
        let options = read(line).unwrap().0;
        assert_eq!(read(&spell(&options, true).join(" ")).unwrap().0, options);
    }

    #[test]
    fn bad_flags_are_named() {
        let error = |line| read(line).unwrap_err();
        assert!(error("-spirv").starts_with("the flag '-spirv' is not supported"));
        assert!(error("/Zi").starts_with("the flag '/Zi' is not supported"));
        assert!(error("-enable-16bit-type").ends_with("did you mean '-enable-16bit-types'?"));
        assert_eq!(error("a.hlsl -T"), "'-T' needs a value: PROFILE");
        assert!(error("-T ps_5_0").starts_with("-T: unknown profile 'ps_5_0'"));
    }
}
