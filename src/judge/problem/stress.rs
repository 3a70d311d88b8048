//! Stress testing: runs a user's solution on generated inputs, from small to large, until it fails on one.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::draft::{Style, excerpt};
use super::generate::Generator;
use super::referee::Referee;
use super::shrink::{Shrunk, shrink};
use super::tester::{Failure, Reply, Subject, Test, Tester};
use super::totals::Spread;
use super::{Judged, corners};
use crate::base::{Error, MILLION, Result, effort, text};
use crate::query::{Context, Time};

/// The reach of the small inputs, and how many are made with each.
const SMALL_ROUNDS: [(u32, u32); 5] = [(2, 20), (6, 30), (15, 30), (40, 20), (200, 5)];
/// The inputs with as many cases as they can have, and how each spends a `total`.
const LARGE_ROUNDS: [(Style, Spread); 5] = [
    (Style::Large, Spread::FewLarge),
    (Style::Large, Spread::ManySmall),
    (Style::Extreme(false), Spread::FewLarge),
    (Style::Crowded, Spread::FewLarge),
    (Style::Corner(0), Spread::ManySmall),
];
/// A sweep through the powers of two has hundreds of inputs, so it ends at the first that costs this much.
const COSTLY_RUNG_STEPS: u64 = 100 * MILLION;

/// An input on which a solution is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// The input, after shrinking.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// What the solution did.
    pub got: Reply,
    /// The end of what it wrote to standard error, if it is a program that the command ran.
    pub(crate) errors: String,
}

/// The result of [`Context::stress_solution`]. It displays as the command prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stressed {
    /// How many inputs the solution got right.
    pub passed: u64,
    /// The first failure.
    pub mismatch: Option<Mismatch>,
    /// How far the expected outputs can be trusted.
    pub judged: Judged,
}

impl fmt::Display for Stressed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Mismatch {
            input,
            expected,
            got,
            errors,
        }) = &self.mismatch
        else {
            return write!(
                f,
                "No counterexample: the program is right on {}.",
                text::counted(self.passed, "input")
            );
        };
        let [input, expected] = [input, expected].map(|text| text.trim_end());
        write!(
            f,
            "Counterexample: {}.\nInput:\n{input}\nExpected:\n{expected}",
            conduct(got)
        )?;
        if let Reply::Output(output) = got {
            write!(f, "\nGot:\n{}", output.trim_end())?;
        }
        if !errors.is_empty() {
            f.write_str("\nStandard error:")?;
        }
        errors.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// What went wrong, as a clause.
fn conduct(failed: &Reply) -> String {
    match failed {
        Reply::Output(_) => "the program's output is wrong".into(),
        Reply::Failure(conduct) => format!("the program {conduct}"),
    }
}

struct Stress<'a, 's> {
    tester: Tester<'a, 's>,
    seeds: fastrand::Rng,
    /// The hashes of the inputs so far. Under tight limits many styles give the same input, which is run only once.
    seen: FxHashSet<u64>,
    passed: u64,
    /// How many inputs the rules gave no output for, and why for the first.
    unanswered: u64,
    obstacle: Option<Error>,
}

impl Context {
    /// Runs `solution` on generated inputs of the rules' `problem`, from small to large, and shrinks the first on
    /// which its output is wrong. Outputs are compared word by word.
    ///
    /// ```
    /// use sprague::{Context, judge::Reply};
    ///
    /// let rules = "problem: read n in 0..=100 play kayles(n) print value";
    /// let stressed = Context::new().rules("rules", rules).stress_solution(0, |input| Ok(Reply::Output(input.into())))?;
    /// assert_eq!(stressed.mismatch.unwrap().input, "4\n");
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn stress_solution(
        &self,
        seed: u64,
        mut solution: impl FnMut(&str) -> Result<Reply>,
    ) -> Result<Stressed> {
        self.stress_subject(seed, &mut solution)
    }

    pub(crate) fn stress_subject(&self, seed: u64, subject: &mut dyn Subject) -> Result<Stressed> {
        let session = self.open(Time::Unlimited)?;
        let referee = &Referee::new(&session)?;
        let mut stress = Stress::new(referee, seed, subject);
        let mut warnings = Vec::new();
        let mut mismatch = None;
        if let Some(mut failure) = stress.first_failure()? {
            let input = excerpt(&failure.test.draft.text);
            stress
                .tester
                .subject
                .has_failed(&format!("{} on the input `{input}`", conduct(&failure.got)));
            if shrink(&mut stress.tester, &mut failure)? == Shrunk::Partly {
                warnings
                    .push("the shrinking was cut short, so a simpler input may fail too".into());
            }
            let Failure { test, got, errors } = failure;
            mismatch = Some(Mismatch {
                input: test.draft.text,
                expected: test.output,
                got,
                errors,
            });
        } else if let Some(obstacle) = stress.obstacle {
            if stress.passed == 0 {
                return Err(nothing_checked(obstacle));
            }
            let inputs = text::counted(stress.unanswered, "generated input");
            warnings.push(format!(
                "the rules gave no output for {inputs}, which went untested: {obstacle}"
            ));
        }
        Ok(Stressed {
            passed: stress.passed,
            mismatch,
            judged: Judged::new(referee, warnings),
        })
    }
}

/// The first generated test that a solution fails, once it has been shrunk.
pub(super) fn first_mismatch(
    referee: &Referee,
    seed: u64,
    subject: &mut dyn Subject,
) -> Result<Option<Test>> {
    let mut stress = Stress::new(referee, seed, subject);
    let Some(mut failure) = stress.first_failure()? else {
        return Ok(None);
    };
    shrink(&mut stress.tester, &mut failure)?;
    Ok(Some(failure.test))
}

fn nothing_checked(obstacle: Error) -> Error {
    if !obstacle.is_spent() {
        return obstacle;
    }
    Error::limit("no generated input could be answered, so nothing was checked")
        .help("`judge` on the output of `--generate --size small` shows why")
}

impl<'a, 's> Stress<'a, 's> {
    fn new(referee: &'a Referee<'s>, seed: u64, subject: &'a mut dyn Subject) -> Self {
        Self {
            tester: Tester { referee, subject },
            seeds: fastrand::Rng::with_seed(seed),
            seen: FxHashSet::default(),
            passed: 0,
            unanswered: 0,
            obstacle: None,
        }
    }

    /// Tries small random inputs, then numbers around the powers of two, then the corners of the limits, and last the
    /// largest inputs.
    fn first_failure(&mut self) -> Result<Option<Failure>> {
        let Referee {
            session, problem, ..
        } = *self.tester.referee;
        for (reach, count) in SMALL_ROUNDS {
            for _ in 0..count {
                let generator = self.generator(Style::Small(reach));
                if let Some(failure) = self.round(generator)? {
                    return Ok(Some(failure));
                }
            }
            if self.passed == 0 && self.obstacle.as_ref().is_some_and(Error::is_spent) {
                return Ok(None);
            }
        }
        for sweep in corners::sweeps(problem) {
            for style in sweep {
                let start = session.budget.steps();
                let generator = self.generator(style);
                if let Some(failure) = self.round(generator)? {
                    return Ok(Some(failure));
                }
                if session.budget.steps() - start > COSTLY_RUNG_STEPS {
                    break;
                }
            }
        }
        let corners = corners::corners(problem)
            .into_iter()
            .map(|style| (style, Spread::FewLarge, 1));
        for (style, spread, most_cases) in
            corners.chain(LARGE_ROUNDS.map(|(style, spread)| (style, spread, u64::MAX)))
        {
            let mut generator = self.generator(style);
            generator.spread = spread;
            generator.most_cases = most_cases;
            if let Some(failure) = self.round(generator)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn generator(&mut self, style: Style) -> Generator<'a, 's> {
        let mut generator = Generator::new(self.tester.referee, style, self.seeds.u64(..));
        match style {
            Style::Small(_) | Style::Large => generator.lost_share = Some(0.5),
            Style::Pinned { .. } => generator.most_cases = 1,
            _ => {}
        }
        generator
    }

    /// Runs the solution on the generator's input, if that is new and the rules give its output.
    fn round(&mut self, mut generator: Generator) -> Result<Option<Failure>> {
        self.tester.referee.allow(effort::FULL_INPUT);
        let test = match generator.input() {
            Ok(input) if !self.seen.insert(FxBuildHasher.hash_one(&input.text)) => return Ok(None),
            Ok(input) => self.tester.test(&input.tokens),
            // If not even the first and smallest input can be made, no other will be.
            Err(error) if self.seen.is_empty() => return Err(error),
            Err(error) => Err(error),
        };
        match test {
            Ok(test) => {
                let failure = self.tester.failure(test)?;
                self.passed += u64::from(failure.is_none());
                Ok(failure)
            }
            Err(error) if error.ends_request() => Err(error),
            Err(error) => {
                self.unanswered += 1;
                self.obstacle.get_or_insert(error);
                Ok(None)
            }
        }
    }
}
