//! Prints a syntax tree so that its shape shows: every operation stands in parentheses.

use hlsl_syntax::ast::*;

fn list<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn optional<T>(prefix: &str, item: &Option<T>, show: impl Fn(&T) -> String) -> String {
    item.as_ref().map_or(String::new(), |item| format!("{prefix}{}", show(item)))
}

fn name(name: &Name) -> String {
    name.symbol.to_string()
}

fn segment(segment: &Segment) -> String {
    let arguments = |arguments: &Vec<_>| format!("<{}>", list(arguments, ", ", argument));
    name(&segment.name) + &optional("", &segment.arguments, arguments)
}

fn qualifiers(segments: &[Segment]) -> String {
    list(segments, "", |it| segment(it) + "::")
}

fn path(path: &Path) -> String {
    let root = if path.rooted { "::" } else { "" };
    format!("{root}{}{}", qualifiers(&path.qualifiers), segment(&path.last))
}

fn argument(argument: &TemplateArgument) -> String {
    match argument {
        TemplateArgument::Type(ty) => format!("type {}", type_name(ty)),
        TemplateArgument::Value(value) => expr(value),
    }
}

fn dimensions(sizes: &[Option<Expr>]) -> String {
    list(sizes, "", |size| format!("[{}]", optional("", size, expr)))
}

fn type_name(ty: &TypeName) -> String {
    specifiers(&ty.specifiers) + &dimensions(&ty.dimensions)
}

fn attributes(attributes: &[Attribute]) -> String {
    list(attributes, "", |it| {
        let namespace = optional("", &it.namespace, |namespace| format!("{namespace}::"));
        format!("@{namespace}{}({}) ", name(&it.name), list(&it.arguments, ", ", expr))
    })
}

fn specifiers(it: &Specifiers) -> String {
    let modifiers: String = it.modifiers.iter_names().map(|(name, _)| format!("{name} ")).collect();
    let ty = match &it.ty {
        TypeSpecifier::Named(named) => path(named),
        TypeSpecifier::Struct(record) => format!(
            "struct {}{}{}{}",
            attributes(&record.attributes),
            optional("", &record.name, path),
            list(&record.bases, "", |base| format!(" : {}", path(base))),
            optional(" ", &record.members, |members| decls(members)),
        ),
        TypeSpecifier::Enum(it) => format!(
            "enum {}{}{} {{{}}}",
            if it.scoped { "class " } else { "" },
            optional("", &it.name, name),
            optional(" : ", &it.underlying, type_name),
            list(&it.enumerators, ", ", |(it, value)| name(it) + &optional(" = ", value, expr)),
        ),
        TypeSpecifier::Decltype(value) => format!("decltype {}", expr(value)),
    };
    format!("{}{modifiers}{ty}", attributes(&it.attributes))
}

fn annotations(annotations: &[Annotation]) -> String {
    list(annotations, "", |annotation| match annotation {
        Annotation::Semantic(semantic) => format!(" : {}", name(semantic)),
        Annotation::Register(it) => format!(
            " : register{}{}{}{}",
            optional(" for ", &it.profile, name),
            optional(" ", &it.slot, |slot| format!("{} {:?}", slot.letter, slot.number)),
            optional(" at ", &it.subscript, expr),
            optional(" space ", &it.space, |(space, _)| space.to_string()),
        ),
        Annotation::PackOffset { row, component, .. } => format!(" : packoffset {row}.{component}"),
        Annotation::PayloadAccess { write, stages, .. } => {
            format!(" : {} {}", if *write { "write" } else { "read" }, list(stages, "+", name))
        }
    })
}

fn declarator(it: &Declarator) -> String {
    [
        qualifiers(&it.qualifiers),
        it.name.as_ref().map_or("_".into(), name),
        dimensions(&it.dimensions),
        annotations(&it.annotations),
        optional(" bits ", &it.bit_width, expr),
        optional(" = ", &it.initializer, expr),
    ]
    .concat()
}

fn variables(it: &Variables) -> String {
    specifiers(&it.specifiers) + &list(&it.declarators, ",", |it| format!(" {}", declarator(it)))
}

fn decls(decls: &[Decl]) -> String {
    format!("{{{}}}", list(decls, " ", decl))
}

pub fn decl(it: &Decl) -> String {
    match it {
        Decl::Variables(it) => variables(it) + ";",
        Decl::Function(it) => format!(
            "fn {} {}({}){}{}{}{}",
            specifiers(&it.specifiers),
            path(&it.name),
            list(&it.parameters, ", ", |it| {
                format!("{} {}", specifiers(&it.specifiers), declarator(&it.declarator))
            }),
            dimensions(&it.result_dimensions),
            if it.is_const { " const" } else { "" },
            annotations(&it.annotations),
            it.body.as_ref().map_or(";".into(), |body| format!(" {}", block(body))),
        ),
        Decl::Buffer(it) => format!(
            "{}{} {}{} {}",
            attributes(&it.attributes),
            if it.is_tbuffer { "tbuffer" } else { "cbuffer" },
            name(&it.name),
            annotations(&it.annotations),
            decls(&it.decls),
        ),
        Decl::Namespace { name: it, decls: inner } => {
            format!("namespace{} {}", optional(" ", it, name), decls(inner))
        }
        Decl::Alias { name: it, ty } => format!("using {} = {};", name(it), type_name(ty)),
        Decl::Using(it) => format!("using {};", path(it)),
        Decl::UsingNamespace(it) => format!("using namespace {};", path(it)),
        Decl::Template { parameters, decl: inner } => {
            let parameters = list(parameters, ", ", |it| {
                it.value_type.as_ref().map_or("typename".into(), type_name)
                    + &optional(" ", &it.name, name)
                    + &optional(" = ", &it.default, argument)
            });
            format!("template<{parameters}> {}", decl(inner))
        }
        Decl::StaticAssert { condition, message } => {
            format!("assert {} {message:?};", expr(condition))
        }
        Decl::Empty => ";".into(),
    }
}

fn block(block: &Block) -> String {
    format!("{{{}}}", list(&block.statements, " ", stmt))
}

fn condition(condition: &Condition) -> String {
    match condition {
        Condition::Expr(value) => expr(value),
        Condition::Decl(it) => format!("let {}", variables(it)),
    }
}

fn stmt(it: &Stmt) -> String {
    let kind = match &it.kind {
        StmtKind::Empty => ";".into(),
        StmtKind::Expr(value) => expr(value) + ";",
        StmtKind::Decl(it) => format!("let {}", decl(it)),
        StmtKind::Block(it) => block(it),
        StmtKind::If { condition: test, then, otherwise } => {
            let otherwise = optional(" else ", otherwise, |it| stmt(it));
            format!("(if {} {}{otherwise})", condition(test), stmt(then))
        }
        StmtKind::For { init, condition: test, step, body } => {
            let (test, step) = (optional(" ", test, condition), optional(" ", step, expr));
            format!("(for {}{test};{step} {})", stmt(init), stmt(body))
        }
        StmtKind::While { condition: test, body } => {
            format!("(while {} {})", condition(test), stmt(body))
        }
        StmtKind::DoWhile { body, condition } => format!("(do {} {})", stmt(body), expr(condition)),
        StmtKind::Switch { value, body } => format!("(switch {} {})", condition(value), stmt(body)),
        StmtKind::Case(value) => format!("case {}:", expr(value)),
        StmtKind::Default => "default:".into(),
        StmtKind::Break => "break;".into(),
        StmtKind::Continue => "continue;".into(),
        StmtKind::Discard => "discard;".into(),
        StmtKind::Return(value) => format!("return{};", optional(" ", value, expr)),
    };
    attributes(&it.attributes) + &kind
}

pub fn expr(it: &Expr) -> String {
    match &it.kind {
        ExprKind::Literal(Literal::Int { value, unsigned, longs, .. }) => {
            format!(
                "{value}{}{}",
                if *unsigned { "u" } else { "" },
                if *longs > 0 { "l" } else { "" }
            )
        }
        ExprKind::Literal(other) => format!("{other:?}"),
        ExprKind::Path(it) => path(it),
        ExprKind::This => "this".into(),
        ExprKind::Unary(op, operand) => format!("({op:?} {})", expr(operand)),
        ExprKind::Step { increment, postfix, operand } => {
            let when = if *postfix { "Post" } else { "Pre" };
            format!("({when}{} {})", if *increment { "++" } else { "--" }, expr(operand))
        }
        ExprKind::Binary(op, left, right) => format!("({op:?} {} {})", expr(left), expr(right)),
        ExprKind::Assign(op, left, right) => {
            let op = optional("", op, |op| format!("{op:?}"));
            format!("({op}= {} {})", expr(left), expr(right))
        }
        ExprKind::Conditional(test, then, otherwise) => {
            format!("(? {} {} {})", expr(test), expr(then), expr(otherwise))
        }
        // The comma is associative, so either nesting is right.
        ExprKind::Comma(..) => format!("(, {})", sequence(it)),
        ExprKind::Cast(ty, operand) => format!("(Cast {} {})", type_name(ty), expr(operand)),
        ExprKind::Call(callee, arguments) => {
            format!("(Call {}{})", expr(callee), list(arguments, "", |it| format!(" {}", expr(it))))
        }
        ExprKind::Index(base, index) => format!("(Index {} {})", expr(base), expr(index)),
        ExprKind::Member(base, member) => format!("(. {} {})", expr(base), path(member)),
        ExprKind::SizeOf(operand) => format!("(SizeOf {})", argument(operand)),
        ExprKind::List(elements) => format!("{{{}}}", list(elements, " ", expr)),
    }
}

fn sequence(it: &Expr) -> String {
    match &it.kind {
        ExprKind::Comma(left, right) => format!("{} {}", sequence(left), sequence(right)),
        _ => expr(it),
    }
}
