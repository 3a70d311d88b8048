//! Columns against the interpreter.

use fastrand::Rng;

use super::*;
use crate::base::Budget;
use crate::ir::{Function, Machine, Node, Program};
use crate::lang::{self, Text};
use crate::synth::prelude::{Kind, definitions};

const ROWS: usize = 120;

fn random_list(random: &mut Rng) -> Value {
    let top = [2, 9, 1000][random.usize(..3)];
    Value::integers((0..random.usize(..8)).map(|_| random.i64(-1..=top))).unwrap()
}

fn random_input(kind: Kind, random: &mut Rng) -> Value {
    match kind {
        Kind::List => random_list(random),
        _ => Value::list(
            (0..random.usize(..4))
                .map(|_| random_list(random))
                .collect(),
        )
        .unwrap(),
    }
}

/// Requires every defined cell to be the interpreter's value, and gives how many rows have a value only by the interpreter.
fn undefined_rows(function: &Function, inputs: &[Vec<Option<Value>>]) -> usize {
    let budget = &Budget::unlimited();
    let call = Node::apply(
        function.clone(),
        (0..inputs.len()).map(Node::slot).collect(),
    );
    let variables: Vec<Column> = inputs.iter().map(|all| Column::of_values(all)).collect();
    let column = evaluate(&call, &variables, &|_, _| unreachable!(), budget).unwrap();
    let mut undefined = 0;
    for row in 0..ROWS {
        let args = inputs.iter().filter_map(|all| all[row].clone()).collect();
        let exact = Machine::new(&Program::default(), budget).apply(function, args);
        let exact = Column::of_values(&[exact.ok()]).value(0).unwrap();
        match column.value(row).unwrap() {
            None => undefined += usize::from(exact.is_some()),
            cell => assert_eq!(cell, exact, "{} at row {row}", function.name),
        }
    }
    undefined
}

#[test]
fn the_prelude_gives_the_interpreters_values() {
    let random = &mut Rng::with_seed(2);
    for definition in definitions().iter().filter(|own| own.cost.is_some()) {
        let mut inputs = vec![
            (0..ROWS)
                .map(|_| Some(random_input(definition.takes, random)))
                .collect(),
        ];
        if definition.argument.is_some() {
            inputs.push((0..ROWS).map(|_| Some(random.i64(0..5).into())).collect());
        }
        let function = &definition.function;
        assert_eq!(undefined_rows(function, &inputs), 0, "{}", function.name);
    }
}

#[test]
fn expressions_give_the_interpreters_values_or_none() {
    let random = &mut Rng::with_seed(3);
    let numbers = [-3, -1, 0, 0, 1, 2, 3, 7, 64, i64::MAX];
    let mut number = || {
        (0..ROWS)
            .map(|_| Some(numbers[random.usize(..numbers.len())].into()))
            .collect()
    };
    let mut inputs: Vec<Vec<_>> = vec![number(), number()];
    inputs.push((0..ROWS).map(|_| Some(random_list(random))).collect());
    for text in [
        "a / b + a % b * (a xor b) - min(a, b, 3)",
        "if a > 0 and b / a > 1 or b == 2 then xs else [a, b] + xs",
        "xs[a..=b] + reversed(xs)[a..<b]",
        "sum(p[0] * p[1] for p in [(x, y) for x in xs if x > a let z = x - 1 for y in 0..=min(z, 2)])",
        "(a, b) in [(0, 1), (2, 3), (7, 7)] or a not in xs and xs != [a]",
        "any(x > a for x in xs) == all(x < b for x in xs)",
        "gcd(xs) + xs[a] + lowbit(b) + len(digits(abs(a), 3))",
        "if a <= 0 or a > 64 then b else law(a / 2, b + 1, xs) + len(xs)",
    ] {
        let variables = ["a", "b", "xs"].map(String::from);
        let text = Text::closed("law", text);
        let law = lang::law(
            &mut Program::default(),
            &text,
            &variables,
            &Budget::unlimited(),
        )
        .unwrap();
        assert!(undefined_rows(&law, &inputs) < ROWS / 2, "{:?}", law.body);
    }
}
