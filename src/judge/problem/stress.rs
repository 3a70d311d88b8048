//! Holds a solution against a problem on generated inputs, from small to large, until it fails on one.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::draft::{Choices, Draft, Drafter, Style, Token, excerpt};
use super::generate::Generator;
use super::referee::Referee;
use super::run::{Event, Run};
use super::shrink::{Shrunk, shrink};
use super::totals::Spread;
use super::{Judged, corners, stated};
use crate::base::{Budget, Error, MILLION, Result, text};
use crate::ir::Problem;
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
/// The effort for making an input, and for answering it. One that needs more is passed over.
const INPUT_STEPS: u64 = 3_000 * MILLION;
/// A ladder has hundreds of inputs, so it is climbed only until one costs this much.
const COSTLY_RUNG_STEPS: u64 = 100 * MILLION;

/// What a solution did with an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// It printed this.
    Output(String),
    /// It gave no answer. The text follows "the program", as `crashes` does.
    Failure(String),
}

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

/// A solution that is being tested.
pub(crate) trait Subject {
    /// Its reply, and the end of what it wrote to standard error.
    fn run(&mut self, input: &str) -> Result<(Reply, String)>;

    /// Hears of its first failure, in a sentence, before that is shrunk.
    fn has_failed(&mut self, _summary: &str) {}
}

impl<F: FnMut(&str) -> Result<Reply>> Subject for F {
    fn run(&mut self, input: &str) -> Result<(Reply, String)> {
        Ok((self(input)?, String::new()))
    }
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
        let Some(Mismatch { input, expected, got, errors }) = &self.mismatch else {
            return write!(f, "No counterexample: the program is right on {}.", text::counted(self.passed, "input"));
        };
        let [input, expected] = [input, expected].map(|text| text.trim_end());
        write!(f, "Counterexample: {}.\nInput:\n{input}\nExpected:\n{expected}", conduct(got))?;
        if let Reply::Output(output) = got {
            write!(f, "\nGot:\n{}", output.trim_end())?;
        }
        if !errors.is_empty() {
            f.write_str("\nStandard error:")?;
        }
        errors.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

fn conduct(failed: &Reply) -> String {
    match failed {
        Reply::Output(_) => "the program's output is wrong".into(),
        Reply::Failure(conduct) => format!("the program {conduct}"),
    }
}

/// An input with its structure, and its output.
pub(super) struct Test {
    pub draft: Draft,
    pub output: String,
}

/// The valid input that is nearest to the tokens. It is an error, which shows the input, if they break a promise or
/// are beyond the referee's effort.
pub(super) fn answered(problem: &Problem, referee: &Referee, tokens: &[Token]) -> Result<Test> {
    referee.attend(problem, |machine| {
        let mut drafter = Drafter::new(problem, Choices::Given(tokens.iter()), machine.budget);
        let mut output = String::new();
        let mut listen = |event: Event| {
            if let Event::Printed(line) = event {
                output.extend([line, "\n"]);
            }
            Ok(())
        };
        Run::new(problem, machine, &mut drafter)
            .listening(&mut listen)
            .statements(&problem.statements)
            .map_err(|error| drafter.draft.blame(error))?;
        Ok(Test { draft: drafter.draft, output })
    })
}

pub(super) struct Stress<'a, 's> {
    problem: &'a Problem,
    referee: &'a Referee<'s>,
    subject: &'a mut dyn Subject,
    /// That of the whole request.
    pub budget: &'a Budget,
    seeds: fastrand::Rng,
    /// The hashes of the inputs that have been made, since limits make many styles give the same.
    seen: FxHashSet<u64>,
    passed: u64,
    /// How many inputs the rules gave no output for, and why for the first.
    unanswered: u64,
    obstacle: Option<Error>,
}

pub(super) struct Failure {
    pub test: Test,
    got: Reply,
    errors: String,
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
    pub fn stress_solution(&self, seed: u64, mut solution: impl FnMut(&str) -> Result<Reply>) -> Result<Stressed> {
        self.stress_subject(seed, &mut solution)
    }

    pub(crate) fn stress_subject(&self, seed: u64, subject: &mut dyn Subject) -> Result<Stressed> {
        let session = self.open(Time::Unlimited)?;
        let problem = stated(&session)?;
        let referee = &Referee::new(&session, problem);
        let mut stress = Stress {
            problem,
            referee,
            subject,
            budget: &session.budget,
            seeds: fastrand::Rng::with_seed(seed),
            seen: FxHashSet::default(),
            passed: 0,
            unanswered: 0,
            obstacle: None,
        };
        let mut warnings = Vec::new();
        let mut mismatch = None;
        if let Some(mut failure) = stress.first_failure()? {
            let input = excerpt(&failure.test.draft.text);
            stress.subject.has_failed(&format!("{} on the input `{input}`", conduct(&failure.got)));
            if shrink(&mut stress, &mut failure)? == Shrunk::Partly {
                warnings.push("the shrinking was cut short, so a simpler input may fail too".into());
            }
            let Failure { test, got, errors } = failure;
            mismatch = Some(Mismatch { input: test.draft.text, expected: test.output, got, errors });
        } else if let Some(obstacle) = stress.obstacle {
            if stress.passed == 0 {
                return Err(nothing_checked(obstacle));
            }
            let inputs = text::counted(stress.unanswered, "generated input");
            warnings.push(format!("the rules gave no output for {inputs}, which went untested: {obstacle}"));
        }
        Ok(Stressed { passed: stress.passed, mismatch, judged: Judged::new(&session, referee, warnings) })
    }
}

fn nothing_checked(obstacle: Error) -> Error {
    if !obstacle.is_spent() {
        return obstacle;
    }
    Error::limit("no generated input could be answered, so nothing was checked")
        .help("`judge` on the output of `--generate --size small` shows why")
}

impl<'a, 's> Stress<'a, 's> {
    fn first_failure(&mut self) -> Result<Option<Failure>> {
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
        for ladder in corners::ladders(self.problem) {
            for style in ladder {
                let start = self.budget.steps();
                let generator = self.generator(style);
                if let Some(failure) = self.round(generator)? {
                    return Ok(Some(failure));
                }
                if self.budget.steps() - start > COSTLY_RUNG_STEPS {
                    break;
                }
            }
        }
        let corners = corners::corners(self.problem).into_iter().map(|style| (style, Spread::FewLarge, 1));
        for (style, spread, most_cases) in corners.chain(LARGE_ROUNDS.map(|(style, spread)| (style, spread, u64::MAX)))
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
        let mut generator = Generator::new(self.problem, self.referee, style, self.seeds.u64(..));
        match style {
            Style::Small(_) | Style::Large => generator.lost_share = Some(0.5),
            Style::Pinned { .. } => generator.most_cases = 1,
            _ => {}
        }
        generator
    }

    /// Runs the solution on the generator's input, if that is new and the rules give its output.
    fn round(&mut self, mut generator: Generator) -> Result<Option<Failure>> {
        self.referee.budget.replace(self.budget.allowing(INPUT_STEPS));
        let test = match generator.input() {
            Ok(input) if !self.seen.insert(FxBuildHasher.hash_one(&input.text)) => return Ok(None),
            Ok(input) => self.test(&input.tokens),
            // If not even the first and smallest input can be made, no other will be.
            Err(error) if self.seen.is_empty() => return Err(error),
            Err(error) => Err(error),
        };
        match test {
            Ok(test) => {
                let failure = self.failure(test)?;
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

    pub(super) fn test(&self, tokens: &[Token]) -> Result<Test> {
        self.referee.budget.replace(self.budget.allowing(INPUT_STEPS));
        answered(self.problem, self.referee, tokens)
    }

    pub(super) fn failure(&mut self, test: Test) -> Result<Option<Failure>> {
        Ok(match self.subject.run(&test.draft.text)? {
            (Reply::Output(output), _) if output.split_whitespace().eq(test.output.split_whitespace()) => None,
            (got, errors) => Some(Failure { test, got, errors }),
        })
    }
}
