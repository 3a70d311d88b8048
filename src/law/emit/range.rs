//! How large a law's arguments may be before its arithmetic overflows a machine integer.

use crate::base::{Budget, Int};
use crate::law::expr::Expr;
use crate::law::operations::{Binary, Unary};

/// Stands for any magnitude that no machine integer holds.
const HUGE_BITS: u64 = 200;

/// The largest bound on the variables under which every intermediate stays below `2 ** bits`.
pub(super) fn exact_to(law: &Expr, arity: usize, bits: u64) -> Int {
    let overflows = |bound: &Int| {
        let mut peak = bound.clone();
        of_function(law, &vec![bound.clone(); arity], &mut peak);
        Ok(peak.bit_length() > bits)
    };
    // Bounds are reported as powers of ten unless they are small, so only small ones need to be exact.
    let powers = std::iter::successors(Some(Int::from(1_000_000)), |power| Some(power * 10));
    let last = powers.take_while(|power| matches!(overflows(power), Ok(false))).last();
    last.unwrap_or_else(|| Int::bisect(&Int::ONE, &1_000_000.into(), overflows).unwrap_or(Int::ONE) - 1)
}

/// Whether an expression might be negative, by its form. Variables and the values of functions never are.
pub(in crate::law) fn is_signed(expr: &Expr) -> bool {
    match expr {
        Expr::Const(value) => value.is_negative(),
        Expr::Lookup(table, _) => table.iter().any(|&entry| entry < 0),
        Expr::Binary(Binary::Subtract, _) => true,
        Expr::Binary(Binary::Remainder, sides) => is_signed(&sides[1]),
        Expr::Binary(Binary::Gcd, _) => false,
        Expr::Binary(..) | Expr::If(_) => expr.children().iter().any(is_signed),
        _ => false,
    }
}

/// A bound on a function's result. Its calls of itself have smaller arguments, so those in tail position add nothing,
/// and the others, which only functions of one variable make, are bounded from the smallest arguments upward.
fn of_function(body: &Expr, args: &[Int], peak: &mut Int) -> Int {
    if !recurs_inside(body) {
        return magnitude(body, args, &Int::ZERO, peak);
    }
    let mut bounds = vec![args[0].clone()];
    loop {
        let (bound, mut smaller) = (&bounds[bounds.len() - 1..], Int::ZERO);
        body.walk(&mut |node| {
            if let Expr::Recur(inner) = node {
                smaller = magnitude(&inner[0], bound, &Int::ZERO, peak).max(smaller.clone());
            }
        });
        if smaller >= bound[0] {
            break;
        }
        bounds.push(smaller);
    }
    let (budget, least) = (Budget::unlimited(), bounds[bounds.len() - 1].saturate());
    let values = (0..=least.min(1 << 16)).filter_map(|heap| body.at(&[heap.into()], &budget.slice(0.01)).ok());
    let start = if least > 1 << 16 { Int::power_of_two(HUGE_BITS) } else { values.max().unwrap_or_default() };
    bounds.into_iter().rev().fold(start, |inner, bound| magnitude(body, &[bound], &inner, peak))
}

/// Whether a number is computed from the function's own result.
fn recurs_inside(expr: &Expr) -> bool {
    match expr {
        Expr::If(parts) => parts[1..].iter().any(recurs_inside),
        Expr::Recur(_) | Expr::Lookup(..) => false,
        _ => expr.recurs() && !expr.is_boolean(),
    }
}

/// A bound on the absolute value of `expr`, given those of the variables and of the enclosing function's results.
fn magnitude(expr: &Expr, args: &[Int], recurred: &Int, peak: &mut Int) -> Int {
    let parts: Vec<Int> = expr.children().iter().map(|child| magnitude(child, args, recurred, peak)).collect();
    let largest = parts.iter().max().cloned().unwrap_or_default();
    let bound = match expr {
        Expr::Const(value) => value.abs(),
        Expr::Var(index) => args[*index].clone(),
        Expr::Lookup(table, _) => table.iter().map(|entry| entry.unsigned_abs()).max().unwrap_or(0).into(),
        Expr::Recur(_) => recurred.clone(),
        Expr::Apply(function, _) if let Some(growth) = function.growth => (largest + 1) * growth,
        Expr::Apply(function, _) => of_function(&function.body, &parts, peak),
        Expr::If(_) => parts[1].clone().max(parts[2].clone()),
        _ if expr.is_boolean() => Int::ONE,
        Expr::Unary(Unary::PowerOfTwo, _) => Int::power_of_two(largest.saturate().min(HUGE_BITS)),
        Expr::Unary(Unary::Isqrt, _) => largest.root(2),
        Expr::Unary(Unary::TrailingZeros | Unary::Popcount | Unary::Bitlen | Unary::FactorCount, _) => {
            largest.bit_length().into()
        }
        Expr::Binary(op, sides) => match (op, &sides[1]) {
            (Binary::Subtract, _) if !sides.iter().any(is_signed) => largest,
            (Binary::Add | Binary::Subtract, _) => &parts[0] + &parts[1],
            (Binary::Multiply, _) => &parts[0] * &parts[1],
            (Binary::Divide, Expr::Const(_)) if parts[1] > 0 => &parts[0] / &parts[1] + i64::from(is_signed(&sides[0])),
            (Binary::Divide, _) => parts[0].clone(),
            (Binary::Remainder, _) => parts[1].clone(),
            (Binary::BitAnd | Binary::BitOr | Binary::Xor, _) => Int::power_of_two(largest.bit_length()),
            (Binary::NimMul, _) => Int::power_of_two(largest.bit_length().next_power_of_two()) - 1,
            _ => largest,
        },
        _ => largest,
    };
    let bound = bound.min(Int::power_of_two(HUGE_BITS));
    *peak = bound.clone().max(peak.clone());
    bound
}
