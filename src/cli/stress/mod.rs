//! Runs a user's program for a stress test, and reports how it did.

mod process;
mod words;

use std::io::Write;
use std::time::Duration;

use super::args::{CheckArgs, Format};
use super::setup::Setup;
use super::{Failure, Outcome, concluded, tell, warn};
use crate::base::{Budget, text};
use crate::formats::json::Report;
use crate::judge::{Reply, Subject};
use crate::query::stress::{Stress, Trial};
use crate::{Counterexample, Error, Verification};
use process::Finished;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// How much a program may print for one position, and for a whole input of a problem.
const MOST_OUTPUT: usize = 1 << 20;
const MOST_SOLUTION_OUTPUT: usize = 256 << 20;

/// The first run in which the program fails.
struct Finding {
    /// What the program does, to follow "the program".
    conduct: String,
    input: String,
    errors: String,
}

pub(super) fn run(
    setup: &Setup,
    command: &str,
    args: &CheckArgs,
    time: Option<Duration>,
    format: Format,
    out: &mut impl Write,
) -> Outcome {
    let words = words_of(command)?;
    let timeout = timeout(args.timeout, time);
    let to = setup.optional("--to", args.family.to.as_deref())?;
    let request = Stress {
        family: &args.family.family,
        to: to.as_ref(),
        input: args.input.as_deref(),
        verdicts: args.verdicts.as_ref(),
    };
    let mut finding = None;
    let verification = setup.context.stress(&request, &mut |Trial { input, expected }, budget| {
        let finished = process::run(&words, input, timeout, MOST_OUTPUT, budget)?;
        let Some((got, conduct)) = fault(&finished, expected, timeout) else { return Ok(None) };
        finding = Some(Finding { conduct, input: input.into(), errors: finished.errors });
        Ok(Some(got))
    })?;
    let verdict = if verification.holds() { Ok(()) } else { Err(Failure::Negative) };
    concluded(print(&verification, finding, format, out), verdict)
}

/// A user's program for the rules' `problem`.
struct Solution<'a> {
    words: Vec<String>,
    timeout: Duration,
    budget: &'a Budget,
}

impl Subject for Solution<'_> {
    fn run(&mut self, input: &str) -> crate::Result<(Reply, String)> {
        let finished = process::run(&self.words, input, self.timeout, MOST_SOLUTION_OUTPUT, self.budget)?;
        Ok((reply(&finished, self.timeout, MOST_SOLUTION_OUTPUT), finished.errors))
    }

    fn has_failed(&mut self, summary: &str) {
        tell("note", &format!("{summary}; looking for a simpler one"));
    }
}

/// Stresses a solution of the rules' `problem`.
pub(super) fn solution(setup: &Setup, command: &str, seed: u64, timeout: Duration, out: &mut impl Write) -> Outcome {
    let mut solution = Solution { words: words_of(command)?, timeout, budget: &setup.budget };
    let stressed = setup.context.stress_subject(seed, &mut solution)?;
    warn(&stressed.judged.warnings);
    let verdict = if stressed.mismatch.is_none() { Ok(()) } else { Err(Failure::Negative) };
    concluded(writeln!(out, "{stressed}").map_err(Failure::from), verdict)
}

fn words_of(command: &str) -> crate::Result<Vec<String>> {
    let words = words::split(command, words::Style::NATIVE).filter(|words| !words.is_empty());
    words.ok_or_else(|| Error::input("`--program` needs a command, with every quote closed"))
}

/// The time for one run, given `--timeout` and `--time`.
pub(super) fn timeout(stated: Option<Duration>, time: Option<Duration>) -> Duration {
    stated.unwrap_or(time.map_or(DEFAULT_TIMEOUT, |time| DEFAULT_TIMEOUT.min(time / 2)))
}

fn reply(finished: &Finished, timeout: Duration, most_output: usize) -> Reply {
    Reply::Failure(match (&finished.output, finished.status) {
        (None, _) => format!("prints more than {} MiB", most_output >> 20),
        (_, None) => format!("times out after {} s", timeout.as_secs_f64()),
        (_, Some(status)) if !status.success() => format!("crashes ({status})"),
        (Some(output), _) => return Reply::Output(output.clone()),
    })
}

/// If the run failed: what stands for the program's answer, and what it did.
fn fault(finished: &Finished, expected: &str, timeout: Duration) -> Option<(String, String)> {
    let conduct = match reply(finished, timeout, MOST_OUTPUT) {
        Reply::Failure(conduct) => conduct,
        Reply::Output(output) if output == expected => return None,
        Reply::Output(output) if output.is_empty() => "prints nothing".into(),
        Reply::Output(output) => {
            let shown = text::shortened(&output);
            let plain = shown.chars().all(|letter| letter.is_ascii_graphic());
            return Some((output, if plain { format!("prints {shown}") } else { format!("prints {shown:?}") }));
        }
    };
    Some((conduct.clone(), conduct))
}

fn print(verification: &Verification, finding: Option<Finding>, format: Format, out: &mut impl Write) -> Outcome {
    warn(&verification.warnings);
    match (finding.zip(verification.counterexample.as_ref()), format) {
        (None, Format::Json) => writeln!(out, "{}", verification.to_json())?,
        (None, _) => writeln!(out, "{verification}")?,
        (Some((Finding { input, errors, .. }, _)), Format::Json) => {
            let mut object = verification.to_json();
            object["counterexample"]["input"] = input.into();
            object["counterexample"]["stderr"] = errors.into();
            writeln!(out, "{object}")?;
        }
        (Some((Finding { conduct, input, errors }, Counterexample { at, expected, .. })), _) => {
            let at = text::joined(at.iter().map(|(name, value)| format!("{name} = {value}")), ", ");
            let place = if at.is_empty() { at } else { format!(" at {at}") };
            writeln!(out, "Counterexample{place}: the rules give {expected}, but the program {conduct}.")?;
            if !errors.is_empty() {
                writeln!(out, "Standard error:")?;
                errors.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
            }
            write!(out, "Input:\n{input}")?;
        }
    }
    Ok(())
}
