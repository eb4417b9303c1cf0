//! A whole program: structs, globals, functions and the entry point.

use std::rc::Rc;

use fastrand::Rng;

use super::types::{Numeric, Scalar, Shape, Struct, Type};
use super::value::Value;
use super::{
    Context, Cuts, Direction, Function, Generator, LANES, Storage, Variable, one_in, one_of,
};

pub struct Program {
    pub source: String,
    /// dxc's, without the level of optimisation.
    pub flags: String,
    pub(super) seed: u64,
    pub(super) pieces: Vec<u64>,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        Self::with_cuts(seed, &Cuts::new())
    }

    /// The one at which we compile it.
    pub fn level(&self) -> &'static str {
        if self.seed % 4 == 3 { "-Od" } else { "-O3" }
    }

    pub(super) fn with_cuts(seed: u64, cuts: &Cuts) -> Self {
        let random = &mut Rng::with_seed(seed).fork();
        let mut generator = Generator {
            cuts,
            pieces: Vec::new(),
            is_2021: random.bool(),
            has_64_bits: one_in(random, 4),
            structs: Vec::new(),
            functions: Vec::new(),
            variables: Vec::new(),
            context: Context::default(),
            is_repeatable: false,
            names: 0,
            text: String::new(),
            indent: 0,
        };
        let (model, year) =
            (one_of(random, &[0, 2, 6]), if generator.is_2021 { 2021 } else { 2018 });
        let flags = format!(
            "-T cs_6_{model} -HV {year} -no-warnings{}",
            one_of(random, &["", "", " -Zpr"])
        );
        generator.program(random);
        Self { source: with_helpers(&generator.text), flags, seed, pieces: generator.pieces }
    }
}

/// Puts what the program uses of the fixed declarations before it.
fn with_helpers(body: &str) -> String {
    let mut text = "StructuredBuffer<uint4> input : register(t0);
RWStructuredBuffer<uint2> output : register(u0);
static uint lane, hash, trace;
void report() { output[lane] = uint2(hash, trace); }\n"
        .to_owned();
    for count in 2..=4 {
        if body.contains(&format!("{count}((uint")) {
            let terms: Vec<_> = (0..count).map(|at| format!("v[{at}] * {}", 2 * at + 3)).collect();
            text +=
                &format!("uint mix{count}(uint{count} v) {{ return {}; }}\n", terms.join(" + "));
        }
    }
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (3, 3)] {
        let size = format!("{rows}x{columns}");
        if body.contains(&format!("mix{size}(")) {
            let terms: Vec<_> =
                (0..rows).map(|at| format!("mix{columns}(v[{at}]) * {}", 16 * at + 1)).collect();
            text += &format!("uint mix{size}(uint{size} v) {{ return {}; }}\n", terms.join(" + "));
        }
    }
    if body.contains("traced(") {
        for (ty, weight) in ["bool", "int", "uint", "float"].iter().zip(1..) {
            text +=
                &format!("{ty} traced({ty} v, uint n) {{ trace += n * {weight}; return v; }}\n");
        }
    }
    text + body
}

impl Generator<'_> {
    fn program(&mut self, random: &mut Rng) {
        let ty = Type::Numeric(Numeric(Scalar::UInt, Shape::Vector(4)));
        for _ in 0..random.u32(..3) {
            self.optional(random, Self::structure);
        }
        let first_global = self.variables.len();
        for _ in 0..random.u32(..4) {
            self.optional(random, Self::static_variable);
        }
        if one_in(random, 3) {
            self.optional(random, Self::memory);
        }
        let globals = self.variables[first_global..].to_owned();
        // Twice, as most values should differ between threads.
        for seed in [random.u64(..), random.u64(..)] {
            let (name, ty) = ("input[lane]".into(), ty.clone());
            self.variables.push(Variable { seed, name, ty, storage: Storage::Constant });
        }
        if one_in(random, 3) {
            self.optional(random, Self::constant_buffer);
        }
        for _ in 0..random.u32(..4) {
            self.optional(random, |this, random| this.function(random, None));
        }
        self.line(format!("[numthreads({LANES}, 1, 1)]"));
        self.scope("void main(uint index : SV_GroupIndex)", "", |this| this.entry(random, globals));
    }

    fn entry(&mut self, random: &mut Rng, mut globals: Vec<Variable>) {
        self.context = Context { is_entry: true, ..Context::default() };
        self.line("lane = index;");
        for global in globals.iter().filter(|global| global.storage == Storage::Memory) {
            self.line(format!("{} = ({})1;", global.name, global.ty.declare("")));
        }
        let first = self.variables.len();
        for _ in 0..2 {
            self.optional(random, |this, random| {
                let ty = this.any_type(random);
                let value = this.initializer(random, &ty, 1);
                let declared = this.declare(random, "v", ty, Storage::Private);
                this.line(format!("{declared} = {value};"));
            });
        }
        if let Some(function) = self.functions.last().cloned() {
            self.optional(&mut Rng::with_seed(function.seed), |this, random| {
                this.call_of(random, &function);
            });
        }
        globals.extend_from_slice(&self.variables[first..]);
        let count = random.u32(2..=5);
        self.statements(random, count, 3);
        self.variables = globals;
        self.variables.retain(|variable| variable.storage != Storage::Constant);
        self.observe_from(random, 0);
        self.line("report();");
    }

    fn structure(&mut self, random: &mut Rng) {
        let (name, seed) = (self.name("S"), random.u64(..));
        self.scope(&format!("struct {name}"), ";", |this| {
            let field = |this: &mut Self, random: &mut Rng| {
                let ty = this.any_type(random);
                let declared = this.declare(random, "m", ty.clone(), Storage::Private);
                this.line(format!("{}{declared};", order(random, &ty)));
            };
            field(this, &mut random.fork());
            (0..random.u32(..3)).for_each(|_| this.optional(random, field));
            let definition = Rc::new(Struct { seed, name, fields: this.variables.clone() });
            if one_in(random, 3) {
                let (owner, others) =
                    (Type::Struct(definition.clone()), this.functions.split_off(0));
                this.optional(random, |this, random| this.function(random, Some(owner)));
                this.functions.extend(others);
            }
            this.structs.push(definition);
        });
    }

    fn static_variable(&mut self, random: &mut Rng) {
        let (ty, is_constant) = (self.any_type(random), one_in(random, 3));
        let items = ty.leaves("").into_iter().flat_map(|(_, ty)| vec![ty.0; ty.1.count() as usize]);
        let items: Vec<_> = items.map(|scalar| Value::literal(random, scalar).text).collect();
        let (prefix, storage) =
            if is_constant { ("const ", Storage::Constant) } else { ("", Storage::Private) };
        let declared = self.declare(random, "g", ty, storage);
        self.line(format!("static {prefix}{declared} = {{ {} }};", items.join(", ")));
    }

    /// Each thread has an element to itself, which the entry point first fills.
    fn memory(&mut self, random: &mut Rng) {
        let ty = self.result_type(random);
        let is_wide = ty.holds(&|ty| matches!(ty, Type::Numeric(each) if each.0.is_wide()));
        self.line(match random.bool() || is_wide {
            true => format!("groupshared {};", ty.declare(&format!("memory[{LANES}]"))),
            false => format!("RWStructuredBuffer<{}> memory : register(u1);", ty.declare("")),
        });
        let name = "memory[lane]".into();
        self.variables.push(Variable { seed: random.u64(..), name, ty, storage: Storage::Memory });
    }

    /// Of unsigned numbers, for which any bits will do.
    fn constant_buffer(&mut self, random: &mut Rng) {
        self.line("cbuffer Constants : register(b0) {");
        for _ in 0..random.u32(1..=3) {
            let mut ty = Type::Numeric(Numeric(Scalar::UInt, Shape::random(random)));
            if one_in(random, 3) {
                ty = Type::Array(Box::new(ty), random.u32(2..=3));
            }
            let declared = self.declare(random, "c", ty.clone(), Storage::ConstantBuffer);
            self.line(format!("    {}{declared};", order(random, &ty)));
        }
        self.line("};");
    }

    fn function(&mut self, random: &mut Rng, owner: Option<Type>) {
        let is_pure = random.bool();
        let result = Some(self.result_type(random)).filter(|_| is_pure || random.bool());
        let (name, seed, first_local) = (self.name("f"), random.u64(..), self.variables.len());
        let (mut parameters, mut declared, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..random.u32(1..=3) {
            use Direction::*;
            let direction = if is_pure { In } else { one_of(random, &[In, Out, InOut, InOut]) };
            // Parameters of one type let the caller give one variable twice.
            let (own, is_repeated) = (self.any_type(random), one_in(random, 3));
            let last = parameters.last().map(|(_, ty): &(_, Type)| ty.clone());
            let ty = last.filter(|_| is_repeated).unwrap_or(own);
            let text = self.declare(random, "p", ty.clone(), Storage::Private);
            declared.push(["", "out ", "inout "][direction as usize].to_owned() + &text);
            outputs.extend(self.variables.pop_if(|_| direction == Out));
            parameters.push((direction, ty));
        }
        let head = format!("{name}({})", declared.join(", "));
        let head = result.as_ref().map_or(format!("void {head}"), |ty| ty.declare(&head));
        self.scope(&head, "", |this| {
            this.context =
                Context { result: result.clone(), is_pure, first_local, ..Context::default() };
            for output in outputs {
                let value = this.argument(random, &output.ty, 1);
                this.line(format!("{} = {value};", output.name));
                this.variables.push(output);
            }
            let count = random.u32(1..=3);
            this.statements(random, count, 2);
            if result.is_some() {
                this.leave(random);
            }
        });
        self.variables.truncate(first_local);
        self.functions.push(Function { seed, name, owner, parameters, result, is_pure });
    }
}

/// What may stand before a declaration to say how its matrices are laid out.
fn order(random: &mut Rng, ty: &Type) -> &'static str {
    match ty {
        Type::Numeric(Numeric(_, Shape::Matrix(..))) => {
            one_of(random, &["", "row_major ", "column_major "])
        }
        Type::Array(element, _) => order(random, element),
        _ => "",
    }
}
