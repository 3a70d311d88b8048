//! The names and parameters of the built-in functions.

use std::sync::LazyLock;

use crate::ir::{Binary, ListFunction, Op, Unary};

/// The parameters of a function that takes one list, or several values.
const SEVERAL: &str = "a, b, ...";

pub(super) struct BuiltIn {
    op: Op,
    name: &'static str,
    pub params: &'static str,
}

static ALL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    use {Binary::*, ListFunction::*, Unary::*};
    let unary = [Abs, Isqrt, Lowbit, Popcount, Bitlen, TrailingZeros, IsPrime];
    let binary = [(Iroot, "n, k"), (NimMul, "a, b")];
    let folds = [
        (Min, SEVERAL),
        (Max, SEVERAL),
        (Gcd, SEVERAL),
        (Add, "xs"),
        (Or, "xs"),
        (And, "xs"),
    ];
    let on_lists = [
        (Digits, "n, base"),
        (Divisors, "n"),
        (PrimeFactors, "n"),
        (Mex, "xs"),
        (Len, "xs"),
        (Sorted, "xs"),
        (Unique, "xs"),
        (Reversed, "xs"),
        (Replace, "xs, i, v"),
        (Subsets, "xs"),
        (Partitions, "n"),
        (Blocks, "i, j"),
        (Lists, "lengths, entries"),
        (Words, "lengths, letters"),
        (Combinations, "xs, k"),
        (NimSum, "xs"),
        (Count, "xs, v"),
        (IndexOf, "xs, v"),
        (Without, "xs, i"),
        (Differences, "xs"),
        (Zeckendorf, "n"),
        (Neighbours, "edges"),
        (Children, "tree, root"),
        (Distances, "graph, v"),
        (Components, "cells"),
        (Concat, "strings"),
    ];
    let mut all = Vec::from(unary.map(|op| BuiltIn {
        op: Op::Unary(op),
        name: op.name(),
        params: "n",
    }));
    all.extend(binary.map(|(op, params)| BuiltIn {
        op: Op::Binary(op),
        name: op.name(),
        params,
    }));
    all.extend(folds.map(|(op, params)| BuiltIn {
        op: Op::Fold(op),
        name: op.fold_name(),
        params,
    }));
    all.extend(on_lists.map(|(op, params)| BuiltIn {
        op: Op::Function(op),
        name: op.name(),
        params,
    }));
    all
});

pub(crate) fn is_built_in(name: &str) -> bool {
    BuiltIn::named(name).is_some()
}

/// Each function's name and parameters.
pub(crate) fn built_ins() -> impl Iterator<Item = (&'static str, &'static str)> {
    ALL.iter().map(|function| (function.name, function.params))
}

impl BuiltIn {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|function| function.name == name)
    }

    /// The fewest and the most arguments.
    pub(super) fn arity(&self) -> [usize; 2] {
        if self.params == SEVERAL {
            [1, usize::MAX]
        } else {
            [self.params.split(',').count(); 2]
        }
    }

    /// The operation of a call with so many arguments.
    pub(super) fn op(&self, arguments: usize) -> Op {
        match self.op {
            Op::Fold(op) if arguments != 1 => Op::Binary(op),
            _ => self.op.clone(),
        }
    }
}
