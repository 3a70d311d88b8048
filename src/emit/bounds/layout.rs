//! How each store holds its results, which follows from the bounds of its keys and from how its calls change them.

use super::{Bounds, Instance, Motion, Shape};
use crate::base::Int;
use crate::emit::unit::Store;

/// An array that is emptied for each case has at most this many cells.
const MOST_CLEARED_CELLS: i64 = 1 << 18;

/// A key that runs from 0 to `size - 1`.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub slot: usize,
    pub size: i64,
}

impl Axis {
    /// The number for the keys so far and this one, unless that lies off the axis.
    #[inline(always)]
    pub(in crate::emit) fn pack(&self, packed: i64, key: i64) -> Option<i64> {
        (0..self.size)
            .contains(&key)
            .then(|| packed * self.size + key)
    }
}

/// Keys are packed into one number, with the first axis as its highest digit.
#[derive(Clone)]
pub(crate) enum Layout {
    /// It is filled in order as far as it is asked, so no call nests.
    Table(Vec<Axis>),
    /// It has a cell for every key.
    Array(Vec<Axis>),
    /// A hash table of packed keys.
    Packed(Vec<Axis>),
    Map,
}

impl Layout {
    /// No table or array takes more than `most_bytes`.
    pub(super) fn new(store: &Store, bounds: &Bounds, index: usize, most_bytes: i64) -> Self {
        let instance = &bounds.instances[index];
        let axis = |&slot: &usize| {
            Some(Axis {
                slot,
                size: (&instance.slots[slot].integer()?.most + 1).to_i64()?,
            })
        };
        let Some(axes) = store.keys.iter().map(axis).collect::<Option<Vec<_>>>() else {
            return Self::Map;
        };
        let Some(cells) = axes
            .iter()
            .try_fold(1_i64, |cells, axis| cells.checked_mul(axis.size))
        else {
            return Self::Map;
        };
        let entry_bytes = Self::entry_bytes(&instance.result);
        if cells > most_bytes / entry_bytes {
            return Self::Packed(axes);
        }
        let callees = bounds.reachable(index);
        // A table fills cells that play never reaches, and the rules need not make sense there, or even end.
        let surely_ends = |callee: &Instance| {
            callee.depth.is_some() || matches!(callee.layout, Some(Self::Table(_)))
        };
        let is_harmless = |&callee: &usize| {
            !bounds.instances[callee].may_fault
                && (callee == index || surely_ends(&bounds.instances[callee]))
        };
        let is_safe = !instance.may_fault && callees.iter().all(is_harmless);
        let recurs_only_directly = callees
            .iter()
            .all(|&callee| callee == index || !bounds.reachable(callee).contains(&index));
        match falling_order(
            &axes,
            instance.motions.values().map(Vec::as_slice).collect(),
        ) {
            Some(order) if store.may_be_table && is_safe && recurs_only_directly => {
                Self::Table(order)
            }
            _ if entry_bytes > 8 || store.cleared_after.is_some() && cells > MOST_CLEARED_CELLS => {
                Self::Packed(axes)
            }
            _ => Self::Array(axes),
        }
    }

    /// The size of the least signed type that holds a result.
    pub(in crate::emit) fn entry_bytes(result: &Shape) -> i64 {
        let bits = result
            .integer()
            .map_or(Int::ONE, |bounds| bounds.magnitude())
            .bit_length()
            + 1;
        bits.div_ceil(8).next_power_of_two() as i64
    }

    pub(crate) fn axes(&self) -> &[Axis] {
        match self {
            Self::Table(axes) | Self::Array(axes) | Self::Packed(axes) => axes,
            Self::Map => &[],
        }
    }

    /// Whether every key has a cell of its own in an array.
    pub(in crate::emit) fn has_cells(&self) -> bool {
        matches!(self, Self::Table(_) | Self::Array(_))
    }

    pub(crate) fn cells(&self) -> i64 {
        self.axes().iter().map(|axis| axis.size).product()
    }
}

/// An order of the axes in which every call goes to an earlier cell, if there is one.
fn falling_order(axes: &[Axis], mut calls: Vec<&[Motion]>) -> Option<Vec<Axis>> {
    let mut left = axes.to_vec();
    let mut order = Vec::new();
    while !left.is_empty() {
        let place = left
            .iter()
            .position(|axis| calls.iter().all(|call| !call[axis.slot].may_rise))?;
        let axis = left.remove(place);
        calls.retain(|call| call[axis.slot].may_stay);
        order.push(axis);
    }
    calls.is_empty().then_some(order)
}
