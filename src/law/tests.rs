//! Found laws against the exact solver, and their sums, counts and moves against plain loops.

use super::refute::{Author, Examples, Flaw, refute};
use super::search::Search;
use super::*;
use crate::base::MILLION;
use crate::exact::Exact;
use crate::ir::{Binary, Machine, Node, Piece};
use crate::lang::{self, Text};

struct Plain<'a>(&'a Program, Exact);

impl Oracle for Plain<'_> {
    fn exact(&mut self, position: &[Term], budget: &Budget) -> Result<Nimber> {
        let mut sum = Nimber::ZERO;
        for part in position
            .iter()
            .filter(|term| term.copies.is_odd())
            .flat_map(|term| term.piece.components())
        {
            sum ^= &self.1.value(self.0, &part, &mut |_, _| Ok(None), budget)?;
        }
        Ok(sum)
    }

    fn line(&mut self, run: &Run, out: &mut Column, budget: &Budget) -> Result<()> {
        run.members().try_for_each(|member| {
            let admitted = Machine::new(self.0, budget).admits(&member)?;
            out.push(
                if admitted {
                    self.exact(&[member.into()], budget)?
                } else {
                    Nimber::ZERO
                },
                budget,
            )
        })
    }

    fn far(&mut self, _: &[Term], _: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }
}

fn text(text: &str) -> Text {
    Text::closed("test", text)
}

struct Game {
    program: Program,
    family: Family,
}

fn load(rules: &str, family: &str) -> Game {
    let mut program = Program::default();
    let budget = &Budget::unlimited();
    lang::load(&mut program, &[text(rules)], budget).unwrap();
    let family = lang::family(&program, &text(family), budget).unwrap();
    Game { program, family }
}

impl Game {
    fn subject(&self, bound: Option<i64>) -> Subject<'_> {
        Subject {
            bound: bound.map(Int::from),
            ..Subject::new(&self.program, &self.family, false)
        }
    }

    fn oracle(&self) -> Plain<'_> {
        Plain(&self.program, Exact::default())
    }

    fn member(&self, point: &[i64], budget: &Budget) -> Option<Vec<Term>> {
        let values = point.iter().map(|&number| number.into());
        self.family
            .at_values(&mut Machine::new(&self.program, budget), values)
            .unwrap()
    }
}

fn find(subject: &Subject, oracle: &mut dyn Oracle, budget: &Budget) -> Option<Law> {
    Laws::default()
        .seek(
            subject,
            Request::whole(Want::Value, &[Source::Search]),
            oracle,
            budget,
        )
        .unwrap()
        .law()
}

/// One game of each shape.
const SHAPED: [&str; 7] = [
    "game g(n): move g(n - k) for k in [2, 4, 7]",
    "game g(n): move g(m) for m in 0..<n move g(a) + g(n - a) for a in 1..=n/2",
    "game g(n): move g(n - k) for k in 1..=n/2",
    "game g(n): move g(n - k) for k in 1..=n/3",
    "game g(n): move g(n - 1) move 3 * g(n / 2) if n > 0 and n % 2 == 0",
    "game g(n) where n >= 1: move g(n - d) for d in divisors(n)",
    "game g(n): move g(m) for m in iroot(n, 4)..=isqrt(n) if m < n and m ** 4 >= n",
];

#[test]
fn sums_counts_and_moves_from_a_law_match_the_table() {
    let budget = &Budget::unlimited();
    for rules in SHAPED {
        let game = load(rules, "g(n)");
        let subject = game.subject(Some(1500));
        let oracle = &mut game.oracle();
        let law = find(&subject, oracle, budget).expect(rules);
        let member = |heap: i64| game.member(&[heap], budget).unwrap();
        for (first, step, count) in [
            (1, 1, 1),
            (1, 1, 2000),
            (5, 3, 900),
            (64, 8, 333),
            (2900, -7, 400),
        ] {
            let heaps = (0..count).map(|index| first + step * index);
            let values: Vec<Nimber> = heaps
                .map(|heap| oracle.exact(&member(heap), budget).unwrap())
                .collect();
            let xor = values.iter().fold(Nimber::ZERO, |xor, value| &xor ^ value);
            let (first, count) = (&first.into(), &count.into());
            assert_eq!(
                law.xor_over(first, &step.into(), count, budget).unwrap(),
                Some(xor),
                "{rules}"
            );
            if step == 1 {
                let times = |value: &Nimber| {
                    Int::from(values.iter().filter(|&other| other == value).count())
                };
                let histogram = law.histogram(first, count, budget).unwrap().unwrap();
                assert!(
                    histogram.iter().all(|(value, bar)| *bar == times(value)),
                    "{rules}"
                );
                assert_eq!(
                    histogram.iter().fold(Int::ZERO, |sum, bar| sum + &bar.1),
                    *count,
                    "{rules}"
                );
                assert_eq!(
                    law.count_lost(first, count, budget).unwrap(),
                    Some(times(&Nimber::ZERO)),
                    "{rules}"
                );
            }
        }
        for heap in [2500, 2731] {
            let (from, value) = (
                member(heap),
                oracle.exact(&member(heap), budget).unwrap().0.saturate(),
            );
            let Piece::One(from) = &from[0].piece else {
                unreachable!()
            };
            for target in [0, value / 2]
                .into_iter()
                .filter(|&target| target < value)
                .map(Nimber::from)
            {
                let option = law
                    .reach(&subject, from, &target, oracle, budget)
                    .unwrap()
                    .unwrap();
                assert_eq!(oracle.exact(&option, budget).unwrap(), target, "{rules}");
            }
        }
    }
}

#[test]
fn a_change_far_beyond_the_table_is_a_counterexample() {
    let budget = &Budget::unlimited();
    let mut game = load(
        "game g(n): move g(n - 1) move g(n - 2) if n > 7 * 10 ** 9",
        "g(n)",
    );
    let law = lang::law(
        &mut game.program,
        &text("n % 2"),
        &game.family.variables,
        budget,
    )
    .unwrap();
    let oracle = &mut game.oracle();
    let checked = check(&game.subject(None), &law, Depth::Quick, oracle, budget).unwrap();
    assert_eq!(
        checked.counterexample.unwrap().at,
        [("n".into(), "7000000001".into())]
    );
    assert!(
        check(&game.subject(Some(5000)), &law, Depth::Full, oracle, budget)
            .unwrap()
            .law
            .is_some()
    );
}

#[test]
fn the_law_of_the_winner_has_its_own_least_period() {
    let law = Law::proved_period(
        Column::U8(vec![0, 2, 0, 1, 0, 3, 0]),
        [3, 4, 16],
        "a theorem",
    )
    .for_winner();
    assert_eq!(law.period(), Some((2.into(), 0.into(), 0.into())));
    assert_eq!(law.text(), "law n % 2 != 0");
}

/// What the refuter makes of the law that the finder gives for one game, if it is offered for another with the same table.
fn flaw(found_for: &str, offered_for: &str) -> Option<Flaw> {
    let budget = &Budget::unlimited();
    let game = load(found_for, "g(n)");
    let oracle = &mut game.oracle();
    let found =
        Search::new(Want::Value, false, budget).advance(&game.subject(Some(1500)), oracle, budget);
    let mut law = found.unwrap().law().unwrap();
    let game = load(offered_for, "g(n)");
    let subject = game.subject(Some(1500));
    let scope = gather::Scope::new(&subject, budget).unwrap();
    let oracle = &mut game.oracle();
    let (data, _) = scope.gather(100 * MILLION, 1500, oracle, budget).unwrap();
    assert!(
        data.misfits(&law.function().body, 1, budget)
            .unwrap()
            .is_empty()
    );
    let examples = Examples::Table {
        fitted: &data,
        whole: &data,
    };
    refute(
        &mut step::Stepper::new(&scope, oracle, budget),
        &mut law,
        examples,
        Author::Guesser,
    )
    .unwrap()
}

#[test]
fn a_law_whose_winning_moves_dry_up_beyond_the_table_is_refused() {
    let half = "game g(n): move g(n - k) for k in 1..=n / 2";
    assert!(flaw(half, half).is_none());
    assert!(
        flaw(
            half,
            "game g(n): move g(n - k) for k in 1..=min(n / 2, 10 ** 9)"
        )
        .is_some()
    );
}

#[test]
fn a_list_of_the_lost_positions_seen_is_no_law() {
    let budget = &Budget::unlimited();
    let game = load(
        "game g(n): move g(a) + g(n - a) for a in 1..=(n - 1) / 2",
        "g(n)",
    );
    let subject = game.subject(Some(4000));
    let scope = gather::Scope::new(&subject, budget).unwrap();
    let oracle = &mut game.oracle();
    let data = scope
        .gather(u64::MAX, 4000, oracle, budget)
        .unwrap()
        .0
        .winners();
    let lost: Vec<i64> = data
        .rows()
        .filter(|(_, wins)| *wins == 0)
        .map(|(point, _)| point[0])
        .collect();
    // Grundy's game has 42 lost heaps up to 1222, and no more in any table that has been computed.
    assert_eq!((lost.len(), lost.last()), (42, Some(&1222)));
    let mut law = Law::conjectured(
        scope.variables(),
        formula::Form::found(scope.variables(), !Node::slot(0).among(&lost)),
        true,
    );
    let examples = Examples::Table {
        fitted: &data,
        whole: &data,
    };
    let flaw = refute(
        &mut step::Stepper::new(&scope, oracle, budget),
        &mut law,
        examples,
        Author::Guesser,
    )
    .unwrap();
    assert!(matches!(flaw, Some(Flaw::Unsupported)));
}

#[test]
fn a_search_in_short_turns_finds_the_same_law() {
    let game = load(SHAPED[4], "g(n)");
    let subject = game.subject(Some(1500));
    let oracle = &mut game.oracle();
    let budget = &Budget::unlimited();
    // The first pass for a law that can be proved is never cut short, so it is left out.
    let request = Request::turn(Want::Value, &[Source::SearchWithoutProof]);
    let whole = Laws::default()
        .seek(&subject, request, oracle, budget)
        .unwrap()
        .law()
        .unwrap();
    let laws = Laws::default();
    let turn = |bits: u32| {
        let finding = budget
            .attempt(1 << bits, |turn| laws.seek(&subject, request, oracle, turn))
            .unwrap();
        Some((bits, finding?.law()?))
    };
    let (bits, law) = (4..40).find_map(turn).unwrap();
    assert!(bits > 4, "no turn was cut short");
    assert_eq!(
        (law.text(), law.evidence()),
        (whole.text(), whole.evidence())
    );

    let start = budget.steps();
    assert_eq!(
        laws.seek(&subject, request, oracle, budget)
            .unwrap()
            .law()
            .unwrap()
            .text(),
        whole.text()
    );
    assert_eq!(budget.steps(), start, "the law was sought again");
}

#[test]
fn a_near_miss_shows_at_the_positions_too_slow_for_the_table() {
    let game = load(
        "game g(x, y): move g(a, y) for a in 0..<x move g(x, b) for b in 0..<y",
        "g(x, y)",
    );
    let subject = game.subject(None);
    let budget = &Budget::unlimited();
    let scope = gather::Scope::new(&subject, budget).unwrap();
    let oracle = &mut game.oracle();
    let mut miss = |operation| {
        let form = formula::Form::found(
            scope.variables(),
            Node::slot(0).join(operation, Node::slot(1)),
        );
        let law = Law::conjectured(scope.variables(), form, false);
        let mut table = crate::synth::Data::new(2, false);
        table.push(&[0, 0], 0);
        table.frontier = vec![vec![4, 3], vec![3, 5]];
        refute::miss_past_table(
            &mut step::Stepper::new(&scope, oracle, budget),
            &law,
            &table,
        )
    };
    assert_eq!(
        miss(Binary::Add).unwrap().unwrap()[..],
        [Int::from(3), Int::from(5)]
    );
    assert!(miss(Binary::Xor).unwrap().is_none());
}

#[test]
fn a_period_that_depends_on_a_parameter_is_found() {
    let budget = &Budget::unlimited();
    for moves in [
        "g(n, k): move g(n - t, k) for t in 1..=n if t != k",
        "g(n, k) where n >= 1 and k >= 2: move g(n - t, k) for t in [1, k, k + 1]",
        "g(n, k) where k >= 5: move g(n - t, k) for t in [1, 2, 3, 4, k]",
    ] {
        let game = load(&format!("game {moves}"), "g(n, k)");
        let subject = game.subject(None);
        let oracle = &mut game.oracle();
        let law = find(&subject, oracle, budget).expect(moves);
        let mut value = |point: [i64; 2]| {
            let member = game.member(&point, budget)?;
            oracle.exact(&member, budget).unwrap().0.to_i64()
        };
        for point in (700..760).flat_map(|n| (60..66).map(move |k| [n, k])) {
            assert_eq!(
                law.number(&point.map(Int::from), budget).unwrap().to_i64(),
                value(point),
                "{moves} at {point:?}"
            );
        }
    }
}

#[test]
fn a_xor_of_two_recurrences_is_inverted() {
    let rules = "game g(x, y): move g(x - k, y) for k in 1..=x/2 move g(x, y - k) for k in 1..=y/2";
    let game = load(rules, "g(x, y)");
    let budget = &Budget::unlimited();
    let subject = game.subject(Some(100));
    let oracle = &mut game.oracle();
    let law = find(&subject, oracle, budget).unwrap();
    let position = |x: i64, y: i64| game.member(&[x, y], budget);
    let (even, from) = (
        123_456_789_012,
        position(10_i64.pow(18), 123_456_789_012).unwrap(),
    );
    let option = law
        .reach(
            &subject,
            from[0].piece.sample(),
            &Nimber::ZERO,
            oracle,
            budget,
        )
        .unwrap();
    // Doubling a heap and adding one keeps its value, and one such heap lies in the upper half of any range.
    let twin = std::iter::successors(Some(even), |heap| Some(2 * heap + 1))
        .find(|&heap| heap >= 5 * 10_i64.pow(17));
    assert!(option == position(twin.unwrap(), even));
}
