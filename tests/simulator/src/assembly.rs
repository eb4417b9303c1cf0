//! Reads the LLVM assembly that DXC prints. Every instruction is taken the same way: as words, types
//! and operands.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::value::{Type, Value};

#[derive(Default)]
pub struct Module {
    /// By name, without C++'s decoration.
    pub functions: BTreeMap<String, Function>,
    pub globals: Vec<(String, Instruction)>,
    /// By name such as `T0`, a range's register space and whether it is a byte-address buffer.
    pub ranges: HashMap<String, (u64, bool)>,
}

#[derive(Default)]
pub struct Function {
    pub header: Instruction,
    /// A block's label is an instruction too.
    pub body: Vec<Instruction>,
    /// Where each label stands in the body.
    pub labels: HashMap<usize, usize>,
    pub registers: usize,
}

#[derive(Default)]
pub struct Instruction {
    pub result: usize,
    /// The opcode, then flags and any predicate.
    pub words: Vec<String>,
    pub types: Vec<Type>,
    pub operands: Vec<(Type, Operand)>,
    /// Whether its result is reinterpreted as a float.
    pub becomes_float: bool,
}

pub enum Operand {
    Register(usize),
    Global(String),
    Constant(Value),
    Expression(Instruction),
}

/// `\01?name@@YAXXZ` is `name`.
pub fn plain_name(name: &str) -> &str {
    let name = name.trim_start_matches('@').trim_matches('"');
    name.strip_prefix("\\01?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

impl Module {
    pub fn parse(text: &str) -> Self {
        let definitions = text.lines().filter_map(|line| line.split_once(" = type "));
        let mut parser = Parser { definitions: definitions.collect(), ..Parser::default() };
        let (mut module, mut open) = (Self::default(), None::<Function>);
        // Only a switch takes several lines.
        let text = text.replace("\n    i", " i").replace("\n  ]", " ]");
        for line in text.lines() {
            let label = line.strip_prefix("; <label>:").or_else(|| {
                line.split_once(':').map(|split| split.0).filter(|_| !line.starts_with([' ', ';']))
            });
            if line.starts_with("define ") {
                parser.registers.clear();
                let mut header = parser.line(line.trim_end_matches('{'));
                // Parameters without names are numbered from zero.
                for (ty, number) in header.types.iter().skip(header.operands.len()).zip(0..) {
                    let register = parser.register(&format!("%{number}"));
                    header.operands.push((ty.clone(), Operand::Register(register)));
                }
                open = Some(Function { header, ..Function::default() });
            } else if let Some(function) = &mut open {
                if let Some(label) = label.and_then(|label| label.split(' ').next()) {
                    let result = parser.register(&format!("%{label}"));
                    function.labels.insert(result, function.body.len());
                    let words = vec!["label".into()];
                    function.body.push(Instruction { result, words, ..Instruction::default() });
                } else if line == "}" {
                    function.registers = parser.registers.len() + 1;
                    module.add(open.take().expect("it is open"));
                } else if line.starts_with("  ") && !line.trim_start().starts_with(';') {
                    function.body.push(parser.line(line));
                }
            } else if let Some((name, rest)) =
                line.split_once(" = ").filter(|_| line.starts_with('@'))
            {
                module.globals.push((name.into(), parser.line(&format!("variable {rest}"))));
            } else if let [";", .., format, _, range, place, _] =
                line.split_whitespace().collect::<Vec<_>>()[..]
            {
                let space = place.split_once("space").and_then(|split| split.1.parse().ok());
                module.ranges.entry(range.into()).or_insert((space.unwrap_or(0), format == "byte"));
            }
        }
        module
    }

    fn add(&mut self, mut function: Function) {
        let sources =
            function.body.iter().filter_map(|cast| match (&cast.operands[..], &cast.types[..]) {
                ([(_, Operand::Register(source))], [Type::Int(_), Type::Float(_)])
                    if cast.words[0] == "bitcast" =>
                {
                    Some(*source)
                }
                _ => None,
            });
        let sources: std::collections::HashSet<_> = sources.collect();
        for instruction in &mut function.body {
            instruction.becomes_float = sources.contains(&instruction.result);
        }
        if let Some((_, Operand::Global(name))) = function.header.operands.first() {
            let name = plain_name(name).to_owned();
            self.functions.entry(name).or_insert(function);
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    definitions: HashMap<&'a str, &'a str>,
    structs: HashMap<String, Type>,
    /// Register 0 takes the results that have no name.
    registers: HashMap<String, usize>,
    /// What is left of the line, last token first.
    tokens: Vec<String>,
}

fn tokens(line: &str) -> Vec<String> {
    let (mut tokens, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    for letter in line.chars().chain([' ']) {
        is_quoted ^= letter == '"';
        if is_quoted || !" ,()[]{}<>*=;!".contains(letter) {
            word.push(letter);
            continue;
        }
        tokens.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
        match letter {
            ';' | '!' => break,
            ' ' => {}
            _ => tokens.push(letter.into()),
        }
    }
    if let Some(end) = tokens.iter().rposition(|token| token == "align") {
        tokens.truncate(end);
    }
    tokens.reverse();
    tokens
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> &str {
        self.tokens.iter().rev().nth(ahead).map_or("", String::as_str)
    }

    fn next(&mut self) -> String {
        self.tokens.pop().unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    fn register(&mut self, name: &str) -> usize {
        let next = self.registers.len() + 1;
        *self.registers.entry(name.into()).or_insert(next)
    }

    fn line(&mut self, line: &str) -> Instruction {
        self.tokens = tokens(line);
        let name = (self.peek(1) == "=").then(|| self.next());
        self.eat("=");
        Instruction {
            result: name.map_or(0, |name| self.register(&name)),
            ..self.instruction(false)
        }
    }

    fn instruction(&mut self, is_nested: bool) -> Instruction {
        let mut it = Instruction { words: vec![self.next()], ..Instruction::default() };
        while !(self.tokens.is_empty() || is_nested && self.eat(")")) {
            let last = it.types.last().cloned().unwrap_or_default();
            if let Some(ty) = self.ty() {
                let operand = if it.words[0] == "phi" { None } else { self.operand(&ty) };
                it.operands.extend(operand.map(|operand| (ty.clone(), operand)));
                it.types.push(ty);
            } else if self.eat("addrspace") || self.eat("dereferenceable") {
                self.tokens.truncate(self.tokens.len() - 3);
            } else if let Some(operand) =
                (self.peek(0) != "[").then(|| self.operand(&last)).flatten()
            {
                it.operands.push((last, operand));
            } else {
                it.words.extend(Some(self.next()).filter(|word| word.len() > 1));
            }
        }
        it
    }

    fn ty(&mut self) -> Option<Type> {
        let first = self.peek(0).to_owned();
        let mut ty = match (first.as_str(), first.strip_prefix('i').and_then(|n| n.parse().ok())) {
            (_, Some(bits)) => Type::Int(bits),
            ("void" | "label", _) => Type::Void,
            ("half", _) => Type::Float(16),
            ("float", _) => Type::Float(32),
            ("double", _) => Type::Float(64),
            ("[" | "<", _) if self.peek(2) == "x" => {
                let [_, length, _] = [(); 3].map(|()| self.next());
                Type::Sequence(length.parse().ok()?, Rc::new(self.ty()?))
            }
            ("{", _) if !self.peek(1).is_empty() => {
                self.next();
                let mut fields = Vec::new();
                while let Some(field) = self.ty() {
                    fields.push(field);
                    self.eat(",");
                }
                Type::Struct(fields.into())
            }
            _ => self.named(&first)?,
        };
        self.next();
        loop {
            if self.peek(0) == "addrspace" {
                self.tokens.truncate(self.tokens.len() - 4);
            }
            if !self.eat("*") {
                return Some(ty);
            }
            ty = Type::Pointer(Rc::new(ty));
        }
    }

    fn named(&mut self, name: &str) -> Option<Type> {
        if !self.structs.contains_key(name) {
            let definition = self.definitions.get(name)?.trim_start_matches('<');
            let outer = std::mem::replace(&mut self.tokens, tokens(definition));
            let ty = self.ty().filter(|_| name != "%dx.types.Handle").unwrap_or_default();
            self.tokens = outer;
            self.structs.insert(name.into(), ty);
        }
        self.structs.get(name).cloned()
    }

    fn operand(&mut self, ty: &Type) -> Option<Operand> {
        let token = self.peek(0).to_owned();
        let operand = match token.as_str() {
            "getelementptr" | "bitcast" | "addrspacecast" => {
                return Some(Operand::Expression(self.instruction(true)));
            }
            "[" | "<" | "{" if matches!(ty, Type::Sequence(..) | Type::Struct(_)) => {
                return self.aggregate();
            }
            _ if token.starts_with('%') => Operand::Register(self.register(&token)),
            _ if token.starts_with('@') => Operand::Global(token),
            _ => Operand::Constant(constant(&token, ty)?),
        };
        self.next();
        Some(operand)
    }

    fn aggregate(&mut self) -> Option<Operand> {
        self.next();
        let mut parts = Vec::new();
        while let Some(ty) = self.ty() {
            parts.push(if let Operand::Constant(part) = self.operand(&ty)? {
                part
            } else {
                Value::Undefined
            });
            self.eat(",");
        }
        self.next();
        Some(Operand::Constant(parts.into_iter().collect()))
    }
}

fn constant(token: &str, ty: &Type) -> Option<Value> {
    let hexadecimal = |prefix| u64::from_str_radix(token.strip_prefix(prefix)?, 16).ok();
    Some(match (token, ty) {
        ("undef" | "null", _) => ty.build(&mut |_| Value::Undefined),
        ("zeroinitializer" | "false", _) => ty.build(&mut |leaf| leaf.with_bits(0)),
        ("true", _) => ty.with_bits(1),
        (_, Type::Float(_)) if token.starts_with("0xH") => ty.with_bits(hexadecimal("0xH")?),
        (_, Type::Float(_)) if token.starts_with("0x") => {
            ty.rounded(f64::from_bits(hexadecimal("0x")?))
        }
        (_, Type::Float(_)) if token.contains('.') => ty.rounded(token.parse().ok()?),
        (_, Type::Int(_)) => ty.with_bits(token.parse::<i64>().ok()? as u64),
        // The index of `extractvalue`.
        _ => Value::Int(token.parse().ok()?, 32),
    })
}
