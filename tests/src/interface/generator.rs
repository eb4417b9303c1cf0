//! Random declarations: buffers, resources, structs of resources and signatures.

use fastrand::Rng;

const SCALARS: [&str; 6] = ["float", "float", "float", "int", "uint", "bool"];
const WIDE: [&str; 3] = ["double", "int64_t", "uint64_t"];
const NATIVE_16_BIT: [&str; 3] = ["half", "int16_t", "uint16_t"];
const MIN_PRECISION: [&str; 4] = ["half", "min16float", "min16int", "min16uint"];
const INTERPOLATIONS: [&str; 5] =
    ["nointerpolation", "centroid", "noperspective", "sample", "noperspective centroid"];

/// Each type, its register letter, and an expression that reads a number from a resource `@`.
const RESOURCES: [(&str, char, &str); 10] = [
    ("StructuredBuffer<float2>", 't', "@[0].x"),
    ("Buffer<int>", 't', "@[0]"),
    ("Texture2D<float>", 't', "@[uint2(0, 0)]"),
    ("Texture3D", 't', "@[uint3(0, 0, 0)].x"),
    ("Texture2DMSArray<uint>", 't', "@.Load(0, 0)"),
    ("ByteAddressBuffer", 't', "@.Load(0)"),
    ("RWBuffer<uint>", 'u', "@[0]"),
    ("RWTexture1DArray<float>", 'u', "@[uint2(0, 0)]"),
    ("RWByteAddressBuffer", 'u', "@.Load(0)"),
    ("SamplerState", 's', "picture.SampleLevel(@, 0, 0).x"),
];

/// A file, less the bodies of its entry points `vertex` and `pixel`.
pub struct Declarations {
    text: String,
    /// Each gives a number from one variable or resource.
    reads: Vec<String>,
    signatures: [String; 2],
    pub native_16bit: bool,
    pub row_major: bool,
    pub has_unbounded_array: bool,
}

impl Declarations {
    pub fn new(rng: &mut Rng) -> Self {
        let native_16bit = rng.bool();
        let mut writer = Writer {
            mixes_numbers_in: rng.u8(0..3) == 0,
            rng,
            native_16bit,
            text: "Texture2D picture : register(t0, space9);\n".into(),
            names: 0,
            reads: Vec::new(),
            data_structs: Vec::new(),
            resource_structs: Vec::new(),
            has_unbounded_array: false,
        };
        // In a struct, DXC counts no register for a member whose type the shader never uses.
        for (number, kind @ (_, letter, _)) in RESOURCES.into_iter().enumerate() {
            writer.variable(
                &Shape::resource(kind),
                &format!(" : register({letter}{number}, space8)"),
            );
        }
        for _ in 0..writer.rng.usize(3..14) {
            match writer.rng.u8(0..12) {
                0 | 1 => writer.data_struct(),
                2 | 3 => writer.block(),
                4 => writer.loose_constant(),
                5 | 6 => writer.view(),
                7 => writer.resource_struct(),
                8 => writer.struct_instance(),
                _ => writer.resource(),
            }
        }
        let signatures = [writer.signature("vertex"), writer.signature("pixel")];
        let Writer { text, reads, has_unbounded_array, .. } = writer;
        let row_major = rng.u8(0..4) == 0;
        Self { text, reads, signatures, native_16bit, row_major, has_unbounded_array }
    }

    /// The whole file, with bodies that each read some of what is declared, in some order.
    pub fn with_bodies(&self, rng: &mut Rng) -> String {
        let mut source = self.text.clone();
        for signature in &self.signatures {
            let (always, sometimes) = self.reads.split_at(RESOURCES.len());
            let sometimes = sometimes.iter().filter(|_| rng.u8(0..3) > 0);
            let mut reads: Vec<_> = always.iter().chain(sometimes).collect();
            rng.shuffle(&mut reads);
            let sum: String =
                reads.iter().map(|read| format!("    sum += (float){read};\n")).collect();
            source += &signature.replace('@', &format!("    float sum = 0;\n{sum}"));
        }
        source
    }

    pub fn flags(&self) -> String {
        let flags = [(self.native_16bit, " -enable-16bit-types"), (self.row_major, " -Zpr")];
        flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect()
    }
}

/// A type, as what stands before and after a declared name.
#[derive(Clone)]
struct Shape {
    before: String,
    after: String,
    /// Expressions that read a number from a value `@` of it.
    reads: Vec<String>,
    holds_resources: bool,
}

impl Shape {
    fn new(name: impl Into<String>, reads: Vec<String>) -> Self {
        Self { before: name.into(), after: String::new(), reads, holds_resources: false }
    }

    fn resource((name, _, read): (&str, char, &str)) -> Self {
        Self { holds_resources: true, ..Self::new(name, vec![read.into()]) }
    }

    /// The names of plain data start with `n`.
    fn prefix(&self) -> &'static str {
        if self.holds_resources { "r" } else { "n" }
    }

    fn declare(&self, name: &str) -> String {
        format!("{} {name}{}", self.before, self.after)
    }

    fn reads_of(&self, value: &str) -> Vec<String> {
        self.reads.iter().map(|read| read.replace('@', value)).collect()
    }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    native_16bit: bool,
    text: String,
    names: u32,
    reads: Vec<String>,
    data_structs: Vec<Shape>,
    resource_structs: Vec<Shape>,
    /// Whether structs of resources hold numbers too.
    mixes_numbers_in: bool,
    has_unbounded_array: bool,
}

impl Writer<'_> {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}_", self.names)
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(0..chances) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn scalar(&mut self, may_be_wide: bool) -> &'static str {
        match self.rng.u8(0..6) {
            0 if may_be_wide => self.pick(&WIDE),
            1 if self.native_16bit => self.pick(&NATIVE_16_BIT),
            2 if self.native_16bit => self.pick(&MIN_PRECISION),
            1 => self.pick(&MIN_PRECISION),
            _ => self.pick(&SCALARS),
        }
    }

    fn numbers(&mut self, scalar: &str, largest_matrix: u8) -> Shape {
        // DXC does not align a matrix of one vector, and then misreads it.
        let smallest = if WIDE.contains(&scalar) || self.native_16bit { 2 } else { 1 };
        let [rows, columns] = [(); 2].map(|()| self.rng.u8(smallest..=largest_matrix));
        // DXC crashes on a 64-bit vector of one element.
        let shortest = if WIDE.contains(&scalar) { 2 } else { 1 };
        match self.rng.u8(0..5) {
            0 => {
                let orientation = self.pick(&["", "row_major ", "column_major "]);
                Shape::new(format!("{orientation}{scalar}{rows}x{columns}"), vec!["@._m00".into()])
            }
            1 | 2 => {
                Shape::new(format!("{scalar}{}", self.rng.u8(shortest..=4)), vec!["@.x".into()])
            }
            _ => Shape::new(scalar, vec!["@".into()]),
        }
    }

    fn maybe_array(&mut self, mut shape: Shape) -> Shape {
        for _ in 0..2 {
            // DXC cannot disassemble a structured buffer array of two dimensions.
            let is_done = shape.before.contains("Structured") && !shape.after.is_empty();
            if !is_done && self.one_in(5) {
                let length = self.rng.u8(1..=3);
                shape.after = format!("[{length}]{}", shape.after);
                let indices = [0, self.rng.u8(..length)];
                let mut reads: Vec<_> = indices
                    .iter()
                    .flat_map(|index| shape.reads_of(&format!("@[{index}]")))
                    .collect();
                reads.dedup();
                shape.reads = reads;
            }
        }
        shape
    }

    fn data(&mut self) -> Shape {
        let element = if !self.data_structs.is_empty() && self.one_in(4) {
            self.pick(&self.data_structs.clone())
        } else {
            let scalar = self.scalar(true);
            self.numbers(scalar, 4)
        };
        let mut shape = self.maybe_array(element);
        shape.reads.truncate(1);
        shape
    }

    /// Each field comes with what follows its name.
    fn define(&mut self, base: Option<Shape>, fields: Vec<(Shape, String)>) -> Shape {
        let name = self.name("S");
        let inherits = base.as_ref().map_or(String::new(), |base| format!(" : {}", base.before));
        let mut reads = base.map_or(Vec::new(), |base| base.reads);
        self.text += &format!("struct {name}{inherits} {{\n");
        for (shape, annotation) in fields {
            let field = self.name(shape.prefix());
            self.text += &format!("    {}{annotation};\n", shape.declare(&field));
            reads.extend(shape.reads_of(&format!("@.{field}")));
        }
        self.text += "};\n";
        self.rng.shuffle(&mut reads);
        reads.truncate(4);
        Shape::new(name, reads)
    }

    fn data_struct(&mut self) {
        let base = self.data_structs.last().cloned().filter(|_| self.one_in(4));
        let fields = (0..self.rng.u8(1..5)).map(|_| (self.data(), String::new())).collect();
        let shape = self.define(base, fields);
        self.data_structs.push(shape);
    }

    fn variable(&mut self, shape: &Shape, annotation: &str) {
        let name = self.name(shape.prefix());
        self.text += &format!("{}{annotation};\n", shape.declare(&name));
        self.reads.extend(shape.reads_of(&name));
    }

    fn register(&mut self, letter: char) -> String {
        let (number, space) = (self.rng.u8(0..24), self.rng.u8(0..3));
        match self.rng.u8(0..7) {
            0 | 1 => format!(" : register({letter}{number})"),
            2 => format!(" : register({letter}{number}, space{space})"),
            3 => format!(" : register(space{space})"),
            _ => String::new(),
        }
    }

    fn block(&mut self) {
        let (keyword, letter) = if self.one_in(6) { ("tbuffer", 't') } else { ("cbuffer", 'b') };
        let (name, register) = (self.name("Block"), self.register(letter));
        self.text += &format!("{keyword} {name}{register} {{\n");
        let mut rows: Vec<_> = (0..8).filter(|_| keyword == "cbuffer").map(|it| it * 150).collect();
        self.rng.shuffle(&mut rows);
        let is_packed = self.one_in(3);
        for _ in 0..self.rng.u8(1..7) {
            let shape = self.data();
            let is_small = SCALARS.contains(&shape.before.as_str()) && shape.after.is_empty();
            let component = if is_small { self.pick(&["", ".x", ".y", ".z", ".w"]) } else { "" };
            let row = rows.pop().filter(|_| is_packed && !self.one_in(4));
            let annotation = row.map(|row| format!(" : packoffset(c{row}{component})"));
            self.variable(&shape, &annotation.unwrap_or_default());
        }
        self.text += "}\n";
    }

    fn loose_constant(&mut self) {
        let (shape, row) = (self.data(), self.names * 30);
        let annotation = self.one_in(4).then(|| format!(" : register(c{row})"));
        self.variable(&shape, &annotation.unwrap_or_default());
    }

    fn view(&mut self) {
        self.data_struct();
        let element = self.data_structs[self.data_structs.len() - 1].clone();
        let (view, letter, value) = self.pick(&[
            ("ConstantBuffer", 'b', "@"),
            ("StructuredBuffer", 't', "@[0]"),
            ("RWStructuredBuffer", 'u', "@[0]"),
        ]);
        let shape = Shape::new(format!("{view}<{}>", element.before), element.reads_of(value));
        let (shape, register) = (self.maybe_array(shape), self.register(letter));
        self.variable(&shape, &register);
    }

    fn resource(&mut self) {
        let kind @ (_, letter, _) = self.pick(&RESOURCES);
        let mut shape = Shape::resource(kind);
        if self.one_in(12) {
            shape = Shape { after: "[]".into(), reads: shape.reads_of("@[5]"), ..shape };
            self.has_unbounded_array = true;
        } else {
            shape = self.maybe_array(shape);
        }
        let register = self.register(letter);
        self.variable(&shape, &register);
    }

    fn resource_struct(&mut self) {
        let base = self.resource_structs.last().cloned().filter(|_| self.one_in(4));
        let mut is_first = true;
        let fields = (0..self.rng.u8(1..4)).map(|_| {
            let element = if !self.resource_structs.is_empty() && self.one_in(3) {
                self.pick(&self.resource_structs.clone())
            } else if self.mixes_numbers_in && self.one_in(3) {
                return (self.data(), String::new());
            } else {
                // DXC sometimes gives a structured buffer room among the numbers.
                Shape::resource(self.pick(&RESOURCES[1..]))
            };
            let shape = self.maybe_array(element.clone());
            // DXC loses a base that holds nothing but arrays of two dimensions, or crashes on it.
            let is_risky = std::mem::take(&mut is_first) && shape.after.contains("][");
            (if is_risky { element } else { shape }, String::new())
        });
        let fields = fields.collect();
        let shape = self.define(base, fields);
        self.resource_structs.push(Shape { holds_resources: true, ..shape });
    }

    fn struct_instance(&mut self) {
        self.resource_struct();
        let shape = self.pick(&self.resource_structs.clone());
        let shape = self.maybe_array(shape);
        let mut registers = String::new();
        for letter in ['t', 'u', 's'] {
            // On a struct with numbers, DXC reads a register as their row too.
            if !self.mixes_numbers_in && self.rng.bool() {
                registers += &format!(" : register({letter}{})", self.rng.u8(0..60));
            }
        }
        self.variable(&shape, &registers);
    }

    fn semantic(&mut self) -> String {
        let index = self.pick(&["", "", "0", "1", "7"]);
        format!(" : {}{index}", self.name("USER"))
    }

    /// A value between stages, with its semantic. One without has semantics on all its fields.
    ///
    /// DXC crashes on arrays of structs that are nested or hold arrays, and on arrays of `float1`.
    fn varying(&mut self, depth: u8, is_covered: bool, in_array: bool) -> (Shape, String) {
        let has_semantic = self.one_in(3);
        if depth > 0 && self.one_in(3) {
            let is_covered = is_covered || has_semantic;
            let is_array = is_covered && depth == 2 && self.rng.bool();
            let fields = 0..self.rng.u8(1..4);
            let fields =
                fields.map(|_| self.varying(depth - 1, is_covered, in_array || is_array)).collect();
            let mut shape = self.define(None, fields);
            if is_array {
                shape = Shape { after: "[2]".into(), reads: shape.reads_of("@[1]"), ..shape };
            }
            return (shape, if has_semantic { self.semantic() } else { String::new() });
        }
        let scalar = self.scalar(false);
        let mut shape = self.numbers(scalar, 2);
        if !in_array && !shape.before.ends_with('1') {
            shape = self.maybe_array(shape);
        }
        if scalar.contains("float") && self.one_in(3) {
            shape.before = format!("{} {}", self.pick(&INTERPOLATIONS), shape.before);
        }
        (shape, if has_semantic || !is_covered { self.semantic() } else { String::new() })
    }

    /// An entry point with `@` for the start of its body.
    fn signature(&mut self, stage: &str) -> String {
        let (system_values, result): (&[_], _) = match stage {
            "vertex" => (
                &[
                    "uint vertex_id : SV_VertexID",
                    "uint instance : SV_InstanceID",
                    "out float2 clipped : SV_ClipDistance",
                    "out float culled : SV_CullDistance1",
                    "out uint layer : SV_RenderTargetArrayIndex",
                ],
                "SV_Position",
            ),
            _ => (
                &[
                    "float4 position : SV_Position",
                    "bool is_front : SV_IsFrontFace",
                    "uint primitive : SV_PrimitiveID",
                    "uint viewport : SV_ViewportArrayIndex",
                    "float3 clipped : SV_ClipDistance",
                    "uint sample_index : SV_SampleIndex",
                    "out float depth : SV_Depth",
                    "out uint2 second : SV_Target3",
                ],
                "SV_Target",
            ),
        };
        let chosen = system_values.iter().filter(|_| self.one_in(4));
        let mut parameters: Vec<_> = chosen.map(|it| it.to_string()).collect();
        let outputs = parameters.iter().filter(|it| it.starts_with("out "));
        let names = outputs.filter_map(|it| it.split(' ').nth(2));
        let mut stores: String = names.map(|name| format!("    {name} = 0;\n")).collect();
        for _ in 0..self.rng.u8(0..5) {
            let direction = if stage == "vertex" { self.pick(&["", "inout "]) } else { "" };
            let ((shape, semantic), name) = (self.varying(2, false, false), self.name("p"));
            parameters.push(format!("{direction}{}{semantic}", shape.declare(&name)));
            stores += &format!("    sum += (float){};\n", shape.reads_of(&name)[0]);
        }
        self.rng.shuffle(&mut parameters);
        let parameters = parameters.join(",\n    ");
        format!("float4 {stage}({parameters}) : {result} {{\n@{stores}    return sum;\n}}\n")
    }
}
