//! A random expression, printed with the fewest and with the most parentheses, parses to the tree
//! that it was printed from. So does a random nest of statements without braces.

use fastrand::Rng;

use crate::Outcome;

/// An expression three ways, and how tightly the first binds.
struct Printed {
    fewest: String,
    most: String,
    tree: String,
    rank: u8,
}

const COMMA: u8 = 0;
const ASSIGNMENT: u8 = 1;
const PREFIX: u8 = 12;
const POSTFIX: u8 = 13;

const BINARY: &[(&str, &str, u8)] = &[
    ("||", "Or", 2),
    ("&&", "And", 3),
    ("|", "BitOr", 4),
    ("^", "BitXor", 5),
    ("&", "BitAnd", 6),
    ("==", "Equal", 7),
    ("!=", "NotEqual", 7),
    ("<", "Less", 8),
    ("<=", "LessEqual", 8),
    (">", "Greater", 8),
    (">=", "GreaterEqual", 8),
    ("<<", "ShiftLeft", 9),
    (">>", "ShiftRight", 9),
    ("+", "Add", 10),
    ("-", "Subtract", 10),
    ("*", "Multiply", 11),
    ("/", "Divide", 11),
    ("%", "Remainder", 11),
];
const ASSIGNMENTS: &[(&str, &str)] =
    &[("=", "="), ("+=", "Add="), ("*=", "Multiply="), (">>=", "ShiftRight="), ("&=", "BitAnd=")];
const PREFIXES: &[(&str, &str)] = &[
    ("-", "Negate"),
    ("+", "Plus"),
    ("!", "Not"),
    ("~", "Complement"),
    ("++", "Pre++"),
    ("--", "Pre--"),
    ("(float3)", "Cast float3"),
    ("(T)", "Cast T"),
    ("(const T[2])", "Cast CONST T[2]"),
    ("(vector<int, 2>)", "Cast vector<type int, 2>"),
];
/// `Hidden` is a type that a parameter hides.
const LEAVES: &[&str] = &["a", "b", "sample", "Hidden", "N::c", "1", "2u"];

/// Fills each `$` of the two forms with a random operand of at least the given rank.
fn operation(rng: &mut Rng, depth: u32, text: &str, tree: &str, rank: u8, ranks: &[u8]) -> Printed {
    let mut it =
        Printed { fewest: text.into(), most: format!("({text})"), tree: tree.into(), rank };
    for &needed in ranks {
        let operand = expression(rng, depth - 1);
        let is_bare = operand.rank >= needed;
        let fewest = if is_bare { operand.fewest } else { format!("({})", operand.fewest) };
        it.fewest = it.fewest.replacen('$', &fewest, 1);
        it.most = it.most.replacen('$', &operand.most, 1);
        let is_spliced = rank == COMMA && operand.rank == COMMA;
        let tree =
            if is_spliced { &operand.tree[3..operand.tree.len() - 1] } else { &operand.tree };
        it.tree = it.tree.replacen('$', tree, 1);
    }
    it
}

fn expression(rng: &mut Rng, depth: u32) -> Printed {
    let (text, tree, rank, ranks): (String, String, u8, Vec<u8>) = match rng.u32(..20) {
        choice if depth == 0 || choice < 2 => {
            let leaf = *rng.choice(LEAVES).unwrap();
            let (fewest, most, tree) = (leaf.into(), format!("({leaf})"), leaf.into());
            return Printed { fewest, most, tree, rank: POSTFIX };
        }
        ..10 => {
            let (text, name, rank) = *rng.choice(BINARY).unwrap();
            (format!("$ {text} $"), format!("({name} $ $)"), rank, vec![rank, rank + 1])
        }
        10..13 => {
            let (text, name) = rng.choice(PREFIXES).unwrap();
            (format!("{text} $"), format!("({name} $)"), PREFIX, vec![PREFIX])
        }
        13 | 14 => {
            let (text, name) = rng.choice(ASSIGNMENTS).unwrap();
            (format!("$ {text} $"), format!("({name} $ $)"), ASSIGNMENT, vec![2, ASSIGNMENT])
        }
        _ => {
            let (text, tree, rank, ranks): (_, _, _, &[u8]) = match rng.u32(..9) {
                0 | 1 => ("$ ? $ : $", "(? $ $ $)", ASSIGNMENT, &[2, COMMA, ASSIGNMENT]),
                2 => ("$ , $", "(, $ $)", COMMA, &[COMMA, COMMA]),
                3 => ("$ [ $ ]", "(Index $ $)", POSTFIX, &[POSTFIX, COMMA]),
                4 => ("$ . x", "(. $ x)", POSTFIX, &[POSTFIX]),
                5 => ("$ ++", "(Post++ $)", POSTFIX, &[POSTFIX]),
                6 => ("g<1>($)", "(Call g<1> $)", POSTFIX, &[ASSIGNMENT]),
                // With one argument, `float3(a);` would declare `a`, as it does in DXC.
                7 => ("float3($, 1)", "(Call float3 $ 1)", POSTFIX, &[ASSIGNMENT]),
                _ => ("$ ($, $)", "(Call $ $ $)", POSTFIX, &[POSTFIX, ASSIGNMENT, ASSIGNMENT]),
            };
            (text.into(), tree.into(), rank, ranks.into())
        }
    };
    operation(rng, depth, &text, &tree, rank, &ranks)
}

fn body(statement: &str) -> String {
    let outcome = Outcome::of(&format!(
        "struct T {{}}; struct Hidden {{}}; namespace N {{ int c; }} template<int n> int g(int x);
        void f(int Hidden) {{ {statement} }}"
    ));
    assert_eq!(outcome.short(), "", "{statement}");
    let tree = outcome.tree();
    tree.split_once("f(int Hidden) {").unwrap().1.strip_suffix("}\n").unwrap().to_owned()
}

#[test]
fn parentheses_change_nothing() {
    for seed in 0..800 {
        let Printed { fewest, most, tree, .. } = expression(&mut Rng::with_seed(seed), 4);
        assert_eq!(body(&format!("{fewest};")), format!("{tree};"), "seed {seed}: {fewest}");
        assert_eq!(body(&format!("{most};")), format!("{tree};"), "seed {seed}: {most}");
    }
}

/// Its text and tree. One that comes `before_else` must leave no `if` open to take the `else`.
fn statement(rng: &mut Rng, depth: u32, before_else: bool) -> (String, String) {
    let choice = if depth == 0 { 0 } else { rng.u32(..7) };
    let mut inner = |before_else| statement(rng, depth - 1, before_else);
    match choice {
        0 => ("a;".into(), "a;".into()),
        1 | 2 if !before_else => {
            let (text, tree) = inner(false);
            (format!("if (a) {text}"), format!("(if a {tree})"))
        }
        1..5 => {
            let (then, otherwise) = (inner(true), inner(before_else));
            let text = format!("if (b) {} else {}", then.0, otherwise.0);
            (text, format!("(if b {} else {})", then.1, otherwise.1))
        }
        5 => {
            let (text, tree) = inner(before_else);
            (format!("[loop] while (a) {text}"), format!("@loop() (while a {tree})"))
        }
        _ => {
            let (text, tree) = inner(false);
            (format!("do {text} while (b);"), format!("(do {tree} b)"))
        }
    }
}

#[test]
fn an_else_finds_its_if() {
    for seed in 0..300 {
        let (text, tree) = statement(&mut Rng::with_seed(seed), 5, false);
        assert_eq!(body(&text), tree, "seed {seed}: {text}");
    }
}
