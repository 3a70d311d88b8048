//! What the operators do to values.

use std::sync::Arc;

use super::Value;
use super::tree::{Binary, Comparison};
use super::value::Range;
use crate::base::{Budget, Error, Int, Result, text};

/// `+` on anything but positions.
pub(super) fn add(left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
    match (left, right) {
        (Value::Text(left), Value::Text(right)) => {
            budget.reserve((left.len() + right.len()) as u64, 1)?;
            Ok(Value::text([left.as_str(), right].concat()))
        }
        (Value::List(_) | Value::Range(_), Value::List(_) | Value::Range(_)) => {
            budget.reserve((left.length()? + right.length()?).saturate(), size_of::<Value>())?;
            Value::list(left.iter()?.chain(right.iter()?).collect())
        }
        (Value::List(_) | Value::Range(_), _) => {
            Err(right.mismatch("a list to join").help("to append, write `xs + [x]`"))
        }
        (Value::Text(_), _) => Err(right.mismatch("a string")),
        _ => {
            budget.spend(left.weight() + right.weight())?;
            Ok((left.int()? + right.int()?).bounded()?.into())
        }
    }
}

/// A binary operator on anything but positions.
pub(super) fn binary(op: Binary, left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
    if op == Binary::Index {
        return index(left, right, budget);
    }
    let (a, b) = (left.int()?, right.int()?);
    if matches!(a, Int::Big(_)) || matches!(b, Int::Big(_)) {
        budget.spend((1 + left.weight()) * (1 + right.weight()) / 8 + 2)?;
    }
    let result = match op {
        Binary::Divide | Binary::Remainder if b.is_zero() => return Err(Error::input("division by zero")),
        Binary::Power if b.is_negative() => return Err(Error::input(format!("the exponent is negative ({b})"))),
        Binary::ShiftLeft | Binary::ShiftRight if b.is_negative() => {
            return Err(Error::input(format!("the shift is negative ({b})")));
        }
        Binary::Through => return Ok(Value::range(a.clone(), &(b + 1))),
        Binary::Until | Binary::Index => return Ok(Value::range(a.clone(), b)),
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Remainder => a % b,
        Binary::Power => a.pow(b)?,
        Binary::BitAnd => a & b,
        Binary::BitOr => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a.shift_left(b.saturate())?,
        Binary::ShiftRight => a.shift_right(b.saturate()),
    };
    budget.spend(result.bit_length() / 64)?;
    Ok(result.bounded()?.into())
}

/// The place of item `index` in a sequence.
pub(super) fn checked_index<'a>(sequence: &Value, index: &'a Value) -> Result<&'a Int> {
    let (length, index) = (sequence.length()?, index.int()?);
    if index.is_negative() || *index >= length {
        let error = Error::input(format!("index {index} is outside a list of {}", text::counted(length, "item")));
        return Err(if index.is_negative() { error.help("the last item is `xs[len(xs) - 1]`") } else { error });
    }
    Ok(index)
}

fn index(sequence: &Value, index: &Value, budget: &Budget) -> Result<Value> {
    if let Value::Range(bounds) = index {
        return slice(sequence, bounds, budget);
    }
    let index = checked_index(sequence, index)?;
    match sequence {
        Value::List(list) => Ok(list.items[index.saturate() as usize].clone()),
        Value::Range(range) => Ok(range.at(index).into()),
        _ => slice(sequence, &Range { first: index.clone(), length: Int::ONE, step: 1 }, budget),
    }
}

fn slice(sequence: &Value, bounds: &Range, budget: &Budget) -> Result<Value> {
    if bounds.first.is_negative() || bounds.step != 1 {
        return Err(Error::input(format!("a slice runs upward from index 0 or later, not from {}", bounds.first)));
    }
    let whole = sequence.length()?;
    let start = bounds.first.clone().min(whole.clone());
    let length = bounds.length.clone().min(whole - &start);
    let (skip, take) = (start.saturate() as usize, length.saturate() as usize);
    match sequence {
        Value::Range(range) => Ok(Value::Range(Arc::new(Range { first: range.at(&start), length, step: range.step }))),
        Value::List(list) => {
            budget.reserve(take as u64, size_of::<Value>())?;
            Value::list(list.items[skip..skip + take].to_vec())
        }
        _ => {
            budget.spend(sequence.weight() / 8)?;
            Ok(Value::text(sequence.str()?.chars().skip(skip).take(take).collect::<String>()))
        }
    }
}

#[inline]
pub(super) fn compare(comparison: Comparison, left: &Value, right: &Value, budget: &Budget) -> Result<bool> {
    if !comparison.is_membership() {
        budget.spend(left.weight().min(right.weight()))?;
        return Ok(comparison.accepts(left.compare(right)?));
    }
    Ok(contains(right, left, budget)? == (comparison == Comparison::In))
}

fn contains(sequence: &Value, sought: &Value, budget: &Budget) -> Result<bool> {
    budget.spend(sequence.weight() / 4)?;
    match sequence {
        Value::Range(range) => Ok(range.contains(sought.int()?)),
        Value::Text(text) => Ok(text.contains(sought.str()?)),
        _ => {
            for item in sequence.iter()? {
                if sought.compare(&item)?.is_eq() {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}
