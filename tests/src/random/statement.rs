//! Statements. Every loop has a counter that its body cannot change.

use fastrand::Rng;

use super::place::Place;
use super::types::{Numeric, Scalar, Shape, Type};
use super::value::{Range, Value};
use super::{Cut, Function, Generator, Storage, Variable, one_in, one_of, pick};

const EXPRESSION_DEPTH: u32 = 2;
const LOOP_DEPTH: u32 = 2;

impl Generator<'_> {
    /// Statements, after which their variables are added to the result.
    pub(super) fn statements(&mut self, random: &mut Rng, count: u32, depth: u32) {
        let first = self.variables.len();
        (0..count).for_each(|_| self.statement(random, depth));
        self.observe_from(random, first);
    }

    pub(super) fn observe_from(&mut self, random: &mut Rng, first: usize) {
        let salt = random.u64(..);
        let variables = self.variables[first..].to_vec();
        for variable in variables {
            let random = &mut Rng::with_seed(salt ^ variable.seed);
            for (text, ty) in variable.ty.leaves(&variable.name) {
                self.optional(random, |this, _| this.observe(&Value::stored(text, ty)));
            }
        }
    }

    fn observe(&mut self, value: &Value) {
        let text = &value.text;
        let words = match value.ty.0 {
            Scalar::Float | Scalar::Double => {
                format!("({})({text} * 2)", Numeric(Scalar::Int, value.ty.1))
            }
            Scalar::UInt64 => format!("{text} ^ {text} >> 32"),
            _ => text.clone(),
        };
        let cast = Numeric(Scalar::UInt, value.ty.1);
        let mix = if cast.1 == Shape::Single {
            "".into()
        } else {
            cast.to_string().replace("uint", "mix")
        };
        let head = if self.context.is_pure { "trace += 7 *" } else { "hash = hash * 31 +" };
        self.line(format!("{head} {mix}(({cast})({words}));"));
    }

    fn statement(&mut self, random: &mut Rng, depth: u32) {
        let (mut random, cut) = self.piece(random.u64(..));
        let random = &mut random;
        let choice = random.u32(..if depth == 0 { 12 } else { 19 });
        let body = &mut random.fork();
        match (choice, cut) {
            (12.., Some(Cut::Flatten)) => self.scope("", "", |this| this.body(body, depth)),
            (_, Some(_)) => {}
            (0..3, _) => self.declaration(random),
            (3..7, _) => self.assignment(random),
            (7..9, _) => self.compound_assignment(random),
            (9..11, _) => self.call_statement(random),
            (11, _) => {
                let head = format!("if ({})", self.condition(random));
                self.scope(&head, "", |this| this.exit(random));
            }
            (15..18, _) if self.context.loops < LOOP_DEPTH => self.repeat(random, body, depth),
            (18, _) => self.switch(random, body, depth),
            _ => self.branch(random, body, depth),
        }
    }

    /// The contents of a compound statement at `depth`, which may end by leaving.
    fn body(&mut self, random: &mut Rng, depth: u32) {
        let count = random.u32(1..=2);
        self.statements(random, count, depth - 1);
    }

    fn exit(&mut self, random: &mut Rng) {
        match random.u32(..5) {
            0 | 1 if self.context.can_continue => self.line("continue;"),
            0..4 if self.context.can_break => self.line("break;"),
            _ => self.leave(random),
        }
    }

    pub(super) fn leave(&mut self, random: &mut Rng) {
        let line = match self.context.result.clone() {
            Some(ty) => format!("return {};", self.argument(random, &ty, EXPRESSION_DEPTH)),
            None if self.context.is_entry => "report(); return;".into(),
            None => "return;".into(),
        };
        self.line(line);
    }

    /// Most often one that differs between threads.
    fn condition(&mut self, random: &mut Rng) -> String {
        let ty = Numeric(Scalar::Bool, Shape::Single);
        let text = match random.u32(..4) {
            0 => format!(
                "input[lane].{} & {}",
                one_of(random, &["x", "y", "z", "w"]),
                random.u32(1..16)
            ),
            1 => self.value(random, ty, EXPRESSION_DEPTH).text,
            _ => self.operation(random, ty, 1).text,
        };
        // In HLSL 2018 DXC skips an arm of a `?:` that an `if` tests directly.
        if text.contains('?') && !self.is_2021 { format!("(bool)({text})") } else { text }
    }

    fn declaration(&mut self, random: &mut Rng) {
        let (ty, is_constant) = (self.any_type(random), one_in(random, 6));
        let value = self.initializer(random, &ty, EXPRESSION_DEPTH);
        let (prefix, storage) =
            if is_constant { ("const ", Storage::Constant) } else { ("", Storage::Private) };
        let declared = self.declare(random, "v", ty, storage);
        self.line(format!("{prefix}{declared} = {value};"));
    }

    /// Brings a new variable into scope, and gives its declaration.
    pub(super) fn declare(
        &mut self,
        random: &mut Rng,
        prefix: &str,
        ty: Type,
        storage: Storage,
    ) -> String {
        let name = self.name(prefix);
        let declared = ty.declare(&name);
        self.variables.push(Variable { seed: random.u64(..), name, ty, storage });
        declared
    }

    fn assignment(&mut self, random: &mut Rng) {
        let Some(Place { text, ty }) = self.target(random, false) else { return };
        let value = self.argument(random, &ty, EXPRESSION_DEPTH);
        // DXC never finishes copying a static struct or array to itself.
        if text != value {
            self.line(format!("{text} = {value};"));
        }
    }

    /// What cannot wrap is brought back into range by a second statement.
    fn compound_assignment(&mut self, random: &mut Rng) {
        self.is_repeatable = true;
        let place = self.target(random, true);
        self.is_repeatable = false;
        let Some(Place { text, ty: Type::Numeric(ty) }) = place else { return };
        let operators: &[_] = match ty.0 {
            Scalar::Bool => &["&", "|", "^"],
            scalar if scalar.is_float() => &["+", "+", "-", "*", "++", "--"],
            _ => &["+", "+", "-", "*", "&", "|", "^", ">>", "++", "--"],
        };
        let operator = one_of(random, operators);
        let (stored, mut range) = (Range::stored(ty.0), Range::UNIT);
        let line = match operator {
            "++" | "--" if random.bool() => format!("{operator}{text};"),
            "++" | "--" => format!("{text}{operator};"),
            _ => {
                let shape = if random.bool() { ty.1 } else { Shape::Single };
                let value =
                    self.within(random, Numeric(ty.0, shape), Range::FACTOR, EXPRESSION_DEPTH);
                range = value.range;
                format!("{text} {operator}= {};", value.text)
            }
        };
        self.line(line);
        let range = if operator == "*" { stored.product(range) } else { stored.sum(range) };
        let fitted = Value::new(&text, ty, range).convertible(random, ty.0, Range::STORED);
        if fitted.text != text {
            self.line(format!("{text} = {};", fitted.text));
        }
    }

    fn call_statement(&mut self, random: &mut Rng) {
        let is_allowed = |function: &&Function| function.is_pure || !self.context.is_pure;
        let function = pick(random, self.functions.iter().filter(is_allowed), |each| each.seed);
        match function.cloned() {
            Some(function) => self.call_of(random, &function),
            None => self.assignment(random),
        }
    }

    /// Declares a variable for each argument that needs one, if those in scope will not do.
    pub(super) fn call_of(&mut self, random: &mut Rng, function: &Function) {
        let seed = random.u64(..);
        let call = self.call(&mut Rng::with_seed(seed), function, 1).or_else(|| {
            let lent = function.parameters.iter().filter(|each| each.0 != super::Direction::In);
            for ty in function.owner.iter().chain(lent.map(|each| &each.1)) {
                let value = self.initializer(random, ty, 0);
                let declared = self.declare(random, "v", ty.clone(), Storage::Private);
                self.line(format!("{declared} = {value};"));
            }
            self.call(&mut Rng::with_seed(seed), function, 1)
        });
        let Some(call) = call else { return };
        let line = match function.result.clone() {
            Some(ty) => format!("{} = {call};", self.declare(random, "v", ty, Storage::Private)),
            None => call + ";",
        };
        self.line(line);
    }

    fn branch(&mut self, random: &mut Rng, body: &mut Rng, depth: u32) {
        let hint = one_of(random, &["", "", "", "[branch] ", "[flatten] "]);
        let head = format!("{hint}if ({})", self.condition(random));
        let arm = |this: &mut Self, random: &mut Rng| {
            this.body(random, depth);
            if one_in(random, 4) {
                this.optional(random, Self::exit);
            }
        };
        self.scope(&head, "", |this| arm(this, body));
        if random.bool() {
            self.optional(random, |this, random| this.scope("else", "", |this| arm(this, random)));
        }
    }

    fn repeat(&mut self, random: &mut Rng, body: &mut Rng, depth: u32) {
        let (name, scalar) = (self.name("i"), one_of(random, &[Scalar::Int, Scalar::UInt]));
        let ty = Numeric(scalar, Shape::Single);
        let counter = Variable {
            seed: random.u64(..),
            name: name.clone(),
            ty: Type::Numeric(ty),
            storage: Storage::Constant,
        };
        let (hint, limit) = if random.bool() {
            (
                one_of(random, &["", "", "[unroll] ", "[loop] "]),
                one_of(random, &[0, 1, 2, 2, 3, 3, 4]).to_string(),
            )
        } else {
            let mask = Value::number(scalar, 3.0);
            let limit = self.value(random, ty, 1).binary("&", &mask, ty, Range::UNIT);
            (one_of(random, &["", "[loop] "]), format!("({})", limit.text))
        };
        let form = random.u32(..6);
        let (head, tail) = match form {
            0 => (format!("while ({name}++ < {limit})"), String::new()),
            1 => ("do".into(), format!(" while (++{name} < {limit});")),
            2 => (format!("for ({name} = {limit}; {name} > 0; {name}--)"), String::new()),
            3 if hint != "[unroll] " => ("for (;;)".into(), String::new()),
            _ => (
                format!("for (; {name} < {limit}; {name} += {})", random.u32(1..=2)),
                String::new(),
            ),
        };
        self.line(format!("{ty} {name} = 0;"));
        self.variables.push(counter);
        self.scope(&format!("{hint}{head}"), &tail, |this| {
            if head == "for (;;)" {
                this.line(format!("if ({name}++ >= {limit}) break;"));
            }
            this.context.loops += 1;
            (this.context.can_break, this.context.can_continue) = (true, true);
            this.body(body, depth);
        });
    }

    fn switch(&mut self, random: &mut Rng, body: &mut Rng, depth: u32) {
        let ty = Numeric(one_of(random, &[Scalar::Int, Scalar::UInt]), Shape::Single);
        let selector = self.value(random, ty, 1).cast(ty);
        let selector = selector.binary("&", &Value::number(ty.0, 3.0), ty, Range::UNIT);
        let mut labels = ["case 0:", "case 1:", "case 2:", "case 3:", "default:"];
        random.shuffle(&mut labels);
        self.scope(&format!("switch ({})", selector.text), "", |this| {
            this.context.can_break = true;
            this.scope(labels[0], "", |this| this.body(body, depth));
            for label in &labels[1..random.usize(2..=4)] {
                this.optional(random, |this, random| {
                    if !one_in(random, 3) {
                        if one_in(random, 4) { this.exit(random) } else { this.line("break;") }
                    }
                    match one_in(random, 5) {
                        true => this.line(label),
                        false => this.scope(label, "", |this| this.body(random, depth)),
                    }
                });
            }
            this.line("break;");
        });
    }
}
