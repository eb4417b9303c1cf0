//! What depends on the operands alone: LLVM's arithmetic, and DXIL's.

use crate::value::{Type, Value};

/// `ty` is the result's. A division by zero gives an undefined value.
pub fn instruction(opcode: &str, predicate: &str, ty: &Type, operands: &[Value]) -> Option<Value> {
    let (x, y) = (operands.first()?, operands.last()?);
    let (a, b, f, g) = (x.bits(), y.bits(), x.float(), y.float());
    let shift = b % u64::from(ty.bits());
    let limit = 2f64.powi(ty.bits() as i32);
    Some(match opcode {
        "udiv" | "urem" | "sdiv" | "srem" if b == 0 => Value::Undefined,
        "fadd" => ty.rounded(f + g),
        "fsub" => ty.rounded(f - g),
        "fmul" => ty.rounded(f * g),
        "fdiv" => ty.rounded(f / g),
        "frem" => ty.rounded(f % g),
        "fpext" | "fptrunc" => ty.rounded(f),
        "uitofp" => ty.rounded(a as f64),
        "sitofp" => ty.rounded(x.signed() as f64),
        "bitcast" | "addrspacecast" => ty.reinterpret(x),
        "icmp" | "fcmp" => Value::Int(holds(predicate, x, y).into(), 1),
        _ => ty.with_bits(match opcode {
            "add" => a.wrapping_add(b),
            "sub" => a.wrapping_sub(b),
            "mul" => a.wrapping_mul(b),
            "udiv" => a / b,
            "urem" => a % b,
            "sdiv" => x.signed().wrapping_div(y.signed()) as u64,
            "srem" => x.signed().wrapping_rem(y.signed()) as u64,
            "shl" => a << shift,
            "lshr" => a >> shift,
            "ashr" => (x.signed() >> shift) as u64,
            "and" => a & b,
            "nand" => !(a & b),
            "or" => a | b,
            "xor" => a ^ b,
            "trunc" | "zext" => a,
            "sext" => x.signed() as u64,
            "fptoui" => f.clamp(0.0, limit - 1.0) as u64,
            "fptosi" => f.clamp(-limit / 2.0, limit / 2.0 - 1.0) as i64 as u64,
            "xchg" => b,
            "max" => x.signed().max(y.signed()) as u64,
            "min" => x.signed().min(y.signed()) as u64,
            "umax" => a.max(b),
            "umin" => a.min(b),
            _ => return None,
        }),
    })
}

fn holds(predicate: &str, x: &Value, y: &Value) -> bool {
    let order = match x {
        Value::Float(x, _) => x.partial_cmp(&y.float()),
        _ if predicate.starts_with('s') => Some(x.signed().cmp(&y.signed())),
        _ => Some(x.bits().cmp(&y.bits())),
    };
    order.map_or(predicate.starts_with('u'), |order| match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => predicate == "ord",
    })
}

/// The DXIL operation with this opcode, as "DXIL.rst" defines it.
pub fn operation(opcode: u64, ty: &Type, operands: &[Value]) -> Option<Value> {
    let x = operands.first()?;
    let (f, bits) = (x.float(), x.bits());
    let float = |index: usize| operands[index].float();
    let width = if let Value::Int(_, width) = *x { width } else { 64 };
    let from_top = |bits: u64| match bits << (64 - width) {
        0 => u64::MAX,
        aligned => aligned.leading_zeros().into(),
    };
    let dot = |all: &[Value]| {
        let (left, right) = all.split_at(all.len() / 2);
        left.iter().zip(right).map(|(x, y)| x.float() * y.float()).sum::<f64>()
    };
    let unary: [fn(f64) -> f64; 18] = [
        f64::cos,
        f64::sin,
        f64::tan,
        f64::acos,
        f64::asin,
        f64::atan,
        f64::cosh,
        f64::sinh,
        f64::tanh,
        f64::exp2,
        |x| x - x.floor(),
        f64::log2,
        f64::sqrt,
        |x| 1.0 / x.sqrt(),
        f64::round_ties_even,
        f64::floor,
        f64::ceil,
        f64::trunc,
    ];
    Some(match opcode {
        6 => ty.rounded(f.abs()),
        7 => ty.rounded(if f > 0.0 { f.min(1.0) } else { 0.0 }),
        8..=11 => {
            let classes = [f.is_nan(), f.is_infinite(), f.is_finite(), (f as f32).is_normal()];
            ty.with_bits(classes[opcode as usize - 8].into())
        }
        12..=29 => ty.rounded(unary[opcode as usize - 12](f)),
        30 => ty.with_bits(bits.reverse_bits() >> (64 - width)),
        31 => ty.with_bits(bits.count_ones().into()),
        32 => ty.with_bits(if bits == 0 { u64::MAX } else { bits.trailing_zeros().into() }),
        34 if x.signed() < 0 => ty.with_bits(from_top(!bits)),
        33 | 34 => ty.with_bits(from_top(bits)),
        35 => ty.rounded(f.max(float(1))),
        36 => ty.rounded(f.min(float(1))),
        37..=40 => {
            instruction(["max", "min", "umax", "umin"][opcode as usize - 37], "", ty, operands)?
        }
        46 | 47 => ty.rounded(ty.rounded(f * float(1)).float() + float(2)),
        48 | 49 => {
            ty.with_bits(bits.wrapping_mul(operands[1].bits()).wrapping_add(operands[2].bits()))
        }
        53 => {
            let (offset, mask) = (operands[1].bits(), (1 << bits) - 1);
            ty.with_bits(
                (operands[2].bits() & mask) << offset | operands[3].bits() & !(mask << offset),
            )
        }
        54..=56 => ty.rounded(dot(operands)),
        101 => ty.with_bits(operands[1].bits() << 32 | bits),
        102 => [bits, bits >> 32].into_iter().map(|half| Type::Int(32).with_bits(half)).collect(),
        130 => ty.with_bits(Value::Float(f, 16).bits()),
        131 => ty.rounded(Type::Float(16).with_bits(bits).float()),
        _ => return None,
    })
}
