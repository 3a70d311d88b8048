//! Small generated inputs with the outputs that the rules give, which every method must agree with.

use super::draft::Style;
use super::generate::Generator;
use super::referee::Referee;
use super::refusal;
use super::tester::{Test, answered};
use crate::ErrorKind;
use crate::base::{Error, Result, effort};

/// The reach of the small inputs, and how many are made with each.
const SMALL_ROUNDS: [(u32, u32); 4] = [(3, 15), (8, 15), (20, 8), (60, 2)];

#[derive(Default)]
pub(super) struct SmallTests {
    pub tests: Vec<Test>,
    /// Why the first skipped input has no output. An input on which the effort ran out does not count.
    pub fault: Option<Error>,
}

impl SmallTests {
    /// Makes at least one test, or fails. The outputs rest on a conjecture only if no input can be answered without
    /// one.
    pub(super) fn new(referee: &Referee) -> Result<Self> {
        let Referee {
            session, problem, ..
        } = *referee;
        session.budget.report("answering small inputs", 0, None);
        let may_conjecture = std::mem::replace(&mut referee.solver().conjectures, false);
        let mut made = Self::generate(referee, effort::ROUTINE)?;
        referee.solver().conjectures = may_conjecture;
        if made.tests.is_empty() && may_conjecture {
            made = Self::generate(referee, effort::PROBLEM)?;
        }
        referee.budget.replace(session.budget.clone());
        if !made.tests.is_empty() {
            return Ok(made);
        }
        Err(match made.fault {
            Some(fault) if fault.kind() != ErrorKind::Limit => fault,
            Some(limit) => refusal::placed(limit, problem),
            None => {
                let cause = Error::limit("not even a small input could be answered to check it on");
                refusal::placed(
                    cause.help("`judge` on the output of `--generate --size small` shows why"),
                    problem,
                )
            }
        })
    }

    fn generate(referee: &Referee, first_steps: u64) -> Result<Self> {
        let mut made = Self::default();
        let budget = &referee.session.budget;
        let start = budget.steps();
        for (reach, count) in SMALL_ROUNDS {
            for seed in 0..count {
                if budget.steps() - start > effort::PART {
                    break;
                }
                referee.allow(if made.tests.is_empty() {
                    first_steps
                } else {
                    effort::ROUTINE
                });
                let mut generator = Generator::new(referee, Style::Small(reach), seed.into());
                generator.lost_share = Some(0.5);
                match generator
                    .input()
                    .map(|input| answered(referee, &input.tokens, None))
                {
                    Ok(Ok(test)) => made.add(test),
                    Ok(Err(error)) => made.skip(error)?,
                    // Other seeds of this reach would meet the same limit.
                    Err(error) if error.kind() == ErrorKind::Limit => {
                        made.skip(error)?;
                        break;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(made)
    }

    fn add(&mut self, test: Test) {
        if self
            .tests
            .iter()
            .all(|earlier| earlier.draft.text != test.draft.text)
        {
            self.tests.push(test);
        }
    }

    fn skip(&mut self, error: Error) -> Result<()> {
        if error.ends_request() {
            return Err(error);
        }
        if !error.is_exhaustion() {
            self.fault.get_or_insert(error);
        }
        Ok(())
    }
}
