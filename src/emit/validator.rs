//! A program in C++ that accepts exactly the valid inputs of a problem.

use super::bounds::Bounds;
use super::unit::{Plan, Unit};
use super::write::Duty;
use super::{Language, under_header, write};
use crate::base::{Budget, Error, Result, Span, text};
use crate::ir::{Node, Problem, Program, Statement, Unary};
use crate::lang;

/// How a validator reads, and tells its verdict.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Protocol {
    /// It stands alone, and exits with 42 for a valid input and 43 for any other.
    Icpc,
    Testlib,
}

/// The problem without what only its output needs.
fn checks(problem: &Problem) -> Result<(Problem, Vec<Duty>)> {
    let stated = |span: Span| text::caption(&lang::uncommented(problem.source.at(span)));
    let nothing = || Statement::Require(Node::truth(true));
    let mut checked: Vec<(Statement, Duty)> = Vec::new();
    for statement in problem.statements.iter().rev() {
        let is_used = |slot: &usize| {
            checked
                .iter()
                .flat_map(|(later, _)| later.nodes())
                .any(|node| node.mentions(*slot))
        };
        let is_needed = statement.slots().iter().any(is_used);
        checked.push(match statement {
            Statement::Require(condition) => {
                let is_broken = Node {
                    span: condition.span,
                    ..condition.clone().under(Unary::Not)
                };
                (
                    Statement::Stop(is_broken),
                    Duty::Promise(stated(condition.span)),
                )
            }
            Statement::Total { most, .. } if most.to_i64().is_none() => {
                return Err(Error::limit(
                    "no validator can be written for a `total` past 63 bits",
                ));
            }
            Statement::Total { term, most, span } => (
                Statement::Print(vec![term.clone()]),
                Duty::Total {
                    most: most.clone(),
                    promise: stated(*span),
                },
            ),
            Statement::Print(_) | Statement::PrintEach(_) => (nothing(), Duty::Accept),
            Statement::Play(..) if !is_needed => (nothing(), Duty::Accept),
            Statement::Let(..) if !is_needed => (nothing(), Duty::AsStated),
            _ => (statement.clone(), Duty::AsStated),
        });
    }
    let (statements, duties) = checked.into_iter().rev().unzip();
    Ok((
        Problem {
            statements,
            law: None,
            ..problem.clone()
        },
        duties,
    ))
}

/// `plan` values any position that a `require` asks about.
pub(crate) fn validator(
    problem: &Problem,
    program: &Program,
    plan: &Plan,
    protocol: Protocol,
    budget: &Budget,
) -> Result<String> {
    let (problem, duties) = checks(problem)?;
    let (unit, problem) = Unit::of_problem(&problem, program, plan, budget)?;
    let bounds = Bounds::of_problem(&unit, &problem, budget)?;
    let written = write::validator(&unit, &problem, &duties, &bounds, budget)?;
    let (reader, verdicts) = match protocol {
        Protocol::Icpc => (
            include_str!("library/icpc.cpp"),
            "It exits with 42 if the input is valid, and else with 43.",
        ),
        Protocol::Testlib => (include_str!("library/testlib.cpp"), "It needs testlib.h."),
    };
    let library =
        [reader, include_str!("library/checks.cpp")].map(|code| text::joined(code.lines(), "\n"));
    let header = [
        "A validator: it holds standard input to the problem's limits, promises and layout.".into(),
        verdicts.into(),
    ];
    Ok(under_header(
        &header,
        library.into_iter().chain(written.parts).collect(),
        Language::Cpp,
    ))
}
