//! Holds a statement's samples against the rules.

use std::fmt;

use super::tester::are_alike;
use crate::base::{Error, Result, text};
use crate::query::Context;

/// An input with the output that a statement gives for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// What messages call it.
    pub name: String,
    /// The input.
    pub input: String,
    /// The output.
    pub output: String,
}

/// A sample for which the rules give another output. It displays as the command prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disagreement {
    /// The sample.
    pub sample: Sample,
    /// What the rules give.
    pub expected: String,
}

impl Sample {
    /// A sample with this name.
    pub fn new(
        name: impl Into<String>,
        input: impl Into<String>,
        output: impl Into<String>,
    ) -> Self {
        Self {
            name: name.into(),
            input: input.into(),
            output: output.into(),
        }
    }

    pub(super) fn blame(&self, error: Error) -> Error {
        error.help(format!("this was met in the sample `{}`", self.name))
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sample, expected } = self;
        let lines = |output: &str| {
            output
                .trim_end()
                .lines()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let [ours, theirs] = [expected, &sample.output].map(|output| lines(output));
        let line = ours
            .iter()
            .zip(&theirs)
            .take_while(|(ours, theirs)| are_alike(ours, theirs, false))
            .count();
        let shown = |lines: &[String]| {
            lines.get(line).map_or("nothing".into(), |line| {
                format!("`{}`", text::shortened(line.trim()))
            })
        };
        write!(
            f,
            "Counterexample: in line {} of the output of `{}`, the rules give {}, but the sample has {}.",
            line + 1,
            sample.name,
            shown(&ours),
            shown(&theirs)
        )
    }
}

impl Context {
    /// The first sample whose output is not that of the rules' `problem`. Outputs are compared word by word.
    pub fn disagreement(&self, samples: &[Sample]) -> Result<Option<Disagreement>> {
        for sample in samples {
            let mut output = Vec::new();
            self.judge(sample.input.as_bytes(), &mut output, None)
                .map_err(|error| sample.blame(error))?;
            let expected = String::from_utf8_lossy(&output).into_owned();
            if !are_alike(&expected, &sample.output, false) {
                return Ok(Some(Disagreement {
                    sample: sample.clone(),
                    expected,
                }));
            }
        }
        Ok(None)
    }
}
