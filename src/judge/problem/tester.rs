//! Runs one test: works out the output that the rules give for an input, and compares a solution's output with it.

use super::draft::{Choices, Draft, Drafter, Token};
use super::referee::Referee;
use super::run::{Evaluator, Event, Run};
use crate::base::{Result, effort};

/// What a solution did with an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// It printed this.
    Output(String),
    /// It gave no answer. The text follows "the program", as `crashes` does.
    Failure(String),
}

/// A solution that is being tested.
pub(crate) trait Subject {
    /// Its reply, and the end of what it wrote to standard error.
    fn run(&mut self, input: &str) -> Result<(Reply, String)>;

    /// Whether its output counts as the expected one.
    fn agrees(&self, output: &str, expected: &str) -> bool {
        are_alike(output, expected, false)
    }

    /// Called with a one-sentence summary of the first failure, before that is shrunk.
    fn has_failed(&mut self, _summary: &str) {}
}

/// Whether two outputs have the same words.
pub(crate) fn are_alike(left: &str, right: &str, ignores_case: bool) -> bool {
    if ignores_case {
        return are_alike(&left.to_lowercase(), &right.to_lowercase(), false);
    }
    left.split_whitespace().eq(right.split_whitespace())
}

impl<F: FnMut(&str) -> Result<Reply>> Subject for F {
    fn run(&mut self, input: &str) -> Result<(Reply, String)> {
        Ok((self(input)?, String::new()))
    }
}

/// An input with its structure, and its output.
pub(super) struct Test {
    pub draft: Draft,
    pub output: String,
}

/// A test that a solution failed, with its reply and the end of its standard error.
pub(super) struct Failure {
    pub test: Test,
    pub got: Reply,
    pub errors: String,
}

/// The valid input that is nearest to the tokens, with the output that `code` gives for it, or with no code the rules.
///
/// It is an error if the tokens break a promise or the allowance of steps runs out. An error that the rules meet shows
/// the input.
pub(super) fn answered(
    referee: &Referee,
    tokens: &[Token],
    code: Option<&mut dyn Evaluator>,
) -> Result<Test> {
    let problem = referee.problem;
    referee.with_machine(|machine| {
        let mut drafter = Drafter::new(problem, Choices::Given(tokens.iter()), machine.budget);
        let mut output = String::new();
        let mut listen = |event: Event| {
            if let Event::Printed(line) = event {
                output.extend([line, "\n"]);
            }
            Ok(())
        };
        let mut run = Run::new(problem, machine, &mut drafter).listening(&mut listen);
        match code {
            Some(code) => run.by(code).statements(&problem.statements),
            None => run
                .statements(&problem.statements)
                .map_err(|error| drafter.draft.blame(error)),
        }?;
        Ok(Test {
            draft: drafter.draft,
            output,
        })
    })
}

/// Tests one solution of one problem.
pub(super) struct Tester<'a, 's> {
    pub referee: &'a Referee<'s>,
    pub subject: &'a mut dyn Subject,
}

impl Tester<'_, '_> {
    pub(super) fn test(&self, tokens: &[Token]) -> Result<Test> {
        self.referee.allow(effort::FULL_INPUT);
        answered(self.referee, tokens, None)
    }

    /// Runs the solution on the test. Its output is compared word by word.
    pub(super) fn failure(&mut self, test: Test) -> Result<Option<Failure>> {
        Ok(match self.subject.run(&test.draft.text)? {
            (Reply::Output(output), _) if self.subject.agrees(&output, &test.output) => None,
            (got, errors) => Some(Failure { test, got, errors }),
        })
    }
}
