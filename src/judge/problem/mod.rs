//! The requests about a `problem` in the rules: judging an input, generating one, stress testing a solution, and
//! writing a program to submit.
//!
//! | Files | Job |
//! |---|---|
//! | `run`, `input`, `referee` | Running the statements on a text |
//! | `draft`, `graphs`, `section`, `generate` | Making inputs |
//! | `reorder`, `losing`, `totals`, `fit` | Making them keep their promises, be lost, and share a `total` |
//! | `tester`, `stress`, `corners`, `shrink` | Testing a solution |
//! | `targets`, `laws`, `input_law`, `planner` | Listing the methods that could solve it |
//! | `submission`, `small_tests`, `worst`, `trial`, `recipe`, `refusal` | Choosing the method of a program to submit |
//! | `adaptive`, `runner` | Answering a large input with compiled code |
//! | `recorder`, `validate`, `samples`, `package` | A setter's checks, and a whole package |

mod adaptive;
mod corners;
mod draft;
mod find;
mod fit;
mod generate;
mod graphs;
mod input;
mod input_law;
mod laws;
mod losing;
mod package;
mod planner;
mod recipe;
mod recorder;
mod referee;
mod refusal;
mod reorder;
mod run;
mod runner;
mod samples;
mod section;
mod shrink;
mod shuffle;
mod small_tests;
mod stress;
mod submission;
mod targets;
mod tester;
#[cfg(test)]
mod tests;
mod totals;
mod trial;
mod validate;
mod worst;

use std::io::{Read, Write};

use super::output::Output;
use crate::Certainty;
use crate::base::{Result, text};
use crate::query::{Context, Time};
use adaptive::Adaptive;
use draft::Style;
use generate::Generator;
use input::Input;
pub use package::{Judge, Package, Packaged};
use referee::Referee;
use run::{Event, Flow, Run, Source};
pub use samples::{Disagreement, Sample};
pub use stress::{Mismatch, Stressed};
pub use submission::Submission;
pub use tester::Reply;
#[cfg(feature = "cli")]
pub(crate) use tester::{Subject, are_alike};

/// The reach of a small input: how far its numbers may lie from the allowed value that is nearest to 0.
const SMALL_REACH: u32 = 12;

/// How far an output can be trusted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The weakest certainty of any answer.
    pub certainty: Certainty,
    /// Where the input passed its limits, what was conjectured or assumed, and likely slips in the rules.
    pub warnings: Vec<String>,
}

impl Judged {
    fn new(referee: &Referee, warnings: Vec<String>) -> Self {
        let session = referee.session;
        let grounds = referee.grounds();
        let certainty = if grounds.is_proved() {
            Certainty::Proved
        } else {
            Certainty::Conjectured
        };
        Self {
            certainty,
            warnings: [
                warnings,
                grounds.notes(&session.program),
                session.warnings(),
            ]
            .concat(),
        }
    }
}

/// How large a generated input is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// A few cases of small numbers, which a brute force can answer.
    Small,
    /// The largest counts and lengths, in as many cases as make about two million numbers.
    #[default]
    Max,
}

/// A request for a valid input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generate {
    /// The same seed gives the same input.
    pub seed: u64,
    /// The share of positions that the second player wins, from 0 to 1. For an input of one, it is the chance.
    pub lost: f64,
    /// How large the input is.
    pub size: Size,
}

impl Generate {
    /// A request for a large input, half of whose positions are lost.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            lost: 0.5,
            size: Size::Max,
        }
    }
}

impl Context {
    /// Reads an input of the rules' `problem`, and writes its output. With `explain`, each position's winner, value
    /// and winning move are written there. The streams are treated as by [`judge::run`](super::run).
    ///
    /// ```
    /// let rules = "problem: read n in 1..=9 read n of a in 1..=1e18 play sum(kayles(h) for h in a) print value";
    /// let mut output = Vec::new();
    /// sprague::Context::new().rules("rules", rules).judge("3\n5 11 27".as_bytes(), &mut output, None)?;
    /// assert_eq!(output, b"10\n");
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn judge(
        &self,
        input: impl Read,
        mut output: impl Write,
        explain: Option<&mut dyn Write>,
    ) -> Result<Judged> {
        let as_stated = self.open(Time::Unlimited)?;
        // Only the solver can say how a position is won, and only the stated problem has all its positions.
        let is_explained = explain.is_some();
        let rewritten = if is_explained {
            None
        } else {
            as_stated.at_full_size()?
        };
        let session = rewritten.as_ref().unwrap_or(&as_stated);
        let referee = &Referee::new(session)?;
        let problem = referee.problem;
        let mut bytes = text::decoded(input);
        let mut input = Input::new(&mut bytes, &session.budget);
        let mut is_cut_short = false;
        let mut evaluator = Adaptive::new(referee);
        Output::scope(&mut output, explain, |output| {
            let mut listen = |event: Event| match event {
                Event::Printed(line) => output
                    .write(line.as_bytes())
                    .and_then(|()| output.write(b"\n")),
                Event::Played(position) if output.explains() => {
                    output.note(format_args!("{}", referee.explanation(position)?))
                }
                Event::Played(_) => Ok(()),
            };
            let flow = referee.with_machine(|machine| {
                let mut run = Run::new(problem, machine, &mut input).listening(&mut listen);
                if !is_explained {
                    evaluator.start();
                    run = run.by(&mut evaluator);
                }
                run.statements(&problem.statements)
            });
            match flow? {
                Flow::Finished => input.expect_end(),
                Flow::Stopped => input.has_more().map(|has_more| is_cut_short = has_more),
            }
        })?;
        let mut warnings = input.warnings();
        if is_cut_short {
            warnings.push("the input goes on after `stop`, and the rest was not read".into());
        }
        let mut judged = Judged::new(referee, warnings);
        for law in &evaluator.conjectures {
            judged.certainty = Certainty::Conjectured;
            judged.warnings.push(format!(
                "This rests on a conjectured law for {}, which {}.",
                law.family, law.evidence
            ));
        }
        Ok(judged)
    }

    /// Writes a valid input of the rules' `problem`. A warning says if the share of lost positions was missed.
    ///
    /// ```
    /// use sprague::{Context, judge::Generate};
    ///
    /// let context = Context::new().rules("rules", "problem: read x in 0..=1e9, y in 0..=1e9 play wythoff(x, y) print wins");
    /// let mut request = Generate::new(7);
    /// request.lost = 1.0;
    /// let mut input = Vec::new();
    /// context.generate(&request, &mut input)?;
    /// let mut output = Vec::new();
    /// context.judge(&input[..], &mut output, None)?;
    /// assert_eq!(output, b"false\n");
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn generate(&self, request: &Generate, mut output: impl Write) -> Result<Judged> {
        super::check_share(request.lost)?;
        let session = self.open(Time::Unlimited)?;
        let referee = &Referee::new(&session)?;
        let style = if request.size == Size::Small {
            Style::Small(SMALL_REACH)
        } else {
            Style::Large
        };
        let mut generator = Generator::new(referee, style, request.seed);
        generator.lost_share = Some(request.lost);
        let input = generator.input()?;
        Output::scope(&mut output, None, |output| {
            output.write(input.text.as_bytes())
        })?;
        let mut warnings = Vec::new();
        if generator.missed > 0 {
            warnings.push(format!(
                "the wanted winner was not reached in {}",
                text::counted(generator.missed, "position")
            ));
        }
        Ok(Judged::new(referee, warnings))
    }
}
