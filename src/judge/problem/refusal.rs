//! Says why no program is written: what stands in the way, what size could have been met, and what to try next.

use super::planner::{Method, Planner};
use super::referee::Referee;
use super::worst::{self, Worst};
use crate::base::{Error, Int, Result, Span, text};
use crate::emit::{Plan, Resource, Storage};
use crate::ir::{Item, Limits, Node, Problem, Program, Statement};

/// The sizes that are offered are these, times a power of ten below 10^19.
const ROUND_SIZES: [i64; 3] = [1, 2, 5];
const POWERS_OF_TEN: u32 = 19;
/// The bound on a search often fits only the very smallest inputs. If it gives a size below this, sizes are tried again
/// by a short search for the worst input, with this effort.
const LEAST_TELLING_SIZE: i64 = 20;
const SIZING_OPERATIONS: u64 = 60_000_000;

/// A variable whose limit could be lowered.
struct Limited<'p> {
    slot: usize,
    /// How a sentence names it.
    name: String,
    range: &'p Node,
}

pub(super) fn time(limits: Limits) -> String {
    format!("{} s", limits.milliseconds as f64 / 1000.0)
}

pub(super) fn memory(limits: Limits) -> String {
    format!("{} MB", limits.bytes.div_ceil(1 << 20))
}

/// A phrase that names the method by its first store, or else by its first law.
fn described(method: &Method, program: &Program) -> String {
    match method.solution.stores().next() {
        Some((_, game, Storage::Table)) => format!("a table of `{}`", program.game(game).name),
        Some((_, game, Storage::Search)) => format!("a search of `{}`", program.game(game).name),
        None => match method.solution.laws().first() {
            Some(law) => format!("the law of {}", law.family),
            None => "working out the output".into(),
        },
    }
}

fn limited_variables(problem: &Problem) -> Vec<Limited<'_>> {
    let mut variables = Vec::new();
    for item in problem.statements.iter().flat_map(Statement::items) {
        match item {
            Item::Integer { variable, range } if range.ends().is_some() => {
                variables.push(Limited {
                    slot: variable.slot,
                    name: format!("`{}`", variable.name.text),
                    range,
                });
            }
            Item::Word {
                variable, length, ..
            } if length.ends().is_some() => {
                let name = format!("the length of `{}`", variable.name.text);
                variables.push(Limited {
                    slot: variable.slot,
                    name,
                    range: length,
                });
            }
            _ => {}
        }
    }
    variables
}

/// The largest round size with which the problem `fits`, and the variables that must keep to it.
fn size_met<'p>(
    problem: &'p Problem,
    fits: &mut dyn FnMut(&Problem) -> Result<bool>,
) -> Result<Option<(Int, Vec<Limited<'p>>)>> {
    let mut variables = limited_variables(problem);
    let mut fits = |variables: &[Limited], size: &Int| {
        let slots: Vec<usize> = variables.iter().map(|variable| variable.slot).collect();
        fits(&problem.capped(&slots, size))
    };
    let sizes: Vec<Int> = (0..POWERS_OF_TEN)
        .flat_map(|power| ROUND_SIZES.map(|size| Int::from(size) * 10_i64.pow(power)))
        .collect();
    let too_large = Int::bisect(&Int::ZERO, &sizes.len().into(), |index| {
        Ok(!fits(&variables, &sizes[index.saturate_usize()])?)
    })?;
    let Some(size) = too_large
        .saturate_usize()
        .checked_sub(1)
        .map(|index| &sizes[index])
    else {
        return Ok(None);
    };
    for place in (0..variables.len()).rev() {
        let freed = variables.remove(place);
        if !fits(&variables, size)? {
            variables.insert(place, freed);
        }
    }
    Ok(Some((size.clone(), variables)))
}

/// The refusal for a method whose worst input did not fit, or could not be found.
pub(super) fn too_costly(
    referee: &Referee,
    method: &Method,
    worst: Worst,
    planner: &mut Planner,
) -> Result<Error> {
    let problem = referee.problem;
    let subject = described(method, &referee.session.program);
    let cause = match worst {
        Worst::Exceeds { resource, input } => {
            let limit = if resource == Resource::Time {
                time
            } else {
                memory
            };
            format!(
                "{subject} would take more than {} on {input}",
                limit(problem.limits)
            )
        }
        Worst::Undecided { input: Some(input) } => {
            format!(
                "{subject} could not be shown to keep to {} on {input}",
                time(problem.limits)
            )
        }
        Worst::Undecided { input: None } | Worst::Fits { .. } => {
            format!("{subject} has no bound on its time, and no large input was found to try it on")
        }
    };

    let plan = Plan {
        shares_stores: false,
        avoids_tables: false,
        runs_by_table: false,
        ..method.plan.clone()
    };
    let mut met = size_met(problem, &mut |capped| {
        Ok(planner
            .methods(capped, plan.clone())?
            .iter()
            .any(Method::is_bounded))
    })?;
    if met
        .as_ref()
        .is_none_or(|(size, _)| *size < LEAST_TELLING_SIZE)
    {
        let searched = size_met(problem, &mut |capped| {
            let Some(method) = planner.methods(capped, plan.clone())?.into_iter().next() else {
                return Ok(false);
            };
            let worst = worst::search(capped, &method.solution, referee, &mut {
                SIZING_OPERATIONS
            })?;
            Ok(method.is_bounded() || matches!(worst, Worst::Fits { .. }))
        })?;
        met = searched.or(met);
    }
    let in_the_way = met
        .as_ref()
        .and_then(|(_, variables)| variables.first().map(|variable| variable.range.span));
    let mut error = Error::limit(cause).at(in_the_way.unwrap_or_else(|| first_question(problem)));
    if let Some((size, variables)) = met
        && !variables.is_empty()
    {
        let names = text::joined(variables.iter().map(|variable| &variable.name), " and ");
        error = error.help(format!(
            "the limits would be met with {names} at most {size}"
        ));
    }
    Ok(error.help("if the contest allows more time or memory, say so, as in `limits 5 s, 512 MB`"))
}

/// The place of the first `play`, or else of the last statement that works something out.
fn first_question(problem: &Problem) -> Span {
    let played = problem
        .statements
        .iter()
        .find(|statement| matches!(statement, Statement::Play(..)));
    let nodes = played
        .into_iter()
        .chain(problem.statements.iter().rev())
        .flat_map(Statement::nodes);
    nodes.map(|node| node.span).next().unwrap_or_default()
}

/// Turns a cause into a refusal. If the cause has no span, it points at the first question.
pub(super) fn placed(cause: Error, problem: &Problem) -> Error {
    cause
        .into_reason_for("no program is written")
        .at(first_question(problem))
        .within(&problem.source)
}

/// Sentences on an input that keeps to the problem's limits, but that the rules have no output for.
pub(super) fn remarks_on_fault(fault: &Error) -> Vec<String> {
    let mut remarks = vec![format!(
        "the rules give no output for some inputs: {}",
        fault.message()
    )];
    remarks.extend(fault.remarks().map(String::from));
    remarks.push("if the contest has no such input, say so with `require`".into());
    remarks
}

/// The refusal, with what to try next.
pub(super) fn refused(cause: Error, problem: &Problem, planner: &Planner) -> Error {
    let error = placed(cause, problem);
    let file = &problem.source.name;
    let rules = if file.ends_with(".game") {
        format!("-r {file}")
    } else {
        "-e RULES".into()
    };
    match (planner.laws.missing(), planner.laws.unproved()) {
        (_, Some(family)) => {
            error.help(format!("a law of `{family}` was found but not proved; without `--proved` it is used"))
        }
        (Some(family), _) => error.help(format!(
            "no law was found in the time; `sprague find '{family}' {rules} --time 300` looks further, \
             and a law that it finds can be stated in a `law` clause"
        )),
        (None, None) => error,
    }
}
