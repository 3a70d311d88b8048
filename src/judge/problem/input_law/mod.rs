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
use crate::ir::{Function, ListFunction, Node, Op, Origin, Statement, Type};
use crate::law::is_covered_by_play;
use crate::synth::inputs::{Examples, HANDFUL, Role};
use examples::Drawer;
use site::{Site, Variable, sites};

/// How many examples a law is fitted to at first, and how many fresh ones each law is tested on.
const FITTED: usize = 700;
const FRESH: usize = 1500;
/// Whether the problem's games are unlikely to have laws of their own. They are so if it reads a grid, a tree or a graph,
/// or if it reads only numbers and plays on a board. A problem that states a `law` needs no other.
pub(super) fn is_only_hope(referee: &Referee) -> bool {
    let program = &referee.session.program;
    let is_nested = |variable: &Variable| {
        !matches!(
            variable.role,
            Role::Number | Role::Place { .. } | Role::List | Role::Word(_)
        )
    };
    let is_board_of_numbers = |site: &Site| {
        let is_board = |(place, arg): (usize, &Node)| {
            let is_carried = site
                .position
                .called_game()
                .is_none_or(|game| program.is_carried(game, place));
            !is_carried
                && (arg.ty == Type::List && arg.op != Op::List
                    || arg.op == Op::Function(ListFunction::Concat))
        };
        site.variables
            .iter()
            .all(|variable| variable.role == Role::Number)
            && site.position.args.iter().enumerate().any(is_board)
    };
    let is_hopeless =
        |site: &Site| site.variables.iter().any(is_nested) || is_board_of_numbers(site);
    referee.problem.law.is_some() || sites(referee.problem).iter().any(is_hopeless)
}

/// A law for each position that the problem asks about, unless one of them has none.
pub(super) fn laws(referee: &Referee) -> Result<Vec<Shortcut>> {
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

fn law(referee: &Referee, site: &Site) -> Result<Option<Shortcut>> {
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
        examples.sort();
        return checked(referee, site, &stated.body, names, &examples).map(Some);
    }
    let constants = program.stated_numbers(Some(&site.position), program.games_in(&site.position));
    let body = examples.supported_law(
        &constants,
        &mut || drawer.more(FRESH, effort::PASSING),
        budget,
    )?;
    if body.is_some() && !is_covered_by_play(program, &drawer.openings, budget)? {
        return Ok(None);
    }
    Ok(body.map(|body| {
        found(
            referee,
            site,
            Function::built("law", names, body),
            &examples,
        )
    }))
}

/// The problem's own `law`, if it agrees with the rules.
fn checked(
    referee: &Referee,
    site: &Site,
    body: &Node,
    names: Vec<String>,
    examples: &Examples,
) -> Result<Shortcut> {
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

fn found(referee: &Referee, site: &Site, law: Function, examples: &Examples) -> Shortcut {
    let count = examples.rows.len();
    let reached = examples.reach();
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
    let formula = Formula {
        is_for_winner: law.body.is_boolean(),
        law: Arc::new(law),
        program: Arc::new(referee.session.program.clone()),
        period: None,
        is_proved: false,
        proved_sorts: Vec::new(),
        family: format!("`{position}` in terms of the input"),
        evidence,
    };
    Shortcut {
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
    }
}
