//! The law of a problem's input: the answer for its opening position, in terms of what was read.
//!
//! It is found as contestants find one, by brute force on small inputs and a guess, which fresh inputs may refute. So it
//! is always a conjecture, and it needs no law for the other positions of the game.

mod examples;
mod site;

use std::sync::Arc;

use super::referee::Referee;
use crate::base::{Error, Result, effort, text};
use crate::emit::{Covered, Formula, Shortcut};
use crate::ir::{Function, Node, Op, Origin, Program, Statement, Value};
use crate::synth::inputs::{Examples, Role};
use examples::{Drawer, extent};
use site::{Site, sites};

/// How many examples a law is fitted to at first, and how many fresh ones each law is tested on.
const FITTED: usize = 700;
const FRESH: usize = 1500;
/// How often a law may be refuted before the search ends.
const MOST_REFUTATIONS: usize = 3;
/// With fewer examples than the first of these there is no law. With fewer than the second, only one as short as
/// `n % 2 == 1`, give or take an operation.
const FEWEST_EXAMPLES: usize = 6;
const HANDFUL: usize = 40;
const SHORTEST_SIZE: usize = 7;
/// Each symbol of a longer law must be paid for by this many examples of the rarer outcome.
const EXAMPLES_FOR_A_SYMBOL: usize = 3;
/// A law that is longer than this is more likely an accident than not.
const LONGEST_SIZE: usize = 48;

/// A law for one position of the problem.
pub(super) struct InputLaw {
    pub shortcut: Shortcut,
    pub variables: Vec<String>,
}

/// Whether a game of the problem is played on something that has no law of its own: a grid, a tree or a graph.
pub(super) fn is_only_hope(referee: &Referee) -> bool {
    let is_nested = |role: &Role| {
        !matches!(
            role,
            Role::Number | Role::Place { .. } | Role::List | Role::Word(_)
        )
    };
    referee.problem.law.is_some()
        || sites(referee.problem).iter().any(|site| {
            site.variables
                .iter()
                .any(|variable| is_nested(&variable.role))
        })
}

/// A law for each position that the problem asks about, unless one of them has none.
pub(super) fn laws(referee: &Referee) -> Result<Vec<InputLaw>> {
    let mut laws = Vec::new();
    referee
        .session
        .budget
        .report("searching for a law of the input", 0, None);
    for site in sites(referee.problem) {
        match law(referee, &site)? {
            Some(law) => laws.push(law),
            None => return Ok(Vec::new()),
        }
    }
    Ok(laws)
}

/// The numbers that the rules of the position's games state, ascending.
fn constants(program: &Program, site: &Site) -> Vec<i64> {
    fn add(value: &Value, constants: &mut Vec<i64>) {
        match value {
            Value::List(list) => list.items.iter().for_each(|item| add(item, constants)),
            Value::Int(number) => {
                constants.push(number.abs().saturate().min(i64::MAX as u64) as i64)
            }
            _ => {}
        }
    }
    let mut constants = Vec::new();
    let mut note = |node: &Node| {
        if let Op::Const(value) = &node.op {
            add(value, &mut constants);
        }
    };
    program.walk_through_defs(&site.position, &mut note);
    for game in program
        .games_in(&site.position)
        .into_iter()
        .flat_map(|game| program.in_play(game))
    {
        program.walk_rules(game, &mut |node, _| note(node));
    }
    constants.sort_unstable();
    constants.dedup();
    constants
}

fn law(referee: &Referee, site: &Site) -> Result<Option<InputLaw>> {
    let program = &referee.session.program;
    let budget = &referee.session.budget;
    let mut drawer = Drawer::new(referee, site);
    let mut examples = Examples {
        roles: site
            .variables
            .iter()
            .map(|variable| variable.role.clone())
            .collect(),
        rows: drawer.more(FITTED, effort::PASSING)?,
        winner: site.winner,
    };
    let names: Vec<String> = site
        .variables
        .iter()
        .map(|variable| variable.name.clone())
        .collect();
    if let Some(stated) = referee
        .problem
        .law
        .as_ref()
        .filter(|law| law.played == site.position.span)
    {
        examples.rows.extend(drawer.more(FRESH, effort::PART)?);
        sort(&mut examples);
        return checked(referee, site, &stated.body, names, &examples).map(Some);
    }
    let constants = constants(program, site);
    for _ in 0..MOST_REFUTATIONS {
        // The rules may change at any number that they state, so the examples must pass them all.
        let reached = reach(&examples);
        if examples.rows.len() < FEWEST_EXAMPLES
            || constants
                .last()
                .is_some_and(|&largest| largest as u64 >= reached)
        {
            break;
        }
        sort(&mut examples);
        let Some(body) = examples.law(&constants, 0, effort::PASSING, budget)? else {
            break;
        };
        let size = body.size();
        let law = Function::built("law", names.clone(), body);
        examples.rows.extend(drawer.more(FRESH, effort::PASSING)?);
        if examples.misfit(&law, program, budget)?.is_none() {
            return Ok(
                (size <= longest_credible(&examples)).then(|| found(referee, site, law, &examples))
            );
        }
    }
    Ok(None)
}

/// Puts the smallest inputs first.
fn sort(examples: &mut Examples) {
    let size = |value: &Value| value.weight() + extent(value);
    examples
        .rows
        .sort_by_cached_key(|(input, _)| input.iter().map(size).sum::<u64>());
}

/// The largest number or length in any example.
fn reach(examples: &Examples) -> u64 {
    let values = examples.rows.iter().flat_map(|(input, _)| input);
    values.map(extent).max().unwrap_or(0)
}

/// The size of the longest law that the examples could support.
fn longest_credible(examples: &Examples) -> usize {
    let lost = examples
        .rows
        .iter()
        .filter(|(_, value)| *value == 0)
        .count();
    let rarer = if examples.winner {
        lost.min(examples.rows.len() - lost)
    } else {
        examples.rows.len() - lost
    };
    match examples.rows.len() {
        ..HANDFUL => SHORTEST_SIZE,
        _ => (rarer / EXAMPLES_FOR_A_SYMBOL).clamp(SHORTEST_SIZE, LONGEST_SIZE),
    }
}

/// The problem's own `law`, if it agrees with the rules.
fn checked(
    referee: &Referee,
    site: &Site,
    body: &Node,
    names: Vec<String>,
    examples: &Examples,
) -> Result<InputLaw> {
    let problem = referee.problem;
    let program = &referee.session.program;
    let fault = |message: String| Error::input(message).at(body.span).within(&problem.source);
    let mut inlined = body.clone();
    for statement in problem.statements.iter().rev() {
        if let Statement::Let(pattern, value) = statement
            && let Op::Slot(slot) = pattern.whole().op
        {
            inlined = inlined.substituted(&|used| (used == slot).then_some(value));
        }
    }
    inlined.renumber(&|slot| {
        site.variables
            .iter()
            .position(|variable| variable.node.is_slot(slot))
            .unwrap_or(slot + names.len())
    });
    let law = Function {
        origin: Origin::Written(problem.source.clone()),
        ..Function::built("law", names, inlined)
    };
    if examples.rows.is_empty() {
        return Err(
            Error::limit("no input is small enough to check the `law` on")
                .at(body.span)
                .within(&problem.source),
        );
    }
    if law.body.is_boolean() && !site.winner {
        return Err(fault(
            "this `law` gives only the winner, but the problem asks for more".into(),
        ));
    }
    let Some(index) = examples.misfit(&law, program, &referee.session.budget)? else {
        return Ok(found(referee, site, law, examples));
    };
    let (input, value) = &examples.rows[index];
    let input = text::joined(
        law.params
            .iter()
            .zip(input)
            .map(|(name, value)| format!("{name} = {value}")),
        ", ",
    );
    let truth = match (site.winner, value) {
        (true, 0) => "the second player wins".into(),
        (true, _) => "the first player wins".into(),
        _ => format!("the value is {value}"),
    };
    Err(fault(format!(
        "this `law` is false where {}: by the rules, {truth}",
        text::shortened(&input)
    )))
}

fn found(referee: &Referee, site: &Site, law: Function, examples: &Examples) -> InputLaw {
    let count = examples.rows.len();
    let reached = reach(examples);
    let inputs = text::counted(count, "small input");
    let evidence = match count {
        ..HANDFUL => {
            format!("agrees with the rules on only {inputs}, since brute force reaches no more")
        }
        _ => format!("agrees with the rules on {inputs}, with numbers and lengths up to {reached}"),
    };
    let position = text::caption(&crate::lang::uncommented(
        referee.problem.source.at(site.position.span),
    ));
    let variables = law.params.clone();
    let formula = Formula {
        is_for_winner: law.body.is_boolean(),
        law: Arc::new(law),
        program: Arc::new(referee.session.program.clone()),
        period: None,
        is_proved: false,
        family: format!("`{position}` in terms of the input"),
        evidence,
    };
    let shortcut = Shortcut {
        covered: Covered::Input(site.position.span),
        variables: Vec::new(),
        arguments: site
            .variables
            .iter()
            .map(|variable| variable.node.clone())
            .collect(),
        fixed: Vec::new(),
        positive: Vec::new(),
        formula,
    };
    InputLaw {
        shortcut,
        variables,
    }
}
