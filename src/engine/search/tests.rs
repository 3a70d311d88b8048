use super::*;
use proptest::prelude::*;

/// Position `n` has the listed options, whose components are all below `n`.
struct Listed(Vec<Vec<Vec<usize>>>);

impl Ruleset for Listed {
    type Position = usize;

    fn options(
        &self,
        &position: &usize,
        visit: &mut impl FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        self.0[position].iter().try_for_each(|option| visit(option))
    }

    fn size(&self, &position: &usize) -> u32 {
        position as u32
    }
}

fn random_game(seed: u64, positions: usize, options: usize) -> Listed {
    let random = &mut fastrand::Rng::with_seed(seed);
    let mut options_of = |n: usize| {
        let count = if n == 0 { 0 } else { random.usize(0..options) };
        (0..count)
            .map(|_| {
                (0..random.usize(0..4))
                    .map(|_| random.usize(n / 2..n))
                    .collect()
            })
            .collect()
    };
    Listed((0..positions).map(&mut options_of).collect())
}

proptest! {
    #[test]
    fn agrees_with_the_naive_solver(seed: u64, options in 1..400_usize, target in 0..8_u64) {
        let game = random_game(seed, 120, options);
        let budget = Budget::unlimited();
        let mut search = Search::new();
        let mut naive = Naive::default();
        for position in (0..120).rev().step_by(7) {
            let value = naive.value(&game, &position, &budget).unwrap();
            prop_assert_eq!(search.equals(&game, &[position], target, &budget).unwrap(), value == target);
            prop_assert_eq!(search.value(&game, &position, &budget).unwrap(), value);
            if target < value {
                let option = search.option(&game, &position, target, &budget).unwrap().unwrap();
                let sum = option.iter().fold(0, |sum, part| sum ^ naive.value(&game, part, &budget).unwrap());
                prop_assert_eq!(sum, target);
            }
        }
    }
}

#[test]
fn threads_agree_with_the_naive_solver() {
    let game = random_game(5, 30_000, 30);
    let budget = Budget::on_threads(4);
    let mut search = Search::new();
    let mut naive = Naive::default();
    for position in 29_990..30_000 {
        assert_eq!(
            search.value(&game, &position, &budget).unwrap(),
            naive.value(&game, &position, &budget).unwrap()
        );
    }
}

#[test]
fn a_table_that_may_not_grow_gives_the_same_values() {
    // Play is short, so what is forgotten is soon found again.
    let mut game = random_game(6, 3000, 12);
    game.0
        .iter_mut()
        .flatten()
        .flatten()
        .for_each(|position| *position /= 4);
    let unlimited = Budget::unlimited();
    let mut naive = Naive::default();
    for threads in [1, 3] {
        let mut search = Search::new();
        let budget = Budget::on_threads(threads);
        search.table.most_slots = 1024;
        for position in 0..3000 {
            let value = naive.value(&game, &position, &unlimited).unwrap();
            assert_eq!(search.value(&game, &position, &budget).unwrap(), value);
        }
        assert!(search.table.len() < 600);
    }
}

#[test]
fn long_play_is_solved_and_a_cycle_is_named() {
    let budget = Budget::unlimited();
    let chain = Listed(
        (0..100_000_usize)
            .map(|n| n.checked_sub(1).map(|m| vec![m]).into_iter().collect())
            .collect(),
    );
    assert_eq!(Search::new().value(&chain, &99_999, &budget).unwrap(), 1);
    let ring = Listed(vec![vec![vec![1]], vec![vec![2]], vec![vec![0]]]);
    assert!(
        Search::new()
            .value(&ring, &0, &budget)
            .unwrap_err()
            .message()
            .ends_with("0 -> 1 -> 2 -> 0")
    );
}
