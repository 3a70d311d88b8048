use super::super::tests::code;
use super::*;
use crate::base::vectors;

/// The table, and its length and the steps after each slice.
fn grown(
    text: &str,
    length: usize,
    level: Vectors,
    threads: usize,
) -> (Splitting, Vec<(usize, u64)>) {
    let mut splitting = Splitting::new(&code(text), level, Tape::in_memory());
    let budget = Budget::on_threads(threads);
    let mut slices = Vec::new();
    while splitting.values().len() < length {
        let steps = splitting.advance(length, &budget).unwrap();
        slices.push((splitting.values().len(), steps));
    }
    (splitting, slices)
}

#[test]
fn values_and_steps_are_the_same_for_any_threads_and_level() {
    for (text, length) in [
        ("0.6", 70_000),
        ("0.007", 14_000),
        ("0.106", 300_000),
        ("0.376", 40_000),
    ] {
        let (mut alone, slices) = grown(text, length, vectors(), 1);
        for heap in (0..length).step_by(97) {
            assert_eq!(
                alone.value_by_rules(heap),
                usize::from(alone.values()[heap]),
                "{text} at {heap}"
            );
        }
        for (level, threads) in Vectors::available().zip([2, 7, 3]) {
            let (shared, shared_slices) = grown(text, length, level, threads);
            assert!(
                shared.values() == alone.values() && shared_slices == slices,
                "{text} with {level:?}"
            );
        }
    }
}

#[test]
fn a_rare_value_discards_the_guesses_after_it() {
    let (whole, _) = grown("0.6", 30_000, vectors(), 1);
    let last_rare = *whole.state.rares.as_ref().unwrap().last().unwrap();
    assert_eq!(last_rare, 20_627);
    for threads in [1, 4] {
        let budget = Budget::on_threads(threads);
        let (Splitting { mut state, pool }, _) = grown("0.6", 20_000, vectors(), 1);
        state.cells.reserve(30_000, &budget).unwrap();
        state.choose_mask(&budget).unwrap();
        let round = |state: &mut State| {
            pool.run(threads, |executor| {
                state.sparse_round(4000, executor, &budget)
            })
            .unwrap()
        };
        round(&mut state);
        assert_eq!((state.verified, state.cells.len()), (20_000, 24_000));
        assert_ne!(state.cells[last_rare], whole.values()[last_rare]);
        round(&mut state);
        assert!(state.cells[..] == whole.values()[..=last_rare]);
        while state.verified < 30_000 {
            state.step(30_000, Executor::SEQUENTIAL, &budget).unwrap();
        }
        assert!(state.cells[..] == *whole.values());
    }
}

#[test]
fn moves_beyond_the_window_are_read_from_the_table() {
    let (whole, _) = grown("0.161", 32_000, vectors(), 1);
    let State {
        rules,
        span,
        rarity,
        rares,
        ..
    } = &whole.state;
    let table = Table {
        rules,
        cells: &whole.values()[..30_000],
        span: *span,
    };
    let guesses = Guesser::new(table, *rarity, 3000).guess(
        table,
        rares.as_ref().unwrap(),
        2000,
        Executor::SEQUENTIAL,
    );
    assert!(guesses == whole.values()[30_000..]);
}

#[test]
fn the_dense_method_takes_values_of_several_pages_and_longer_blocks() {
    let mut random = fastrand::Rng::with_seed(4);
    for (text, length, span) in [
        ("0.7!7", 40_000, 4096),
        ("4.04", 40_000, 4096),
        ("0.04", 150_000, 8192),
    ] {
        let cells = (0..length).map(|_| random.u16(..span)).collect();
        let mut splitting = Splitting::new(
            &code(text),
            vectors(),
            Tape::Memory {
                cells,
                may_spill: false,
            },
        );
        splitting.resume(&Budget::on_threads(1)).unwrap();
        let end = length + 300;
        while splitting.values().len() < end {
            splitting.advance(end, &Budget::on_threads(2)).unwrap();
        }
        assert!(
            splitting.values()[length..]
                .iter()
                .any(|&value| value > 2048)
        );
        for heap in length..end {
            assert_eq!(
                splitting.value_by_rules(heap),
                usize::from(splitting.values()[heap]),
                "{text} at {heap}"
            );
        }
    }
}
