//! Rust fills generated types of random layouts, and a shader must find every value in them.

use std::fmt::Write;

use fastrand::Rng;
use gpu_harness::{Kind, Resource, compute, words};

use super::package::{Package, bytes};

const SHADERS: u64 = 24;
/// So that a 16-bit float holds every number of a buffer exactly.
const MAX_LEAVES: usize = 250;

const SCALARS: [&str; 10] = [
    "float",
    "int",
    "uint",
    "bool",
    "double",
    "int64_t",
    "uint64_t",
    "float16_t",
    "int16_t",
    "uint16_t",
];

enum Ty {
    Scalar(&'static str),
    Vector(&'static str, usize),
    Matrix { scalar: &'static str, rows: usize, columns: usize, row_major: bool },
    Array(Box<Ty>, usize),
    Enum,
    Struct(usize),
    Bits { signed: bool, width: u32 },
}

/// The structs of one shader, each made of earlier ones. The last is the buffers' type.
struct Structs(Vec<Vec<Ty>>);

impl Structs {
    fn random(rng: &mut Rng) -> Self {
        loop {
            let fields = |index| (0..rng.usize(1..7)).map(|_| field(rng, index)).collect();
            let structs = Self((0..3).map(fields).collect());
            if (8..=MAX_LEAVES).contains(&structs.leaves(&Ty::Struct(2))) {
                return structs;
            }
        }
    }

    fn leaves(&self, ty: &Ty) -> usize {
        match ty {
            Ty::Vector(_, length) => *length,
            Ty::Matrix { rows, columns, .. } => rows * columns,
            Ty::Array(element, length) => self.leaves(element) * length,
            Ty::Struct(index) => self.0[*index].iter().map(|field| self.leaves(field)).sum(),
            _ => 1,
        }
    }
}

fn field(rng: &mut Rng, structs: usize) -> Ty {
    match rng.u8(..6) {
        0 => Ty::Bits { signed: rng.bool(), width: rng.u32(2..20) },
        _ => value(rng, structs),
    }
}

fn value(rng: &mut Rng, structs: usize) -> Ty {
    let scalar = SCALARS[if rng.bool() { rng.usize(..4) } else { rng.usize(..SCALARS.len()) }];
    let (rows, columns) = (rng.usize(1..=4), rng.usize(1..=4));
    match rng.u8(..12) {
        0..3 => Ty::Vector(scalar, columns),
        3 => Ty::Matrix { scalar, rows, columns, row_major: rng.bool() },
        4 | 5 => Ty::Array(Box::new(value(rng, structs)), rng.usize(1..=3)),
        6..9 if structs > 0 => Ty::Struct(rng.usize(..structs)),
        9 => Ty::Enum,
        _ => Ty::Scalar(scalar),
    }
}

fn declaration(ty: &Ty, name: &str) -> String {
    match ty {
        Ty::Scalar(scalar) => format!("{scalar} {name}"),
        Ty::Vector(scalar, length) => format!("{scalar}{length} {name}"),
        Ty::Matrix { scalar, rows, columns, row_major } => {
            let order = if *row_major { "row_major" } else { "column_major" };
            format!("{order} {scalar}{rows}x{columns} {name}")
        }
        Ty::Array(element, length) => declaration(element, &format!("{name}[{length}]")),
        Ty::Enum => format!("Mode {name}"),
        Ty::Struct(index) => format!("S{index} {name}"),
        Ty::Bits { signed: true, width } => format!("int {name} : {width}"),
        Ty::Bits { signed: false, width } => format!("uint {name} : {width}"),
    }
}

/// Writes a Rust value, and beside it the HLSL that reads each of its numbers.
struct Filler<'a> {
    structs: &'a Structs,
    /// Ends the Rust name of each struct.
    layout: &'a str,
    reads: String,
    expected: Vec<u32>,
}

impl Filler<'_> {
    /// `path` is the value's place in HLSL. Only a field takes a real `bool` or a plain array.
    fn fill(&mut self, ty: &Ty, path: &str, is_field: bool) -> String {
        let number = self.expected.len() as u32 + 1;
        match ty {
            Ty::Scalar(scalar) => self.scalar(scalar, path, is_field),
            Ty::Vector(scalar, length) => {
                array(*length, |at| self.scalar(scalar, &format!("{path}[{at}]"), false))
            }
            Ty::Matrix { scalar, rows, columns, row_major } => {
                let rows = array(*rows, |row| {
                    self.fill(&Ty::Vector(scalar, *columns), &format!("{path}[{row}]"), false)
                });
                format!(
                    "hlsl::{}Major::from_rows({rows})",
                    if *row_major { "Row" } else { "Column" }
                )
            }
            Ty::Array(element, length) => {
                let all = array(*length, |at| self.fill(element, &format!("{path}[{at}]"), false));
                if is_field { all } else { all + ".into()" }
            }
            Ty::Enum => format!("Mode({})", self.read(path, number)),
            Ty::Struct(index) => {
                let fields = self.fields(&self.structs.0[*index], &format!("{path}."));
                format!("S{index}{}Init {{ {fields} }}.build()", self.layout)
            }
            Ty::Bits { signed: true, width } => {
                let negative = -1 - (number % (1 << (width - 1))).cast_signed();
                self.read(path, negative.cast_unsigned()).cast_signed().to_string()
            }
            Ty::Bits { width, .. } => self.read(path, !number % (1 << width)).to_string(),
        }
    }

    fn fields(&mut self, fields: &[Ty], prefix: &str) -> String {
        let field =
            |(at, ty)| format!("f{at}: {},", self.fill(ty, &format!("{prefix}f{at}"), true));
        fields.iter().enumerate().map(field).collect()
    }

    fn scalar(&mut self, scalar: &str, path: &str, is_field: bool) -> String {
        let number = self.expected.len() as u32 + 1;
        match scalar {
            "bool" => {
                let value = self.read(path, number.count_ones() % 2) == 1;
                if is_field { value.to_string() } else { format!("hlsl::Bool::new({value})") }
            }
            "float16_t" => format!("hlsl::Half::new({}.0)", self.read(path, number)),
            "float" | "double" => format!("{}.0", self.read(path, number)),
            "int64_t" | "uint64_t" => {
                self.read(&format!("({path} >> 32)"), number);
                format!("{number} << 32")
            }
            _ => self.read(path, number).to_string(),
        }
    }

    fn read(&mut self, path: &str, value: u32) -> u32 {
        writeln!(self.reads, "found[{}] = (uint){path};", self.expected.len()).unwrap();
        self.expected.push(value);
        value
    }
}

fn array(length: usize, element: impl FnMut(usize) -> String) -> String {
    format!("[{}]", (0..length).map(element).collect::<Vec<_>>().join(", "))
}

struct Case {
    hlsl: String,
    /// Prints the container and its three buffers.
    rust: String,
    expected: Vec<u32>,
}

fn case(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let structs = Structs::random(rng);
    let members: Vec<Ty> = (0..rng.usize(1..6)).map(|_| value(rng, 0)).collect();
    let mut hlsl = "enum Mode : uint { FIRST };\n".to_owned();
    for (index, fields) in structs.0.iter().enumerate() {
        let field = |(at, ty)| declaration(ty, &format!("f{at}")) + "; ";
        let fields: String = fields.iter().enumerate().map(field).collect();
        writeln!(hlsl, "struct S{index} {{ {fields}}};").unwrap();
    }
    // Every other `cbuffer` has its members placed by hand, last first.
    let mut row = 0;
    hlsl += "cbuffer Block : register(b1) {\n";
    let mut lines = Vec::new();
    for (at, ty) in members.iter().enumerate().rev() {
        let place = if seed % 2 == 1 { format!(" : packoffset(c{row})") } else { String::new() };
        lines.push(format!("{}{place};\n", declaration(ty, &format!("f{at}"))));
        row += structs.leaves(ty) + rng.usize(..2);
    }
    rng.shuffle(&mut lines);
    hlsl.extend(lines);

    let mut filler =
        Filler { structs: &structs, layout: "Constant", reads: String::new(), expected: vec![] };
    let constants = filler.fill(&Ty::Struct(2), "constants", false);
    let block = filler.fields(&members, "");
    filler.layout = "Structured";
    let element = filler.fill(&Ty::Struct(2), "elements[1]", false);
    write!(
        hlsl,
        "}};
         ConstantBuffer<S2> constants : register(b0);
         StructuredBuffer<S2> elements : register(t0);
         RWStructuredBuffer<uint> found : register(u0);
         [numthreads(1, 1, 1)] void main() {{\n{}}}",
        filler.reads
    )
    .unwrap();
    let rust = format!(
        "{{
            use shaders::case{seed}::*;
            println!(\"{{:?}}\", MAIN.dxil());
            println!(\"{{:?}}\", {constants}.as_bytes());
            println!(\"{{:?}}\", BlockInit {{ {block} }}.build().as_bytes());
            println!(\"{{:?}}\", hlsl::bytes_of(&[Default::default(), {element}]));
        }}\n"
    );
    Case { hlsl, rust, expected: filler.expected }
}

/// `HLSL_LAYOUT_SEED` moves on to other layouts.
#[test]
fn a_shader_finds_every_value_that_rust_wrote() {
    let first = std::env::var("HLSL_LAYOUT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let seeds = first..first + SHADERS;
    let cases: Vec<_> = seeds.map(|seed| (format!("case{seed}.hlsl"), case(seed))).collect();
    let files: Vec<_> = cases.iter().map(|(name, case)| (&**name, &*case.hlsl)).collect();
    let package = Package::new("args = [\"-enable-16bit-types\"]", &files);
    let printed = package.run(&cases.iter().map(|(_, case)| &*case.rust).collect::<String>());
    let mut printed = printed.lines().map(bytes);
    for (name, case) in &cases {
        let [dxil, constants, block, elements] = [(); 4].map(|()| printed.next().unwrap());
        let resources = [
            Resource::write(Kind::Raw, 0, vec![u32::MAX; case.expected.len()]),
            Resource::read(Kind::Constants, 0, rows(&constants)),
            Resource::read(Kind::Constants, 1, rows(&block)),
            Resource::read(Kind::Raw, 0, words(&elements)),
        ];
        assert_eq!(compute(&dxil, &resources)[0], case.expected, "{name}:\n{}", case.hlsl);
    }
}

/// A shader loads a constant buffer in whole rows.
fn rows(bytes: &[u8]) -> Vec<u32> {
    let mut words = words(bytes);
    words.resize(words.len().next_multiple_of(4), 0);
    words
}
