//! Random rules through every solver, and through all that reasons about their form.

use super::author::Author;
use super::*;
use crate::engine::Column;
use crate::exact::Exact;

#[test]
fn random_rules_get_the_same_values_from_every_solver() {
    let rounds = std::env::var("SPRAGUE_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let mut compiled_games = 0;
    let mut proved_periods = 0;
    for seed in 0..rounds {
        let rules = Author(fastrand::Rng::with_seed(seed)).rules(seed % 3 == 0);
        let session = with_rules(&rules);
        let (program, budget) = (&session.program, &session.budget);
        let family = if seed % 3 == 0 {
            "g(n, p) for p in 0..=2 for n in 0..=70"
        } else {
            "g(n) for n in 0..=130"
        };
        let mut reference = Reference::new(&session);
        let mut solver = session.solver([]);
        let mut search = crate::engine::Search::new();
        let (mut interpreted, mut compiled) = (Exact::default(), Exact::default());
        interpreted.interpret_only();
        compiled_games +=
            u64::from(compiled.compile_now(program, program.game_named("g").unwrap(), budget));
        let mut positions = members(&session, family);
        if seed % 2 == 0 {
            positions.reverse();
        }
        for (index, position) in positions.iter().enumerate() {
            let (component, expected) = (
                position[0].piece.sample(),
                reference.try_value(position).map_err(|error| error.kind()),
            );
            let shown = format!("{} under {rules}", program.show(position));
            for exact in [&mut interpreted, &mut compiled] {
                assert_eq!(
                    exact
                        .value(program, component, &mut |_, _| Ok(None), budget)
                        .map_err(|error| error.kind()),
                    expected,
                    "{shown}"
                );
            }
            let Ok(expected) = expected else { continue };
            assert_eq!(
                solver.exactly(position, Need::Value, budget).unwrap(),
                expected,
                "{shown}"
            );
            if index % 40 == 7 {
                assert_eq!(
                    Nimber::from(search.value(&reference.rules, component, budget).unwrap()),
                    expected,
                    "{shown}"
                );
                assert_plays_well(&session, &mut solver, position, Need::Value, &mut |sum| {
                    reference.value(sum).is_zero()
                });
            }
        }
        proved_periods += u64::from(holds_far_if_proved(&session, &mut reference, &rules));
    }
    assert!(compiled_games > rounds * 9 / 10 || !cfg!(feature = "jit"));
    assert!(
        proved_periods >= rounds / 50,
        "only {proved_periods} periods were put to the test"
    );
}

/// A period that is proved early must hold far beyond the heaps that proved it. Says whether one was proved.
fn holds_far_if_proved(session: &Session, reference: &mut Reference, rules: &str) -> bool {
    let Ok((position, mut solver)) = session.position("g(400)") else {
        return false;
    };
    let component = position[0].piece.sample();
    let budget = &session.budget;
    let line_up_to = |last: i64| {
        session
            .only_line(&session.family("g").unwrap(), &last.into())
            .unwrap()
            .unwrap()
    };
    let early = line_up_to(199);
    let Some(law) = solver
        .proved_law(&early, u64::MAX, budget)
        .unwrap()
        .and_then(|law| law.proved())
    else {
        return false;
    };
    let mut table = Column::default();
    solver
        .line(&line_up_to(400), Need::Value, &mut table, budget)
        .unwrap();
    for heap in 200..=400_usize {
        let expected = reference.value(&[component.with(0, heap).into()]);
        assert!(
            matches!(law.at(&[heap.into()], budget).unwrap(), crate::law::Verdict::Value(value) if value == expected),
            "{rules}"
        );
        assert_eq!(table.get(heap), expected, "{rules}");
    }
    true
}

/// The options of a component by the moves as they were written, with no cuts, or `None` if the rules fault there.
fn options_as_written(session: &Session, component: &Component) -> Option<Vec<Position>> {
    let mut machine = Machine::new(&session.program, &session.budget);
    let mut options = Vec::new();
    let walk = machine.options_as_written(component, &mut |option| {
        options.push(option.to_vec());
        Ok(())
    });
    walk.ok().map(|()| options)
}

#[test]
fn the_normal_form_of_a_move_gives_the_options_as_written() {
    let loops = [
        "g(n - k) for k in -$..=90 if ?",
        "g(n - k * $) for k in 1..=70 if # < k <= #",
        "g(m) for k in 1..=80 let m = n - 2 * k + $ if m != # and k >= #",
        "g(n - k * k) + g(k) for k in 0..=60",
        "g(n - 2 ** k) for k in 0..=50 if ?",
        "g(a) + g(n - k - a) for k in 1..=70 for a in 0..=n - k if a * $ == #",
        "g(k) for k in reversed(0..=99) if k * (n - 20) < #",
    ];
    let mut compared = 0;
    for seed in 0..400 {
        let author = &mut Author(fastrand::Rng::with_seed(seed));
        let heading = author.fill(
            &["", " where n >= $", " where 2 * n > $ and n != 1$"],
            &["n"],
            0,
        );
        let rules = format!(
            "def twice(x) = x + x game g(n){heading}: move {}",
            author.fill(&loops, &["n", "k"], 1)
        );
        let session = with_rules(&rules);
        for position in members(&session, "g(n) for n in [0, 3, 7, 20, 41, 100, 333]") {
            let Some(written) = options_as_written(&session, position[0].piece.sample()) else {
                continue;
            };
            let normal: Vec<Position> = steps(&session, &position)
                .into_iter()
                .map(|step| step.to)
                .collect();
            assert!(
                normal == written,
                "{} under {rules}",
                session.program.show(&position)
            );
            compared += written.len();
        }
    }
    assert!(compared > 10_000, "only {compared} options were compared");
}

#[test]
fn reasoning_about_a_run_finds_what_a_test_of_each_member_finds() {
    let conditions = [
        "?",
        "? or n > 9$",
        "n % 1$ != $",
        "n != $$$ and n / $ != 7$",
        "n & 3 != 2 or n < $$",
        "max(n, $$) != 9$",
    ];
    let mut outcomes = [0, 0];
    for seed in 0..400 {
        let author = &mut Author(fastrand::Rng::with_seed(seed));
        let rules = format!(
            "def twice(x) = x + x game g(n) where {}: move end",
            author.fill(&conditions, &["n"], 1)
        );
        let session = with_rules(&rules);
        let template = Component {
            game: session.program.game_named("g").unwrap(),
            args: [0.into()][..].into(),
        };
        let [first, step] = [author.0.i64(0..60), author.0.i64(1..=6)].map(Int::from);
        let run = crate::ir::Run {
            template,
            slot: 0,
            first,
            step,
            count: 300.into(),
        };
        let mut machine = Machine::new(&session.program, &session.budget);
        let Ok(admitted) = run
            .members()
            .map(|member| machine.admits(&member))
            .collect::<crate::Result<Vec<_>>>()
        else {
            continue;
        };
        let outsider = machine.outsider(&Piece::Run(run.into())).unwrap();
        assert_eq!(outsider.is_some(), admitted.contains(&false), "{rules}");
        assert!(
            outsider
                .iter()
                .all(|outsider| !machine.admits(outsider).unwrap()),
            "{rules}"
        );
        outcomes[usize::from(outsider.is_some())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn rules_whose_form_shows_that_play_ends_never_loop_or_fault() {
    let mut shown = 0;
    let risky = [
        "g(n - k) for k in #..=3",
        "g(n / $ - #)",
        "g(m) for m in 0..=n - #",
        "g(min(n - #, #))",
        "g(n - # * #)",
    ];
    for seed in 0..1500 {
        let author = &mut Author(fastrand::Rng::with_seed(seed));
        let rules = format!(
            "def twice(x) = x + x game g(n): move {}",
            author.fill(&risky, &["n"], 1)
        );
        let session = with_rules(&rules);
        let Ok((position, _)) = session.position("g(45)") else {
            continue;
        };
        if crate::analysis::always_ends(&session.program, position[0].piece.sample()) {
            let budget = &session.budget.allowing(1_000_000);
            let rules_now = Components {
                program: &session.program,
                budget,
            };
            assert!(
                Naive::default()
                    .value(&rules_now, position[0].piece.sample(), budget)
                    .is_ok(),
                "{rules}"
            );
            shown += 1;
        }
    }
    assert!(shown > 100, "only {shown} were shown to end");
}
