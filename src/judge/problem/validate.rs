//! Holds an input to the letter of its problem, as a setter's validator does.

use std::io::Read;

use super::draft::{Choices, Draft, Drafter};
use super::input::Input;
use super::recorder::Recorder;
use super::referee::Referee;
use super::run::Run;
use crate::base::{Error, Result, text};
use crate::query::{Context, Time};

/// The same input in the plain layout. It fails unless the input keeps to the limits and the promises.
pub(super) fn tidied(referee: &Referee, input: &[u8]) -> Result<Draft> {
    let problem = referee.problem;
    let mut bytes = text::decoded(input);
    let mut recorder = Recorder::new(Input::new(&mut bytes, &referee.session.budget));
    referee.with_machine(|machine| {
        Run::new(problem, machine, &mut recorder).statements(&problem.statements)
    })?;
    let Recorder { mut source, tokens } = recorder;
    let end = source.expect_end();
    if let Some(breach) = source.warnings().into_iter().next() {
        return Err(Error::input(breach));
    }
    end?;
    referee.with_machine(|machine| {
        let mut drafter = Drafter::new(problem, Choices::Given(tokens.iter()), machine.budget);
        Run::new(problem, machine, &mut drafter).statements(&problem.statements)?;
        Ok(drafter.draft)
    })
}

/// Says where and how an input first departs from its plain form.
fn departure(input: &[u8], plain: &str) -> Error {
    let wanted = plain.as_bytes();
    let place = input
        .iter()
        .zip(wanted)
        .take_while(|(got, wanted)| got == wanted)
        .count();
    let line = 1 + memchr::memchr_iter(b'\n', &wanted[..place]).count();
    let start = wanted[..place]
        .iter()
        .rposition(u8::is_ascii_whitespace)
        .map_or(0, |space| space + 1);
    let cause = match (input.get(place), wanted.get(place)) {
        (Some(0xEF | 0xFE | 0xFF), _) if place == 0 => {
            "the input starts with a byte order mark, but must be plain UTF-8".into()
        }
        (Some(b'\r'), _) => {
            "the line ends in a carriage return, as on Windows, but must end in a line feed alone"
                .into()
        }
        (None, _) => "the last line has no line end".into(),
        (_, None) => "there is white space after the last line".into(),
        (_, Some(b'\n')) => {
            "the line should end after its last item, with nothing more on it".into()
        }
        (Some(b'\n'), Some(b' ')) => "the line ends, but the next item belongs on it".into(),
        (Some(b'\n'), _) => "the line is empty, or ends in a space".into(),
        (Some(got), Some(wanted)) if got.is_ascii_whitespace() || *wanted == b' ' => {
            "items are parted by exactly one space, and words hold none".into()
        }
        _ => {
            let token = plain[start..].split_whitespace().next().unwrap_or_default();
            format!("an item should be spelt `{}`", text::shortened(token))
        }
    };
    Error::input(format!("line {line}: {cause}"))
}

impl Context {
    /// Fails, with the place and the cause, unless an input of the rules' `problem` keeps to its limits and promises,
    /// and is laid out exactly as a generated one would be.
    ///
    /// ```
    /// let context = sprague::Context::new().rules("rules", "problem: read a in 1..=9, b in a..=9 print a + b");
    /// assert!(context.validate("2 7\n".as_bytes()).is_ok());
    /// assert_eq!(context.validate("2 07\n".as_bytes()).unwrap_err().message(), "line 1: an item should be spelt `7`");
    /// ```
    pub fn validate(&self, mut input: impl Read) -> Result<()> {
        let session = self.open(Time::Unlimited)?;
        let referee = &Referee::new(&session)?;
        let mut bytes = Vec::new();
        input
            .read_to_end(&mut bytes)
            .map_err(|error| text::unreadable("the input", &error))?;
        let plain = tidied(referee, &bytes)?.text;
        if bytes == plain.as_bytes() {
            Ok(())
        } else {
            Err(departure(&bytes, &plain))
        }
    }
}
