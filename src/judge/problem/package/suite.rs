//! Chooses the tests of a package.
//!
//! An answer is often one bit, and a wrong value changes it only at a lost position. So each size gets both verdicts. To
//! reach each case of a law and its rare values, the solution is then mutated, and an input is added for each mutant that
//! the tests so far let through.

use crate::base::{Budget, Error, OrLimit, Result, effort};
use crate::emit::{Plan, Solution, Usage};
use crate::judge::problem::draft::{Style, Token};
use crate::judge::problem::generate::Generator;
use crate::judge::problem::planner::Method;
use crate::judge::problem::referee::Referee;
use crate::judge::problem::runner::CompiledOnly;
use crate::judge::problem::tester::{Reply, Subject, Test, answered};
use crate::judge::problem::totals::Spread;
use crate::judge::problem::{corners, worst};

/// The sizes below the largest: how long lists are, and how far numbers lie from their simplest.
const SIZES: [(&str, u32, u32); 6] = [
    ("tiny", 2, 3),
    ("small", 4, 12),
    ("small", 12, 60),
    ("medium", 40, 1000),
    ("medium", 300, 100_000),
    ("short", 3, u32::MAX),
];
/// A test of small cases has so many of them, if the problem allows that.
const MANY_CASES: u64 = 200;
/// How many inputs of each size are held against the mutants.
const PROBES_OF_A_SIZE: usize = 60;
/// Mutants are run only on inputs with at most this many numbers and letters.
const HEAVIEST_PROBE: usize = 3000;
/// A mutant that takes so many operations on such an input may never end, and fails it.
const MUTANT_OPERATIONS: u64 = 50_000_000;
/// The operations that the search for the worst input of one method may take.
const WORST_OPERATIONS: u64 = 500_000_000;

pub(super) struct Entry {
    /// What it is there for, as part of a file's name.
    pub kind: String,
    pub is_sample: bool,
    pub input: String,
    pub output: String,
}

pub(super) struct Suite<'a, 's> {
    referee: &'a Referee<'s>,
    method: &'a Method,
    seeds: fastrand::Rng,
    pub tests: Vec<Entry>,
    /// The tests that are light enough for mutants.
    light: Vec<Test>,
    /// How many inputs were left out for lack of an answer.
    pub unanswered: usize,
    /// How many tests lack the verdict that they were made for.
    pub missed: usize,
}

/// How an input is generated.
#[derive(Clone, Copy)]
struct Order {
    style: Style,
    lost: Option<f64>,
    cases: u64,
    spread: Spread,
}

impl Order {
    fn one_case(style: Style) -> Self {
        Self {
            style,
            lost: None,
            cases: 1,
            spread: Spread::FewLarge,
        }
    }

    fn of_size(size: u32, reach: u32, lost: f64, cases: u64) -> Self {
        let style = Style::Example {
            size,
            reach,
            sparsity: 0,
            prefers_last: false,
        };
        Self {
            style,
            lost: Some(lost),
            cases,
            spread: Spread::ManySmall,
        }
    }
}

/// The test that a solution makes of some tokens.
fn run(
    referee: &Referee,
    solution: &Solution,
    tokens: &[Token],
    allowed: Usage,
    budget: &Budget,
) -> Result<Test> {
    let mut code = CompiledOnly::new(referee.problem, solution, budget);
    code.restart(allowed);
    answered(referee, tokens, Some(&mut code))
}

impl<'a, 's> Suite<'a, 's> {
    pub(super) fn new(referee: &'a Referee<'s>, method: &'a Method, seed: u64) -> Self {
        let seeds = fastrand::Rng::with_seed(seed);
        Self {
            referee,
            method,
            seeds,
            tests: Vec::new(),
            light: Vec::new(),
            unanswered: 0,
            missed: 0,
        }
    }

    fn answer(&self, tokens: &[Token]) -> Result<Test> {
        self.referee.allow(effort::FULL_INPUT);
        run(
            self.referee,
            &self.method.solution,
            tokens,
            Usage::UNLIMITED,
            &self.referee.session.budget,
        )
    }

    /// Adds a test, unless it is there already. The rules must agree with the solution, if they soon give an answer.
    fn keep(&mut self, kind: &str, is_sample: bool, test: Test) -> Result<()> {
        if self
            .tests
            .iter()
            .any(|earlier| earlier.input == test.draft.text)
        {
            return Ok(());
        }
        self.tests.push(Entry {
            kind: kind.into(),
            is_sample,
            input: test.draft.text.clone(),
            output: test.output.clone(),
        });
        if test.draft.weight() <= HEAVIEST_PROBE {
            self.referee.allow(effort::ROUTINE);
            let by_rules = answered(self.referee, &test.draft.tokens, None).or_fault()?;
            if by_rules.is_some_and(|by_rules| by_rules.output != test.output) {
                return Err(test.draft.blame(Error::limit(
                    "no package is written, since the solution disagrees with the rules",
                )));
            }
            self.light.push(test);
        }
        Ok(())
    }

    pub(super) fn add_sample(&mut self, tokens: &[Token]) -> Result<()> {
        self.keep("sample", true, self.answer(tokens)?)
    }

    pub(super) fn add(&mut self, kind: &str, tokens: &[Token]) -> Result<()> {
        self.keep(kind, false, self.answer(tokens)?)
    }

    /// A generated test, and whether each position in it has the winner that was ordered.
    fn generate(&mut self, order: Order, steps: u64) -> Result<Option<(Test, bool)>> {
        self.referee.allow(steps);
        let mut generator = Generator::new(self.referee, order.style, self.seeds.u64(..));
        generator.lost_share = order.lost;
        generator.spread = order.spread;
        generator.most_cases = order.cases;
        let Some(input) = generator.input().or_fault()? else {
            return Ok(None);
        };
        let test = self.answer(&input.tokens).or_fault()?;
        self.unanswered += usize::from(test.is_none());
        Ok(test.map(|test| (test, generator.missed == 0)))
    }

    fn add_ordered(&mut self, kind: &str, order: Order) -> Result<()> {
        self.referee.session.budget.report("making tests", 0, None);
        let mut made = self.generate(order, effort::LAST_RESORT)?;
        if made.is_none() && order.lost.is_some() {
            // The solver may not reach inputs that the solution does, and is needed only to choose the winners.
            made = self
                .generate(
                    Order {
                        lost: None,
                        ..order
                    },
                    effort::LAST_RESORT,
                )?
                .map(|(test, _)| (test, false));
        }
        let Some((test, is_as_ordered)) = made else {
            return Ok(());
        };
        self.missed += usize::from(!is_as_ordered);
        self.keep(kind, kind == "sample", test)
    }

    /// Adds all the tests that need no wrong solution, after a sample if there is none.
    pub(super) fn fill(&mut self) -> Result<()> {
        let problem = self.referee.problem;
        if self.tests.is_empty() {
            self.add_ordered(
                "sample",
                Order {
                    style: Style::Small(6),
                    ..Order::of_size(0, 0, 0.5, 4)
                },
            )?;
        }
        let has_cases = problem
            .statements
            .iter()
            .any(|statement| statement.is_cases());
        let verdicts: &[(&str, f64)] = if has_cases {
            &[("", 0.5)]
        } else {
            &[("-won", 0.0), ("-lost", 1.0), ("-lost", 1.0)]
        };
        for (kind, size, reach) in SIZES {
            for (verdict, lost) in verdicts {
                self.add_ordered(
                    &format!("{kind}{verdict}"),
                    Order::of_size(size, reach, *lost, MANY_CASES),
                )?;
            }
        }
        for style in corners::corners(problem) {
            self.add_ordered("corner", Order::one_case(style))?;
        }
        self.add_against_mutants()?;

        let full = |style, lost, spread| Order {
            style,
            lost,
            cases: u64::MAX,
            spread,
        };
        for (kind, lost) in [("largest-won", 0.0), ("largest-lost", 1.0)] {
            self.add_ordered(kind, full(Style::Large, Some(lost), Spread::FewLarge))?;
        }
        if has_cases {
            self.add_ordered(
                "most-cases",
                full(Style::Large, Some(0.5), Spread::ManySmall),
            )?;
        }
        for style in [Style::Extreme(false), Style::Extreme(true), Style::Crowded] {
            self.add_ordered("extreme", full(style, None, Spread::FewLarge))?;
        }
        self.add_worst()
    }

    /// Light inputs of every kind: each size with both verdicts, and the numbers around the powers of two.
    fn probes(&mut self) -> Result<Vec<Test>> {
        let mut orders = Vec::new();
        for round in 0..PROBES_OF_A_SIZE {
            let lost = if round % 4 == 0 { 0.0 } else { 1.0 };
            orders.extend(
                SIZES.map(|(_, size, reach)| Order::of_size(size.min(SIZES[2].1), reach, lost, 1)),
            );
        }
        let is_light = |style: &Style| !matches!(style, Style::Pinned { slot: Some(slot), value } if self.referee.problem.is_size(*slot) && *value > 64);
        orders.extend(
            corners::sweeps(self.referee.problem)
                .into_iter()
                .flatten()
                .filter(is_light)
                .map(Order::one_case),
        );
        let allowance = self.referee.session.budget.allowing(effort::PATIENT);
        let mut probes: Vec<Test> = Vec::new();
        for order in orders.into_iter().take_while(|_| !allowance.is_spent()) {
            if let Some((test, _)) = self.generate(order, effort::ROUTINE)?
                && test.draft.weight() <= HEAVIEST_PROBE
                && probes
                    .iter()
                    .all(|earlier| earlier.draft.text != test.draft.text)
            {
                probes.push(test);
            }
        }
        Ok(probes)
    }

    fn add_against_mutants(&mut self) -> Result<()> {
        let referee = self.referee;
        let mut probes = self.probes()?;
        let allowance = &referee.session.budget.allowing(effort::SEARCH);
        let allowed = Usage {
            operations: MUTANT_OPERATIONS,
            ..self.method.solution.allowed()
        };
        for mutant in self.method.solution.mutants(allowance) {
            let Some(mutant) = mutant.or_fault()?.filter(|_| !allowance.is_spent()) else {
                continue;
            };
            referee.allow(effort::FULL_INPUT);
            let mut code = CompiledOnly::new(referee.problem, &mutant, allowance);
            let mut is_caught_by = |test: &Test| {
                code.restart(allowed);
                answered(referee, &test.draft.tokens, Some(&mut code))
                    .ok()
                    .is_none_or(|got| got.output != test.output)
            };
            if !self.light.iter().any(&mut is_caught_by)
                && let Some(place) = probes.iter().position(is_caught_by)
                && !allowance.is_spent()
            {
                self.keep("rare", false, probes.remove(place))?;
            }
        }
        referee.session.budget.check()
    }

    /// Adds the slowest input that is found for the solution, and the same for a search that knows no law.
    fn add_worst(&mut self) -> Result<()> {
        let Referee {
            session, problem, ..
        } = *self.referee;
        self.referee.allow(effort::FULL_INPUT);
        let lawless = Plan {
            shortcuts: Vec::new(),
            ..self.method.plan.clone()
        };
        let search = Solution::new(
            problem,
            &session.program,
            &lawless,
            crate::Language::Cpp,
            &session.budget,
        )
        .or_fault()?;
        for solution in search.iter().chain([&self.method.solution]) {
            if let Some(tokens) = worst::costliest_input(solution, self.referee, WORST_OPERATIONS)
                .or_fault()?
                .flatten()
                && let Some(test) = self.answer(&tokens).or_fault()?
            {
                self.keep("worst", false, test)?;
            }
        }
        Ok(())
    }

    /// Whether a solution is wrong on some test.
    pub(super) fn fails(&self, solution: &mut dyn Subject) -> Result<bool> {
        for test in &self.tests {
            if !matches!(solution.run(&test.input)?.0, Reply::Output(output) if solution.agrees(&output, &test.output))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
