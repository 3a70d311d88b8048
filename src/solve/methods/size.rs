//! Rough measures of components, by which methods tell whether they are worth trying.

use crate::base::Int;
use crate::ir::{Component, Value};
use crate::solve::method::Setting;

/// The most positions in a box of arguments that a table might still fill.
const TABLE_VOLUME: u64 = 1 << 32;
/// Lower heaps are solved sooner than the rules could be recognised.
pub(in crate::solve) const LEAST_RECOGNISED_HEAP: i64 = 64;

/// Joins the sizes of a component's integers, in lists too.
fn joined(values: &[Value], start: Int, join: fn(Int, Int) -> Int) -> Int {
    values.iter().fold(start, |all, value| match value {
        Value::Int(int) => join(all, int.abs()),
        Value::List(list) => joined(&list.items, all, join),
        _ => all,
    })
}

/// How many positions lie in the box below a component's integers.
pub(in crate::solve) fn volume(component: &Component) -> u64 {
    let times = |volume: Int, side: Int| {
        volume
            .saturate()
            .saturating_mul(side.saturate().saturating_add(1))
            .into()
    };
    joined(&component.args, Int::ONE, times).saturate()
}

pub(super) fn total(component: &Component) -> Int {
    joined(&component.args, Int::ZERO, |sum, int| sum + int)
}

/// Whether only a sparse game could be computed this far.
pub(crate) fn is_beyond_tables(component: &Component) -> bool {
    volume(component) > TABLE_VOLUME
}

/// The argument that is the heap, in a game under normal play whose moves change one argument and no other.
pub(super) fn heap_slot(setting: &Setting) -> Option<usize> {
    if let ([slot], false) = (&setting.moving[..], setting.misere) {
        Some(*slot)
    } else {
        None
    }
}
