//! Chooses the method for a program to submit, and checks its two claims: that it is right, and that it is fast enough.
//!
//! Its answers are right by a proof or by a named conjecture, and are checked against the rules on small inputs. It is fast
//! enough by a bound from the limits, or failing that by a search for its worst input. A method with a bound is taken
//! before any without.

use super::planner::{Method, Planner, Stage};
use super::referee::Referee;
use super::refusal::{self, memory, time};

use super::Judged;
use super::runner::CompiledOnly;
use super::small_tests::SmallTests;
use super::tester::{Test, answered};
use super::worst::{self, Worst};
use crate::base::{Error, MILLION, OrLimit, Result, effort, text};
use crate::emit::{HEAVIEST_INPUT, MOST_CASES_UNTIL_END, Usage};
use crate::ir::{Problem, Statement};
use crate::query::{Context, Session, Time};
use crate::{Certainty, ErrorKind, Language};

/// The final searches for a worst input may together spend the operations of one run of the program, and this many more
/// for the cheap inputs that come before that run.
const EXPLORING_OPERATIONS: u64 = 500_000_000;
/// For a method with no stores, the search for a worst input starts at once. These early searches share this small
/// allowance, since a better law may still be found.
const EARLY_OPERATIONS: u64 = 750_000_000;
/// A bound is often a few times the worst input, so one that is at most this many times too much may well be met.
const NEAR_MISS: u64 = 8;
/// Judges commonly refuse a file of this size. The header takes less than the margin.
const TOO_LONG: usize = 64 << 10;
const HEADER_MARGIN: usize = 2 << 10;

/// A whole program that solves a problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// Its source. The comment at its head says why its answers are right, and why it is fast enough.
    pub code: String,
    /// How far it can be trusted.
    pub judged: Judged,
}

/// A method that can be written, and that agrees with the rules on the small inputs.
struct Candidate {
    method: Method,
    text: Vec<String>,
    /// How many of those inputs it was run on.
    agreements: usize,
    /// The result of the latest search for its worst input.
    worst: Option<Worst>,
}

struct Chooser<'a, 's> {
    referee: &'a Referee<'s>,
    tests: &'a [Test],
    /// The candidates that have no bound within the limits.
    unbounded: Vec<Candidate>,
    /// The operations that the early searches for a worst input may still spend, and the last ones.
    early_effort: u64,
    effort: u64,
    /// Why the latest method was rejected.
    obstacle: Option<Error>,
}

impl Context {
    /// A program that solves the rules' `problem` for every input within its stated limits, in the time and the memory
    /// that it states. If there is none, the error is a limit that says what stands in the way.
    ///
    /// ```
    /// let rules = "game g(n): move g(n - k) for k in 1..=3
    ///     problem: read n in 0..=1e18 play g(n) print if wins then \"First\" else \"Second\"";
    /// let submission = sprague::Context::new().rules("rules", rules).submission(sprague::Language::Python)?;
    /// assert!(submission.code.starts_with("# Proved") && submission.code.contains("n % 4"));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn submission(&self, language: Language) -> Result<Submission> {
        let as_stated = &self.open(Time::Unlimited)?;
        let rewritten = as_stated.at_full_size()?;
        chosen(as_stated, rewritten.as_ref().unwrap_or(as_stated), language)
            .map(|(submission, _)| submission)
    }
}

/// The program and its method. `session` holds the problem as it runs at full size.
pub(super) fn chosen(
    as_stated: &Session,
    session: &Session,
    language: Language,
) -> Result<(Submission, Method)> {
    let SmallTests { tests, fault } = SmallTests::new(&Referee::new(as_stated)?)?;
    let referee = &Referee::new(session)?;
    let problem = referee.problem;
    let mut planner = Planner::new(referee, language)?;
    let allowed = Usage::allowed(problem.limits, language);
    let mut chooser = Chooser {
        referee,
        tests: &tests,
        unbounded: Vec::new(),
        early_effort: EARLY_OPERATIONS,
        effort: allowed.operations.saturating_add(EXPLORING_OPERATIONS),
        obstacle: None,
    };
    let Some(chosen) = chooser.choose(&mut planner)? else {
        let refusal = chooser.refusal(&mut planner)?;
        return Err(fault
            .iter()
            .flat_map(refusal::remarks_on_fault)
            .fold(refusal, Error::help));
    };
    let solution = &chosen.method.solution;
    let agreement = format!(
        "It agrees with the rules on {}.",
        text::counted(chosen.agreements, "small generated input")
    );
    let checks = [agreement, speed_claim(&chosen, problem, language)];
    let conjectured = solution.laws().iter().filter(|law| !law.is_proved);
    let mut warnings: Vec<String> = conjectured
        .map(|law| format!("the program rests on a conjectured law for {}", law.family))
        .collect();
    // A limit of the solver is no fault in the rules, and the program may not share it.
    let fault = fault.filter(|fault| fault.kind() != ErrorKind::Limit);
    warnings.extend(fault.map(|fault| refusal::remarks_on_fault(&fault).join("; ")));
    warnings.extend(as_stated.warnings());
    let certainty = if solution.is_proved() {
        Certainty::Proved
    } else {
        Certainty::Conjectured
    };
    let submission = Submission {
        code: solution.code(chosen.text, &checks),
        judged: Judged {
            certainty,
            warnings,
        },
    };
    Ok((submission, chosen.method))
}

fn is_near_miss(method: &Method) -> bool {
    method.bound.usage.operations / NEAR_MISS <= method.solution.allowed().operations
}

/// The sentence of the header on why the program keeps to the problem's limits.
fn speed_claim(chosen: &Candidate, problem: &Problem, language: Language) -> String {
    let amount = |usage: Usage| {
        let limits = usage.as_limits(language);
        format!("{} and {}", time(limits), memory(limits))
    };
    let runtime = if language == Language::Python {
        " in PyPy"
    } else {
        ""
    };
    let bound = chosen.method.bound;
    let has_cases = problem.statements.iter().any(Statement::is_cases);
    let (grounds, assumes_weight) = match chosen.worst {
        Some(Worst::Fits { inputs, usage }) => {
            let tried = text::counted(inputs, "input");
            (
                format!(
                    "by a search and not by a bound: the costliest of {tried} takes about {}",
                    amount(usage)
                ),
                has_cases,
            )
        }
        _ => (
            format!(
                "by a bound from the limits: it takes at most about {}",
                amount(bound.usage)
            ),
            bound.assumes_weight,
        ),
    };
    let mut assumed = Vec::new();
    if problem
        .statements
        .iter()
        .any(|statement| matches!(statement, Statement::Cases { range: None, .. }))
    {
        assumed.push(format!("{MOST_CASES_UNTIL_END} cases"));
    }
    if assumes_weight {
        assumed.push(format!(
            "{} million numbers and letters",
            HEAVIEST_INPUT / MILLION
        ));
    }
    let proviso = if assumed.is_empty() {
        String::new()
    } else {
        format!(", if an input has at most {}", assumed.join(" and "))
    };
    format!(
        "Fast enough for {} and {}{runtime}, {grounds}{proviso}.",
        time(problem.limits),
        memory(problem.limits)
    )
}

impl Chooser<'_, '_> {
    fn choose(&mut self, planner: &mut Planner) -> Result<Option<Candidate>> {
        for stage in planner.stages(self.referee) {
            if let Some(chosen) = planner.stage(stage, self.referee, &mut |method| {
                self.consider(method, stage)
            })? {
                return Ok(Some(chosen));
            }
        }
        // Candidates that nearly fit come first, and then those with the fewest stores. The sort is stable, so ties
        // keep the order of preference.
        self.unbounded.sort_by_key(|Candidate { method, .. }| {
            (!is_near_miss(method), method.solution.stores().count())
        });
        for place in 0..self.unbounded.len() {
            let candidate = &mut self.unbounded[place];
            if matches!(candidate.worst, Some(Worst::Exceeds { .. })) || self.effort == 0 {
                continue;
            }
            let solution = &candidate.method.solution;
            let worst = worst::search(
                self.referee.problem,
                solution,
                self.referee,
                &mut self.effort,
            )?;
            if let Worst::Fits { .. } = candidate.worst.insert(worst) {
                return Ok(Some(self.unbounded.remove(place)));
            }
        }
        Ok(None)
    }

    /// Returns the method if it can be chosen at once. Otherwise a correct one is kept for the final searches.
    fn consider(&mut self, method: Method, stage: Stage) -> Result<Option<Candidate>> {
        let mut candidate = match self.candidate(method) {
            Ok(Some(candidate)) => candidate,
            Ok(None) => return Ok(None),
            Err(error) if error.ends_request() => return Err(error),
            Err(error) => {
                self.obstacle = Some(error);
                return Ok(None);
            }
        };
        if candidate.method.is_bounded() {
            return Ok(Some(candidate));
        }
        // A search of parts either fits or fails at once, and nothing that comes later is better.
        let effort = if stage == Stage::Placement {
            &mut self.effort
        } else {
            &mut self.early_effort
        };
        if !candidate.method.has_stores() && *effort > 0 {
            let solution = &candidate.method.solution;
            let worst = worst::search(self.referee.problem, solution, self.referee, effort)?;
            if let Worst::Fits { .. } = candidate.worst.insert(worst) {
                return Ok(Some(candidate));
            }
        }
        self.unbounded.push(candidate);
        Ok(None)
    }

    /// Writes the method and checks it on the small inputs. It is `None` if the same program has been seen before.
    fn candidate(&self, method: Method) -> Result<Option<Candidate>> {
        let text = method.solution.text(&self.referee.session.budget)?;
        if text.iter().map(String::len).sum::<usize>() + HEADER_MARGIN >= TOO_LONG {
            return Err(Error::limit(format!(
                "the program would be longer than {} KiB",
                TOO_LONG >> 10
            )));
        }
        if self.unbounded.iter().any(|earlier| earlier.text == text) {
            return Ok(None);
        }
        let agreements = self.count_agreements(&method)?;
        Ok(Some(Candidate {
            method,
            text,
            agreements,
            worst: None,
        }))
    }

    /// Runs the method on as many of the small inputs as the effort allows, and says on how many.
    fn count_agreements(&self, method: &Method) -> Result<usize> {
        let budget = &self.referee.session.budget.allowing(effort::PASSING);
        let mut code = CompiledOnly::new(self.referee.problem, &method.solution, budget);
        for (done, Test { draft, output }) in self.tests.iter().enumerate() {
            code.restart(Usage::UNLIMITED);
            let replayed = answered(self.referee, &draft.tokens, Some(&mut code));
            if replayed.as_ref().is_err_and(Error::is_spent) {
                return Ok(done);
            }
            if replayed
                .or_fault()?
                .is_none_or(|replayed| replayed.output != *output)
            {
                let input = text::caption(&draft.text.trim_end().replace('\n', " / "));
                return Err(Error::limit(format!(
                    "the method that was found disagrees with the rules on the generated input `{input}`"
                )));
            }
        }
        Ok(self.tests.len())
    }

    fn refusal(mut self, planner: &mut Planner) -> Result<Error> {
        // The refusal is about the first method that nearly fits or is known to exceed the limits, since that tells the
        // user most.
        let is_telling = |candidate: &Candidate| {
            is_near_miss(&candidate.method)
                || matches!(candidate.worst, Some(Worst::Exceeds { .. }))
        };
        let known = self.unbounded.iter().position(is_telling);
        let cause = match self.unbounded.drain(..).nth(known.unwrap_or(0)) {
            Some(Candidate { method, worst, .. }) => {
                let worst = worst.unwrap_or(Worst::Undecided { input: None });
                refusal::too_costly(self.referee, &method, worst, planner)?
            }
            None => self
                .obstacle
                .or(planner.obstacle.take())
                .unwrap_or_else(|| Error::limit("no method applies")),
        };
        Ok(refusal::refused(cause, self.referee.problem, planner))
    }
}
