//! Chooses how a program to submit values its positions.
//!
//! A proved law comes first, then a table or a search, then a conjectured law. Each is taken if it is quick at the
//! largest inputs. Failing that, laws are sought with more effort, and in the end a slow method may have to do.

use super::audition::{Audition, Candidate, Load, NEGLIGIBLE_STEPS, STEPS_IN_A_SECOND};
use super::draft::{Style, Token};
use super::generate::Generator;
use super::laws::Laws;
use super::referee::Referee;
use super::stress::{Test, answered, test};
use super::{Judged, stated};
use crate::base::{Error, Int, MILLION, Result};
use crate::emit::{Plan, Shortcut};
use crate::ir::Problem;
use crate::query::{Context, Session, Time};
use crate::{Certainty, ErrorKind, Language};

const ROUNDS: [Round; 3] = [
    Round { law_steps: 15 * MILLION, may_conjecture: false, enough: NEGLIGIBLE_STEPS },
    Round { law_steps: 150 * MILLION, may_conjecture: true, enough: STEPS_IN_A_SECOND },
    Round { law_steps: 900 * MILLION, may_conjecture: true, enough: STEPS_IN_A_SECOND },
];
/// With a method of this cost in hand, the last and longest round is left out.
const TOLERABLE_STEPS: u64 = 3 * STEPS_IN_A_SECOND;
/// A periodic law with more values than this is harder to read than the code that would fill its table.
const MOST_PLAIN_VALUES: i64 = 200;
/// The effort for the right output of a small input, and for the first such input if it needs a conjecture.
const REFEREE_STEPS: u64 = 5 * MILLION;
const FIRST_TEST_STEPS: u64 = 1500 * MILLION;
/// The reach of the small inputs, and how many are made with each.
const SMALL_ROUNDS: [(u32, u32); 4] = [(3, 15), (8, 15), (20, 8), (60, 2)];
const LARGE_STYLES: [Style; 4] = [Style::Large, Style::Extreme(false), Style::Extreme(true), Style::Crowded];
/// However many cases are allowed, no real input holds more numbers and letters than this, unless one case does.
const HEAVIEST_INPUT: usize = 4_000_000;

/// A whole program that solves a problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// Its source. The comment at its head gives its method and its certainty.
    pub code: String,
    /// How far it can be trusted.
    pub judged: Judged,
}

/// One search for laws, and a trial of the methods with them and without.
struct Round {
    /// The effort for each law.
    law_steps: u64,
    may_conjecture: bool,
    /// The cost of a method that is taken at once.
    enough: u64,
}

impl Context {
    /// A program that solves the rules' `problem` for every input within its stated limits.
    ///
    /// ```
    /// let rules = "game g(n): move g(n - k) for k in 1..=3
    ///     problem: read n in 0..=1e18 play g(n) print if wins then \"First\" else \"Second\"";
    /// let submission = sprague::Context::new().rules("rules", rules).submission(sprague::Language::Python)?;
    /// assert!(submission.code.starts_with("# Proved") && submission.code.contains("n % 4"));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn submission(&self, language: Language) -> Result<Submission> {
        let session = &self.open(Time::Unlimited)?;
        let problem = stated(session)?;
        let referee = &Referee::new(session, problem);
        let tests = small_tests(session, problem, referee)?;
        let loads = loads(session, problem, referee)?;
        let mut audition = Audition::new(session, problem, language.into(), tests, loads);
        let nims = referee.solver().nims.clone();
        let plan = Plan { misere: referee.solver().misere, nims, ..Plan::default() };
        seek_method(&mut audition, &mut Laws::new(session, problem, &plan.nims, plan.misere)?, &plan)?;
        let Candidate { solution, code, steps } = audition.winner().map_err(|error| {
            let error = error.restated(format!("no program is written, since {}", error.message()));
            error.help("tighten the limits, or find a law with `find` and state it in a `law` clause")
        })?;
        let conjectured = solution.laws().iter().filter(|law| !law.is_proved);
        let mut warnings: Vec<String> =
            conjectured.map(|law| format!("the program rests on a conjectured law for {}", law.family)).collect();
        let certainty = if warnings.is_empty() { Certainty::Proved } else { Certainty::Conjectured };
        if steps > STEPS_IN_A_SECOND {
            let seconds = steps.div_ceil(STEPS_IN_A_SECOND);
            warnings.push(format!("at the largest input, compiled code may need about {seconds} s"));
        }
        warnings.extend(session.warnings());
        Ok(Submission { code, judged: Judged { certainty, warnings } })
    }
}

fn seek_method(audition: &mut Audition, laws: &mut Laws, plan: &Plan) -> Result<()> {
    let is_proved = |law: &Shortcut| law.formula.is_proved;
    let is_plain = |law: &Shortcut| {
        let values = law.formula.period.as_ref().map(|(period, preperiod, _)| period + preperiod);
        is_proved(law) && values.is_none_or(|values| values <= MOST_PLAIN_VALUES)
    };
    for Round { law_steps, may_conjecture, enough } in ROUNDS {
        if audition.has_method_within(TOLERABLE_STEPS) {
            laws.drop_open_rules();
        }
        // A law that the rules state comes first, and then one that a search finds.
        for _ in 0..2 {
            laws.seek(law_steps, may_conjecture)?;
            for is_used in [&is_plain as &dyn Fn(&Shortcut) -> bool, &is_proved, &|_| false, &|_| true] {
                let shortcuts = laws.found().into_iter().filter(is_used).collect();
                audition.try_plan(&Plan { shortcuts, ..plan.clone() })?;
                if audition.has_method_within(enough) {
                    return Ok(());
                }
            }
        }
        if may_conjecture {
            audition.hear_again()?;
            if audition.has_method_within(TOLERABLE_STEPS) {
                break;
            }
        }
    }
    Ok(())
}

/// Small inputs with the outputs that the rules give, with no conjecture.
fn small_tests(session: &Session, problem: &Problem, referee: &Referee) -> Result<Vec<Test>> {
    let mut tests: Vec<Test> = Vec::new();
    let mut obstacle = None;
    for may_conjecture in [false, true] {
        referee.solver().conjectures = may_conjecture;
        for (reach, count) in SMALL_ROUNDS {
            for seed in 0..count {
                let steps = if tests.is_empty() && may_conjecture { FIRST_TEST_STEPS } else { REFEREE_STEPS };
                referee.budget.replace(session.budget.allowing(steps));
                let mut generator = Generator::new(problem, referee, Style::Small(reach), seed.into());
                generator.lost_share = Some(0.5);
                match generator.input().and_then(|input| test(problem, referee, &input.tokens)) {
                    Ok(Some(test)) if !tests.iter().any(|own| own.draft.text == test.draft.text) => tests.push(test),
                    Ok(_) => {}
                    Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => {
                        obstacle = Some(error).filter(|error| !error.is_spent());
                        break;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        if !tests.is_empty() {
            return Ok(tests);
        }
    }
    referee.budget.replace(session.budget.allowing(REFEREE_STEPS));
    if let Ok(input) = Generator::new(problem, referee, Style::Small(0), 0).input()
        && let Err(fault) = answered(problem, referee, &input.tokens)
        && !fault.is_exhaustion()
    {
        return Err(fault);
    }
    Err(obstacle.unwrap_or_else(|| {
        Error::limit("not even a small input could be answered, so no program could be checked")
            .help("`judge` on the output of `--generate --size small` shows why")
    }))
}

fn loads(session: &Session, problem: &Problem, referee: &Referee) -> Result<Vec<Load>> {
    referee.budget.replace(session.budget.clone());
    let mut loads: Vec<Load> = Vec::new();
    for style in LARGE_STYLES {
        let has_words = |load: &Load| load.input.tokens.iter().any(|token| matches!(token, Token::Word(_)));
        if style == Style::Extreme(true) && !loads.iter().any(has_words) {
            continue;
        }
        let mut generator = Generator::new(problem, referee, style, 0);
        generator.most_cases = 1;
        let input = generator.input()?;
        let allowed =
            generator.case_counts.iter().fold(Int::ONE, |all, (most, made)| all * (most / Int::from((*made).max(1))));
        let repeats = allowed.saturate().min((HEAVIEST_INPUT / input.weight().max(1)) as u64).max(1);
        if !loads.iter().any(|load| load.input.text == input.text) {
            loads.push(Load { input, repeats });
        }
    }
    Ok(loads)
}
