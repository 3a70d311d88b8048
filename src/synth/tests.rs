//! Each way to propose a law, against the function that made its examples.

use fastrand::Rng;

use super::proposers::{FIRST_FOR_TABLES, FOR_SAMPLES, LAST_FOR_TABLES, Proposer};
use super::*;
use crate::base::{Budget, effort};
use crate::emit;
use crate::ir::{Function, Machine, Node, Program, Value};
use crate::lang::{self, Text};

const FITTER: Fitter = Fitter {
    constants: &[],
    heaps: &[],
    depth: 0,
};

/// The law's text, and a way to its values. `text` is in the rule language.
struct Stated(Program, std::sync::Arc<Function>);

impl Stated {
    fn new(text: &str, variables: &[&str]) -> Self {
        let mut program = Program::default();
        let variables: Vec<String> = variables.iter().map(|&name| name.into()).collect();
        let law = lang::law(
            &mut program,
            &Text::closed("law", text),
            &variables,
            &Budget::unlimited(),
        );
        Self(program, law.unwrap())
    }

    fn at(&self, args: impl IntoIterator<Item = Value>) -> Value {
        let budget = &Budget::unlimited();
        Machine::new(&self.0, budget)
            .apply(&self.1, args.into_iter().collect())
            .unwrap()
    }

    /// The same function as `law` gives, once that has been printed and read.
    fn like(&self, law: &Node) -> (Self, String) {
        let variables = &self.1.params;
        let function = Function::built(
            "law",
            variables.clone(),
            wording::written_out(law, variables.len()),
        );
        let text = emit::clause(&function, &Program::default());
        let names: Vec<&str> = variables.iter().map(String::as_str).collect();
        (Self::new(&text, &names), text)
    }
}

fn number(value: Value) -> i64 {
    value.into_number().unwrap().to_i64().unwrap()
}

fn proposed(fitter: &Fitter, proposers: &[Proposer], data: &Data) -> Option<Node> {
    let budget = &Budget::unlimited();
    fitter
        .propose(proposers, data, effort::PASSING, budget)
        .unwrap()
        .law
}

/// Requires that the law of a square table of `text` holds far beyond it, and gives that law.
fn law_of_table(text: &str) -> String {
    const SIDE: i64 = 64;
    let stated = Stated::new(text, &["x", "y"]);
    let at = |point: [i64; 2]| stated.at(point.map(Value::from));
    let points = (0..SIDE * SIDE).map(|place| [place / SIDE, place % SIDE]);
    let winner = at([0, 0]).bool().is_ok();
    let data = Data::of_rows(2, points.map(|point| (point, number(at(point)))), winner).unwrap();
    let fitter = Fitter {
        heaps: &[0, 1],
        ..FITTER
    };
    let law = proposed(
        &fitter,
        &[FIRST_FOR_TABLES, LAST_FOR_TABLES].concat(),
        &data,
    )
    .expect(text);
    let (found, written) = stated.like(&law);
    let random = &mut Rng::with_seed(4);
    for _ in 0..500 {
        let point = [(); 2].map(|()| random.i64(0..1 << 20) >> random.u32(..20));
        assert_eq!(
            found.at(point.map(Value::from)),
            at(point),
            "{written} at {point:?}"
        );
    }
    written
}

#[test]
fn a_formula_that_counts_from_one_gets_cases_for_its_faces() {
    let law = "if x == 0 or y == 0 then 0 else ((x - 1) xor (y - 1)) + 1";
    assert_eq!(law_of_table(law), format!("law {law}"));
}

#[test]
fn quotients_of_linear_forms_are_joined_by_cases() {
    let law =
        law_of_table("if (x + y) % 2 == 0 then (3 * x + y + 1) / 2 else min(x + 2 * y, 3 * x + 1)");
    assert!(law.contains("min("), "{law}");
}

#[test]
fn a_value_is_found_digit_by_digit() {
    law_of_table("(x + y) % 3 + 3 * (x / 3 xor y / 3)");
}

#[test]
fn a_function_that_a_vector_leaves_alone_is_fitted_at_the_edge() {
    let law = law_of_table("if x >= 5 and y >= 7 then law(x % 5 + 5 * (x / 5 - min(x / 5, y / 7)), y - 7 * min(x / 5, y / 7))
        else if x < 5 then (x + y) % 3 else x % 2");
    assert!(law.contains("near_edge("), "{law}");
}

#[test]
fn a_step_of_euclids_algorithm_is_found_with_its_base_case() {
    let law = law_of_table(
        "if x > y then law(y, x) else if x == 0 then 0
        else if y / x > law(y % x, x) then y / x else y / x - 1",
    );
    assert!(law.contains("in_order("), "{law}");
}

/// Requires that the law of random inputs of `text` holds at others, and gives that law.
fn law_of_samples(text: &str, draw: impl Fn(&mut Rng) -> Value) -> String {
    let stated = Stated::new(text, &["xs"]);
    let random = &mut Rng::with_seed(6);
    let mut inputs: Vec<Option<Value>> = (0..1500).map(|_| Some(draw(random))).collect();
    inputs.sort_by_key(|input| input.as_ref().map(Value::weight));
    let mut data = Data::new(0, stated.at(inputs[0].clone()).bool().is_ok());
    for input in &inputs {
        data.push(&[], number(stated.at(input.clone())));
    }
    let lists = Lists::of_values(&inputs);
    let law = proposed(&FITTER, FOR_SAMPLES, &data.with(lists)).expect(text);
    let (found, written) = stated.like(&law);
    for input in (0..300).map(|_| draw(random)) {
        assert_eq!(found.at([input.clone()]), stated.at([input]), "{written}");
    }
    written
}

fn list(random: &mut Rng, length: usize, top: i64) -> Value {
    Value::integers((0..length).map(|_| random.i64(0..=top))).unwrap()
}

#[test]
fn the_builder_of_cases_serves_lists() {
    let lists = |random: &mut Rng| {
        let length = random.usize(1..7);
        list(random, length, 9)
    };
    let law = "sum(xs) % 2 == 1 or 2 * max(xs) > sum(xs)";
    assert!(law_of_samples(law, lists).len() <= "law ".len() + law.len());
}

#[test]
fn a_xor_over_pairs_is_lifted_from_the_short_lists() {
    let lists = |random: &mut Rng| {
        let length = random.usize(1..5);
        list(random, length, [0, 40, 12, 5, 5][length])
    };
    let law = "nim_sum(x / 2 for x in xs) xor nim_sum(min(xs[i], xs[j]) for j in 0..<len(xs) for i in 0..<j)";
    law_of_samples(law, lists);
}

#[test]
fn random_values_get_no_law() {
    let random = &mut Rng::with_seed(8);
    let rows = (0..900).map(|place| ([place / 30, place % 30], random.i64(0..2)));
    let data = Data::of_rows(2, rows, true).unwrap();
    assert!(
        proposed(
            &FITTER,
            &[FIRST_FOR_TABLES, LAST_FOR_TABLES].concat(),
            &data
        )
        .is_none()
    );
}
