//! Runs a user's program for a stress test, and reports how it did.

mod process;
mod words;

use std::io::{self, Write};
use std::time::Duration;

use super::args::{CheckArgs, Format, JudgeArgs};
use super::language::localised;
use super::output::{self, tell, warn};
use super::setup::Setup;
use super::status::{Ending, concluded, verdict};
use crate::base::{Budget, text};
use crate::formats::json::Report;
use crate::judge::{Reply, Subject, are_alike};
use crate::query::stress::{Stress, Trial};
use crate::{Counterexample, Error, Result, Verification};
use process::Finished;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// How much a program may print for one position, and for a whole input of a problem.
const MOST_OUTPUT: usize = 1 << 20;
const MOST_SOLUTION_OUTPUT: usize = 256 << 20;

/// A user's program, with the limits on each run.
pub(super) struct Program<'a> {
    words: Vec<String>,
    timeout: Duration,
    most_output: usize,
    ignores_case: bool,
    budget: &'a Budget,
}

impl<'a> Program<'a> {
    fn new(
        setup: &'a Setup,
        command: &str,
        timeout: Option<Duration>,
        most_output: usize,
    ) -> Result<Self> {
        let words = words::split(command, words::Style::NATIVE).filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| Error::input("`--program` needs a command, with every quote closed"))?;
        // A run that hangs must time out while the command still has time to report it.
        let default = setup
            .shared
            .time
            .map_or(DEFAULT_TIMEOUT, |time| DEFAULT_TIMEOUT.min(time / 2));
        Ok(Self {
            words,
            timeout: timeout.unwrap_or(default),
            most_output,
            ignores_case: false,
            budget: &setup.budget,
        })
    }

    /// A solution of a whole problem.
    pub(super) fn solution(
        setup: &'a Setup,
        command: &str,
        timeout: Option<Duration>,
        ignores_case: bool,
    ) -> Result<Self> {
        Ok(Self {
            ignores_case,
            ..Self::new(setup, command, timeout, MOST_SOLUTION_OUTPUT)?
        })
    }

    /// What the program replies to `input`, and the end of its standard error.
    fn reply(&self, input: &str, budget: &Budget) -> Result<(Reply, String)> {
        let Finished {
            status,
            output,
            errors,
        } = process::run(&self.words, input, self.timeout, self.most_output, budget)?;
        let failure = match (output, status) {
            (None, _) => format!("prints more than {} MiB", self.most_output >> 20),
            (_, None) => format!("times out after {} s", self.timeout.as_secs_f64()),
            (_, Some(status)) if !status.success() => format!("crashes ({status})"),
            (Some(output), _) => return Ok((Reply::Output(output), errors)),
        };
        Ok((Reply::Failure(failure), errors))
    }
}

impl Subject for Program<'_> {
    fn run(&mut self, input: &str) -> Result<(Reply, String)> {
        self.reply(input, self.budget)
    }

    fn agrees(&self, output: &str, expected: &str) -> bool {
        are_alike(output, expected, self.ignores_case)
    }

    fn has_failed(&mut self, summary: &str) {
        tell("note", &format!("{summary}; looking for a simpler one"));
    }
}

/// `judge --program`: runs a solution of the rules' `problem` on generated inputs.
pub(super) fn solution(
    setup: &Setup,
    command: &str,
    args: &JudgeArgs,
    out: &mut impl Write,
) -> Ending {
    let mut program = Program::solution(setup, command, args.timeout, args.ignore_case)?;
    let stressed = setup.context.stress_subject(args.seed, &mut program)?;
    warn(&stressed.judged.warnings);
    concluded(
        writeln!(out, "{}", localised(&stressed)),
        verdict(stressed.mismatch.is_none()),
    )
}

/// A run in which the program was wrong about a member of the family.
struct FailedRun {
    /// What the program does, to follow "the program".
    behaviour: String,
    input: String,
    errors: String,
}

/// `check --program`: runs a program once for each member of a family, until it is wrong.
pub(super) fn family(
    setup: &Setup,
    command: &str,
    args: &CheckArgs,
    out: &mut impl Write,
) -> Ending {
    let program = Program::new(setup, command, args.timeout, MOST_OUTPUT)?;
    let to = setup.optional("--to", args.family.to.clone())?;
    let request = Stress {
        family: &args.family.family,
        to: to.as_ref(),
        input: args.input.as_deref(),
        verdicts: args.verdicts.as_ref(),
    };
    let mut failed = None;
    let verification =
        setup
            .context
            .stress(&request, &mut |Trial { input, expected }, budget| {
                let (reply, errors) = program.reply(input, budget)?;
                // Where there is no output, the behaviour stands in for the program's answer.
                let (behaviour, output) = match reply {
                    Reply::Output(output) if are_alike(&output, expected, args.ignore_case) => {
                        return Ok(None);
                    }
                    Reply::Output(output) if output.is_empty() => ("prints nothing".into(), None),
                    Reply::Output(output) => (printing(&output), Some(output)),
                    Reply::Failure(behaviour) => (behaviour, None),
                };
                failed = Some(FailedRun {
                    behaviour: behaviour.clone(),
                    input: input.into(),
                    errors,
                });
                Ok(output.or(Some(behaviour)))
            })?;
    warn(&verification.warnings);
    concluded(
        print(&verification, failed, setup.shared.format, out),
        verdict(verification.holds()),
    )
}

/// Says what a program printed, in quotes if that has spaces or unusual characters.
fn printing(output: &str) -> String {
    let shown = text::shortened(output);
    if shown.chars().all(|letter| letter.is_ascii_graphic()) {
        format!("prints {shown}")
    } else {
        format!("prints {shown:?}")
    }
}

fn print(
    verification: &Verification,
    failed: Option<FailedRun>,
    format: Format,
    out: &mut impl Write,
) -> io::Result<()> {
    let Some((
        FailedRun {
            behaviour,
            input,
            errors,
        },
        Counterexample { at, expected, .. },
    )) = failed.zip(verification.counterexample.as_ref())
    else {
        return output::print(
            localised(verification),
            || verification.to_json(),
            format,
            out,
        );
    };
    if format == Format::Json {
        let mut object = verification.to_json();
        object["counterexample"]["input"] = input.into();
        object["counterexample"]["stderr"] = errors.into();
        return writeln!(out, "{object}");
    }
    let at = text::joined(
        at.iter().map(|(name, value)| format!("{name} = {value}")),
        ", ",
    );
    let place = if at.is_empty() {
        at
    } else {
        format!(" at {at}")
    };
    let mut report =
        format!("Counterexample{place}: the rules give {expected}, but the program {behaviour}.\n");
    if !errors.is_empty() {
        report += "Standard error:\n";
        for line in errors.lines() {
            report += &format!("  {line}\n");
        }
    }
    write!(out, "{}", localised(format!("{report}Input:\n{input}")))
}
