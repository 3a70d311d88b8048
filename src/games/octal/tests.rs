use proptest::prelude::*;

use super::digit::Shape;
use super::general::General;
use super::splitting::Splitting;
use super::{Code, Heaps, codes};
use crate::base::{Budget, ErrorKind, Int, Vectors};
use crate::engine::{Column, Tape};
use crate::nimber::Nimber;

fn resumed(code: Code, values: Column) -> Heaps {
    let mut heaps = Heaps::new(code);
    heaps.append(&values, 0, &Budget::unlimited()).unwrap();
    heaps
}

pub(super) fn code(text: &str) -> Code {
    if text == "grundy" {
        Code::grundy()
    } else {
        Code::parse(text).unwrap()
    }
}

fn words(values: &Column) -> Vec<u64> {
    (0..values.len()).map(|heap| values.word(heap)).collect()
}

fn extended(code: &Code, length: usize) -> Heaps {
    let mut heaps = Heaps::new(code.clone());
    heaps.extend(length as u64, &Budget::unlimited()).unwrap();
    heaps
}

fn first_values(heaps: &Heaps, length: usize) -> Vec<Nimber> {
    (0..length)
        .map(|heap| heaps.get(&heap.into()).unwrap())
        .collect()
}

fn options(code: &Code, heap: usize) -> Vec<Vec<Int>> {
    let mut all = Vec::new();
    code.options(&heap.into(), &Budget::unlimited(), &mut |heaps| {
        all.push(heaps.to_vec());
        Ok(())
    })
    .unwrap();
    all
}

fn sum(heaps: &[Int], value: impl Fn(&Int) -> Nimber) -> Nimber {
    heaps
        .iter()
        .fold(Nimber::default(), |sum, heap| sum ^ value(heap))
}

fn by_definition(code: &Code, length: usize) -> Vec<Nimber> {
    let mut values: Vec<Nimber> = Vec::new();
    for heap in 0..length {
        let value = |heaps: &Vec<Int>| sum(heaps, |heap| values[heap.to_usize().unwrap()].clone());
        values.push(Nimber::mex(options(code, heap).iter().map(value)));
    }
    values
}

/// A plain loop, for octal codes at lengths that the sparse method reaches.
fn by_plain_loop(code: &Code, length: usize) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for heap in 0..length {
        let mut seen = [false; 4096];
        for amount in 0..=heap.min(code.head_length()) {
            let digit = code.digit(amount);
            let rest = heap - amount;
            let unequal = code.full_digit(amount).shape == Shape::Different;
            seen[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                seen[values[rest] as usize] = true;
            }
            for small in 1..=if digit & 4 == 0 {
                0
            } else {
                rest.saturating_sub(unequal.into()) / 2
            } {
                seen[(values[small] ^ values[rest - small]) as usize] = true;
            }
            if digit & 8 != 0 {
                for small in 1..=rest / 3 {
                    for middle in small..=(rest - small) / 2 {
                        seen[(values[small] ^ values[middle] ^ values[rest - small - middle])
                            as usize] = true;
                    }
                }
            }
        }
        values.push(seen.iter().position(|&seen| !seen).unwrap() as u64);
    }
    values
}

/// Every ascending list of numbers from `least` whose sum is at most `total`.
fn sums_up_to(total: usize, least: usize) -> Vec<Vec<usize>> {
    let starting = |first| {
        sums_up_to(total - first, first)
            .into_iter()
            .map(move |rest| [vec![first], rest].concat())
    };
    (least..=total)
        .flat_map(starting)
        .chain([Vec::new()])
        .collect()
}

proptest! {
    #[test]
    fn tables_and_moves_follow_the_definition(
        text in r"[04]\.[0-7]{1,5}|[048C]\.[0-9A-F]{1,3}|0\.[0-3]{0,5}\[[0-3]{1,3}\]|[048]\.[0-9a-f]{0,2}\[[0-9a-f]{1,3}\]",
        resumed_at in 0..40_usize,
    ) {
        let code = code(&text);
        let budget = Budget::unlimited();
        let length = 40;
        prop_assert_eq!(&Code::parse(&code.to_string()).unwrap(), &code);
        let mut heaps = resumed(code.clone(), extended(&code, resumed_at).values().clone());
        heaps.extend(length as u64, &budget).unwrap();
        prop_assert_eq!(first_values(&heaps, length), by_definition(&code, length));
        let options = options(&code, resumed_at);
        for target in (0..12).map(Nimber::from) {
            let reaching: Vec<_> = options.iter().filter(|option| sum(option, |heap| heaps.get(heap).unwrap()) == target).collect();
            let found = heaps.reach(&resumed_at.into(), &target, &budget).unwrap();
            prop_assert!(found.map_or(reaching.is_empty(), |option| reaching.contains(&&option)));
        }
    }

    #[test]
    fn modifiers_follow_the_definition(
        text in r"(0|4[!=]|\{[2-4]\+?\}[!?=]?)\.(([0-9A-F*]|\{[0-3],[2-5]\+?\})[!?=]?){1,2}(\[[0-9A-F*][!?=]?\])?",
        heap in 0..15_usize,
    ) {
        let code = code(&text);
        prop_assert_eq!(&Code::parse(&code.to_string()).unwrap(), &code);
        let heaps = extended(&code, 18);
        prop_assert_eq!(first_values(&heaps, 18), by_definition(&code, 18));
        let is_move = |parts: &Vec<usize>| {
            code.full_digit(heap - parts.iter().sum::<usize>()).allows(parts.len(), parts.chunk_by(usize::eq).count())
        };
        let mut allowed: Vec<Vec<Int>> =
            sums_up_to(heap, 1).into_iter().filter(is_move).map(|parts| parts.into_iter().map(Int::from).collect()).collect();
        let mut listed = options(&code, heap);
        allowed.sort();
        listed.sort();
        prop_assert_eq!(&listed, &allowed);
        for target in (0..heaps.get(&heap.into()).unwrap().to_u64().unwrap()).map(Nimber::from) {
            let left = heaps.reach(&heap.into(), &target, &Budget::unlimited()).unwrap().unwrap();
            prop_assert!(allowed.contains(&left) && sum(&left, |part| heaps.get(part).unwrap()) == target);
        }
    }

    #[test]
    fn sets_follow_the_definition(set in prop::collection::vec(1..200_usize, 0..120), inside: bool) {
        let amounts: Vec<Int> = set.iter().map(|&amount| amount.into()).collect();
        let code = if inside { Code::subtraction } else { Code::all_but }(&amounts, &Budget::unlimited()).unwrap().unwrap();
        let values = first_values(&extended(&code, 300), 300);
        for heap in 0..300 {
            let allowed = (1..=heap).filter(|amount| set.contains(amount) == inside);
            prop_assert_eq!(&values[heap], &Nimber::mex(allowed.map(|amount| values[heap - amount].clone())));
        }
    }
}

#[test]
fn every_period_proved_at_any_length_holds_and_is_least() {
    let mut proved = 0;
    let budget = Budget::unlimited();
    let unequal = (0..256).map(|bits| {
        code(
            &format!("{}!.{:o}!{:o}!", bits / 64 % 2 * 4, bits / 8 % 8, bits % 8).replacen(
                "!.",
                ["!.", "."][bits / 128],
                1,
            ),
        )
    });
    for code in codes("0.000..=0.777 4.00..=4.77")
        .unwrap()
        .into_iter()
        .map(|named| named.code)
        .chain(unequal)
    {
        let mut heaps = Heaps::new(code.clone());
        let values = by_plain_loop(&code, 450);
        (1..200).for_each(|length| heaps.extend(length, &budget).unwrap());
        let Some(found) = heaps.period() else {
            continue;
        };
        let repeats = |start: usize, period: usize| {
            values[start + period..] == values[start..values.len() - period]
        };
        assert!(repeats(found.preperiod, found.period), "{code}");
        assert!(
            (1..found.period).all(|period| !repeats(found.preperiod, period)),
            "{code}"
        );
        assert!(
            found.preperiod == 0 || !repeats(found.preperiod - 1, found.period),
            "{code}"
        );
        proved += 1;
    }
    assert!(proved > 200, "{proved}");
}

#[test]
fn periods_of_wide_cells_ignore_matches_between_cells() {
    let period = |cells: Vec<u16>| {
        resumed(code("0.03"), Column::U16(cells))
            .period()
            .map(|found| found.period)
    };
    assert_eq!(period(vec![9, 9, 256, 256, 0, 7, 1, 1]), None);
    assert_eq!(period(vec![9, 1, 1, 256, 256, 0, 7, 1, 1]), Some(6));
}

#[test]
fn every_vector_level_agrees_with_a_plain_loop_through_the_sparse_method() {
    for text in [
        "0.106", "0.354", "0.161", "0.127", "0.007", "0.56", "0.156", "grundy", "0.16!", "0.7!7",
        "0.56!",
    ] {
        let code = code(text);
        let length = 9000;
        let expected = by_plain_loop(&code, length);
        for level in Vectors::available() {
            let mut splitting = Splitting::new(&code, level, Tape::in_memory());
            let mut values = Column::default();
            for end in [5001, length] {
                while values.len() < end {
                    assert!(
                        splitting
                            .extend(&mut values, end, &Budget::unlimited())
                            .unwrap()
                    );
                }
            }
            assert!(words(&values) == expected, "{text} with {level:?}");
        }
    }
}

#[test]
fn the_knapsack_agrees_with_the_other_methods_beyond_its_first_horizon() {
    for text in ["0.7!7", "4!.0", "0.3F", "4.[3]"] {
        let mut values = Column::default();
        super::partitions::Partitions::default()
            .extend(&code(text), &mut values, 300, &Budget::unlimited())
            .unwrap();
        assert_eq!(
            values.iter().collect::<Vec<_>>(),
            first_values(&extended(&code(text), 300), 300),
            "{text}"
        );
    }
}

#[test]
fn every_vector_level_finds_the_moves_to_three_heaps() {
    for text in ["0.09", "0.E0", "0.B6", "0.3F", "8.5A", "0.208C"] {
        let code = code(text);
        let expected = by_plain_loop(&code, 1100);
        for level in Vectors::available() {
            let mut values = Column::default();
            General::new(&code, level)
                .extend(&code, &mut values, expected.len(), &Budget::unlimited())
                .unwrap();
            assert!(words(&values) == expected, "{text} with {level:?}");
        }
    }
}

#[test]
fn published_periods_are_proved() {
    let published = [
        ("0.4", 54, 34),
        ("0.77", 71, 12),
        ("0.156", 3479, 349),
        ("0.165", 5181, 1550),
        ("0.127", 46_578, 4),
        ("0.16", 105_351, 149_459),
    ];
    for (text, preperiod, period) in published {
        let found = extended(&code(text), 1 << 20).period().unwrap();
        assert_eq!(
            (found.preperiod, found.period),
            (preperiod, period),
            "{text}"
        );
    }
}

#[test]
fn a_run_in_slices_gives_the_same_values() {
    for (text, length) in [
        ("0.161", 30_000),
        ("0.3F", 1500),
        ("0.30[3]", 70_000),
        ("4.[3]", 2000),
    ] {
        let mut heaps = Heaps::new(code(text));
        let budget = Budget::unlimited();
        let mut stops = 0;
        // The first slice has no time, so it ends at the first look at the clock.
        while let Err(error) = heaps.extend(length, &budget.allowing(500 * stops)) {
            assert_eq!(error.kind(), ErrorKind::Limit);
            stops += 1;
        }
        assert!(
            stops > 0
                && words(heaps.values()) == words(extended(&code(text), length as usize).values()),
            "{text}"
        );
    }
}

#[test]
fn huge_heaps_have_a_move_to_every_smaller_value() {
    for text in ["0.77", "0.137", "0.4", "0.30303", "4.7"] {
        let code = code(text);
        let heaps = extended(&code, 1000);
        for heap in (0..40).map(|step| Int::power_of_two(100) + step) {
            for target in (0..heaps.get(&heap).unwrap().to_u64().unwrap()).map(Nimber::from) {
                let left = heaps
                    .reach(&heap, &target, &Budget::unlimited())
                    .unwrap()
                    .unwrap();
                let taken = left.iter().fold(heap.clone(), |rest, part| rest - part);
                assert!(
                    code.digit(taken.to_usize().unwrap()) >> left.len() & 1 == 1
                        && left.iter().all(|part| *part > 0)
                );
                assert_eq!(sum(&left, |part| heaps.get(part).unwrap()), target);
            }
        }
    }
}

#[test]
fn the_splitting_method_stops_before_its_cells_could_wrap() {
    // Below 20,000 tokens this is Nim.
    let mut heaps = resumed(
        code(&format!("0.{}4", "3".repeat(20_000))),
        Column::U16((0..16_380).collect()),
    );
    heaps.extend(16_384, &Budget::unlimited()).unwrap();
    assert_eq!(heaps.values().word(16_383), 16_383);
    let mut values = Column::U16(vec![0, 1 << 14]);
    assert!(
        !Splitting::new(&code("0.7"), Vectors::Portable, Tape::in_memory())
            .extend(&mut values, 3, &Budget::unlimited())
            .unwrap()
    );
}

#[test]
fn a_far_amount_is_cheap() {
    let set = [1.into(), 100_000.into()];
    let code = Code::subtraction(&set, &Budget::unlimited())
        .unwrap()
        .unwrap();
    assert_eq!(code.to_string(), "subtract([1, 100000])");
    assert_eq!(extended(&code, 1 << 20).period().unwrap().period, 100_001);
    assert_eq!(
        Code::subtraction(&[0.into()], &Budget::unlimited()).unwrap(),
        None
    );
}

#[test]
fn the_last_rare_heap_can_depend_on_parity() {
    assert_eq!(extended(&code("0.106"), 50_000).last_rare(), Some(1103));
    assert_eq!(extended(&code("0.354"), 50_000).last_rare(), Some(3227));
}

#[test]
fn spellings_of_one_code_are_equal_and_faults_are_named() {
    for (text, plain) in [
        (".770", "0.77"),
        ("0.3[33]", "0.[3]"),
        ("c.1f[0]", "C.1F"),
        ("0.1[21]", "0.[12]"),
        ("0.3!7?{2, 3}", "0.37!C"),
        ("*=.{0+}{1,4,5+}", "{2+}=.*{1,4+}"),
        (".0", "0.0"),
    ] {
        assert_eq!(code(text).to_string(), plain);
    }
    for text in [
        "", "7", "0.", "1.7", "00.7", "0.7G", "0.[]", "0.[3", "0.[3]1", "0.7.7", " 0.7", "0.é",
        "0.!", "0.7!!", "0.{}", "0.{2", "0.{31}", "{1}.0",
    ] {
        assert_eq!(
            Code::parse(text).unwrap_err().kind(),
            ErrorKind::Input,
            "{text}"
        );
    }
    let listed = codes("0.06..<0.11, .6 # more\n0.0E..=0.1").unwrap();
    assert_eq!(
        crate::base::text::joined(listed.iter().map(|named| &named.name), " "),
        "0.06 0.07 0.1 0.6 0.0E 0.0F 0.1"
    );
    for text in [
        "0.1..0.2",
        "0.2..=0.1",
        "0.1..=4.2",
        "0.0..=0.777777777",
        "0.[1]..=0.2",
        "0.x",
    ] {
        assert!(
            codes(&format!("0.6\n{text}"))
                .unwrap_err()
                .message()
                .starts_with("line 2: "),
            "{text}"
        );
    }
}
