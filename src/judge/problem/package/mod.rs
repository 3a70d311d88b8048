//! A setter's package: tests with their answers, a solution, a validator and a statement of the input.
//!
//! | Files | Job |
//! |---|---|
//! | `suite` | Chooses the tests |
//! | `statement` | Describes the input and its limits |
//! | `layouts` | Where each judge wants the files |

mod layouts;
mod statement;
mod suite;

use super::referee::Referee;
use super::samples::Sample;
use super::stress::first_mismatch;
use super::tester::Subject;
use super::{Judged, validate};
use crate::Language;
use crate::base::{Error, Result, text};
use crate::emit;
use crate::query::{Context, Time};
pub use layouts::Judge;
use suite::Suite;

/// A request for a package.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Package {
    /// The problem's title.
    pub name: String,
    /// Whose layout it gets.
    pub judge: Judge,
    /// The statement's samples, which must agree with the rules. With none, one is made.
    pub samples: Vec<Sample>,
    /// The same seed gives the same tests.
    pub seed: u64,
}

/// The answer to a [`Package`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Packaged {
    /// Each file's path within the package, with `/` between its folders, and its text.
    pub files: Vec<(String, String)>,
    /// How many tests there are, with the samples.
    pub tests: usize,
    /// How far the answers can be trusted.
    pub judged: Judged,
}

impl Package {
    /// A request for a package in the format of the ICPC.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }
}

impl Context {
    /// A package for the rules' `problem`. It fails as [`Context::submission`] does if no solution can be written.
    ///
    /// ```
    /// let context = sprague::Context::new().rules("rules", "problem: read n in 1..=99 play nim(n % 3) print wins");
    /// let package = context.package(&sprague::judge::Package::new("Thirds"))?;
    /// assert!(package.files.iter().any(|(path, _)| path == "problem.yaml"));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn package(&self, request: &Package) -> Result<Packaged> {
        if let Some(disagreement) = self.disagreement(&request.samples)? {
            return Err(Error::input(disagreement.to_string()));
        }
        self.package_against(request, &mut [])
            .map(|(package, _)| package)
    }

    /// As [`Context::package`], for samples that agree. It adds a test that each of the `wrong` solutions fails, and gives
    /// the places of those for which it finds none.
    pub(crate) fn package_against(
        &self,
        request: &Package,
        wrong: &mut [&mut dyn Subject],
    ) -> Result<(Packaged, Vec<usize>)> {
        let as_stated = &self.open(Time::Unlimited)?;
        let stated = &Referee::new(as_stated)?;
        let rewritten = as_stated.at_full_size()?;
        let session = rewritten.as_ref().unwrap_or(as_stated);
        let referee = &Referee::new(session)?;
        let (submission, method) = super::submission::chosen(as_stated, session, Language::Cpp)?;
        let validator = emit::validator(
            referee.problem,
            &session.program,
            &method.plan,
            request.judge.protocol(),
            &session.budget,
        )?;

        let mut suite = Suite::new(referee, &method, request.seed);
        for sample in &request.samples {
            let draft = validate::tidied(stated, sample.input.as_bytes())
                .map_err(|error| sample.blame(error))?;
            suite.add_sample(&draft.tokens)?;
        }
        suite.fill()?;
        let mut survivors = Vec::new();
        for (place, solution) in wrong.iter_mut().enumerate() {
            if !suite.fails(*solution)? {
                match first_mismatch(stated, request.seed, *solution)? {
                    Some(test) => suite.add("against-a-wrong-solution", &test.draft.tokens)?,
                    None => survivors.push(place),
                }
            }
        }

        let mut judged = submission.judged;
        if suite.missed > 0 {
            judged.warnings.push(format!(
                "the wanted winners were not all reached in {}",
                text::counted(suite.missed, "test")
            ));
        }
        if suite.unanswered > 0 {
            judged.warnings.push(format!(
                "the solution gave no answer for {}, which the package lacks",
                text::counted(suite.unanswered, "generated input")
            ));
        }
        let contents = layouts::Contents {
            name: &request.name,
            problem: stated.problem,
            solution: submission.code,
            validator,
            tests: suite.tests,
        };
        let tests = contents.tests.len();
        Ok((
            Packaged {
                files: request.judge.files(contents),
                tests,
                judged,
            },
            survivors,
        ))
    }
}
