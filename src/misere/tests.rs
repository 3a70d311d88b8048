//! Each part of the theory against misère play by its definition, on random small games.

use std::collections::HashMap;

use super::*;
use crate::base::{Budget, Int, MILLION, OrLimit};
use crate::nimber::Nimber;

const ROUNDS: u64 = 300;

/// Some Nim heaps, and then random games whose options are sums of earlier ones.
pub(super) fn random_heaps(random: &mut fastrand::Rng, nim_heaps: Heap, others: usize) -> Heaps {
    let mut heaps = Heaps::default();
    for size in 1..=nim_heaps {
        add_heap(&mut heaps, (0..size).map(|smaller| vec![smaller]));
    }
    for _ in 0..others {
        let known = heaps.len() as Heap;
        let count = random.usize(1..=3);
        add_heap(
            &mut heaps,
            (0..count).map(|_| {
                (0..random.usize(1..=2))
                    .map(|_| random.u32(..known))
                    .collect()
            }),
        );
    }
    heaps
}

/// Adds the heap whose options are these sums.
fn add_heap(heaps: &mut Heaps, sums: impl Iterator<Item = Vec<Heap>>) -> Heap {
    let budget = &Budget::endless();
    let mut options = Options::default();
    sums.for_each(|sum| options.add_sum(&sum, budget).unwrap());
    heaps.add(options, budget).unwrap()
}

fn random_sum(random: &mut fastrand::Rng, heaps: &Heaps, most: usize) -> Vec<Heap> {
    (0..random.usize(..=most))
        .map(|_| random.u32(..heaps.len() as Heap))
        .collect()
}

/// Misère play by its definition.
struct Brute<'h> {
    heaps: &'h Heaps,
    memo: HashMap<Vec<Heap>, bool>,
}

impl Brute<'_> {
    fn is_lost(&mut self, sum: &[Heap]) -> bool {
        let mut sum: Vec<Heap> = sum.iter().copied().filter(|&heap| heap != DEAD).collect();
        sum.sort_unstable();
        if let Some(&lost) = self.memo.get(&sum) {
            return lost;
        }
        let has_winning_move = (0..sum.len()).any(|index| {
            let options = self
                .heaps
                .listed_options(sum[index], &Budget::endless())
                .unwrap();
            options
                .iter()
                .any(|option| self.is_lost(&[&sum[..index], &sum[index + 1..], option].concat()))
        });
        let lost = !sum.is_empty() && !has_winning_move;
        self.memo.insert(sum, lost);
        lost
    }
}

fn form_of(forms: &mut Forms, heaps: &Heaps, sum: &[Heap]) -> Form {
    let budget = &Budget::endless();
    sum.iter().fold(0, |all, &heap| {
        let form = forms.of_heap(heaps, heap, budget).unwrap();
        forms.sum(all, form, budget).unwrap()
    })
}

#[test]
fn images_and_the_reduced_search_give_the_winner_of_every_sum() {
    let mut tame = 0;
    let mut wild = 0;
    for seed in 0..ROUNDS {
        let random = &mut fastrand::Rng::with_seed(seed);
        let heaps = random_heaps(random, seed as Heap % 4, 5);
        let mut valuation = Valuation::default();
        // Short turns show that the work can be resumed anywhere.
        let turns = (0..12).map(|doubling| Budget::unlimited().allowing(100 << doubling));
        let is_valued = turns.into_iter().any(|turn| {
            valuation
                .extend(&heaps, &turn)
                .or_limit()
                .unwrap()
                .is_some()
        });
        let algebra = valuation.algebra();
        *if matches!(algebra, Algebra::Tame) {
            &mut tame
        } else {
            &mut wild
        } += u64::from(is_valued);
        let mut brute = Brute {
            heaps: &heaps,
            memo: HashMap::new(),
        };
        let mut reduced = Reduced::default();
        let mut forms = Forms::default();
        for _ in 0..20 {
            let sum = random_sum(random, &heaps, 4);
            let lost = brute.is_lost(&sum);
            let singles: Vec<_> = sum.iter().map(|&heap| (heap, 1)).collect();
            let budget = Budget::endless().apart(100 * MILLION);
            assert_eq!(
                reduced
                    .is_lost(&heaps, &mut forms, &singles, &budget)
                    .unwrap(),
                lost,
                "seed {seed}: {sum:?}"
            );
            if is_valued {
                let images = sum
                    .iter()
                    .map(|&heap| Int::from(valuation.image(heap).unwrap()));
                let image = images.fold(Int::ZERO, |all, image| algebra.times(&all, &image));
                assert_eq!(algebra.is_lost(&image), lost, "seed {seed}: {sum:?}");
            }
        }
    }
    assert!(
        tame > ROUNDS / 10 && wild > ROUNDS / 10,
        "{tame} tame, {wild} wild"
    );
}

#[test]
fn equal_forms_win_alike_and_a_witness_separates_any_others() {
    let budget = &Budget::endless();
    let mut equal = 0;
    for seed in 0..ROUNDS {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut heaps = random_heaps(random, 2, 3);
        let mut forms = Forms::default();
        let sums = [0; 2].map(|_| random_sum(random, &heaps, 2));
        let [left, right] = sums.each_ref().map(|sum| form_of(&mut forms, &heaps, sum));
        let mut others: Vec<Vec<Heap>> = (0..10).map(|_| random_sum(random, &heaps, 2)).collect();
        if left != right {
            let game = witness(&mut forms, left, right, budget).unwrap().game;
            let mut vertices = vec![DEAD];
            for exits in forms
                .edges(game, budget)
                .unwrap()
                .chunk_by(|a, b| a[0] == b[0])
            {
                vertices.push(add_heap(
                    &mut heaps,
                    exits.iter().map(|&[_, to]| vec![vertices[to]]),
                ));
            }
            others = vec![vertices.split_off(vertices.len() - 1)];
        }
        equal += usize::from(left == right && sums[0] != sums[1]);
        let mut brute = Brute {
            heaps: &heaps,
            memo: HashMap::new(),
        };
        for other in others {
            let [one, another] = sums
                .each_ref()
                .map(|sum| brute.is_lost(&[&sum[..], &other].concat()));
            assert_eq!(one == another, left == right, "seed {seed}");
        }
    }
    assert!(equal > 10, "{equal}");
}

#[test]
fn each_exponent_of_a_genus_is_the_nim_heap_that_makes_the_sum_lost() {
    const NIM_HEAPS: Heap = 7;
    for seed in 0..ROUNDS / 5 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut heaps = random_heaps(random, 2, 4);
        let sum = random_sum(random, &heaps, 2);
        let mut forms = Forms::default();
        let form = form_of(&mut forms, &heaps, &sum);
        let exponents = Genera::default()
            .of(&forms, form, &Budget::endless())
            .unwrap();
        let mut nim = vec![DEAD];
        for _ in 0..NIM_HEAPS {
            nim.push(add_heap(
                &mut heaps,
                nim.iter().map(|&smaller| vec![smaller]),
            ));
        }
        let mut brute = Brute {
            heaps: &heaps,
            memo: HashMap::new(),
        };
        let mut value = |twos| {
            nim.iter()
                .position(|&heap| brute.is_lost(&[&sum[..], &vec![nim[2]; twos], &[heap]].concat()))
        };
        let values = (0..10)
            .map(|twos| Int::from(value(twos).unwrap()))
            .collect();
        assert_eq!(exponents, Exponents::new(values), "seed {seed}");
    }
    assert_eq!(
        Exponents::new([10, 8, 10, 8].map(Int::Small).into()).show(&Nimber::from(10)),
        "10^(10,8)"
    );
}
