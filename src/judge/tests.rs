//! Whole inputs, through every kernel and through the slow path alone.

use std::io;

use proptest::prelude::*;

use super::Format::{Cf15c, NimProduct, Zjoi2009};
use super::*;
use crate::base::{Budget, ErrorKind, Int};
use crate::games::{block, quarry};
use crate::ir::Coins;
use crate::nimber::{Nimber, nim_mul};

/// Gives at most so many bytes a read. With one, the fast paths never have enough to work on.
struct Trickle<'a>(&'a [u8], u64);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1).read(buffer)
    }
}

/// The output or the error's message, which must not depend on the kernel or on how the input arrives.
fn judged(format: Format, input: impl AsRef<[u8]>) -> Result<String, String> {
    let attempt = |level, step| {
        let mut bytes = Vec::new();
        let mut input = text::decoded(Trickle(input.as_ref(), step));
        let result = Output::scope(&mut bytes, None, |output| {
            answer(level, format, &mut input, output)
        });
        result
            .map(|()| String::from_utf8(bytes).unwrap())
            .map_err(|error| error.message().to_owned())
    };
    let slow = attempt(Vectors::Portable, 1);
    for level in Vectors::available() {
        [131, u64::MAX]
            .into_iter()
            .for_each(|step| assert_eq!(attempt(level, step), slow, "{level:?}, {step}"));
    }
    slow
}

/// The output and the explanation.
fn explained(format: Format, input: &str) -> [String; 2] {
    let mut output = Vec::new();
    let mut notes = Vec::new();
    run(format, input.as_bytes(), &mut output, Some(&mut notes)).unwrap();
    [output, notes].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn generated(format: Format, seed: u64, lost_share: f64) -> String {
    let mut bytes = Vec::new();
    generate(format, seed, lost_share, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn pairs_of(input: &str) -> Vec<[Int; 2]> {
    let numbers: Vec<Int> = input
        .split_whitespace()
        .skip(1)
        .map(|word| Int::parse(word, 10).unwrap())
        .collect();
    numbers.as_chunks().0.to_vec()
}

fn boards_of(input: &str) -> Vec<Coins> {
    let mut lines = input.lines().skip(1);
    let mut boards = Vec::new();
    while let Some(header) = lines.next() {
        let rows = header.split(' ').next().unwrap().parse().unwrap();
        let drawing = text::joined(lines.by_ref().take(rows), "/");
        boards.push(Coins::parse(&drawing, ['T', 'H'], "coin", &Budget::unlimited()).unwrap());
    }
    boards
}

const SAMPLES: [(Format, &str, &str); 4] = [
    (Cf15c, "2\n2 1\n3 2\n", "tolik\n"),
    (
        Cf15c,
        "3\n18446744073709551615 2\n18446744073709551615 1\n18446744073709551616 1\n",
        "bolik\n",
    ),
    (
        Zjoi2009,
        "3\n2 3\nHHH\nHHH\n2 3\nHHH\nTTH\n2 1\nT\nH\n",
        "=_=\n-_-\n-_-\n",
    ),
    (
        NimProduct,
        "3\n4 4\n0 7\n18446744073709551616 2\n",
        "6\n0\n36893488147419103232\n",
    ),
];

#[test]
fn input_as_people_save_it_gives_the_clean_result() {
    for (format, input, output) in SAMPLES {
        let line_ends = ["\n", "\r\n", "\r", " \n\n", " "].map(|end| input.replace('\n', end));
        let spaces = ["\t", "\u{a0}", "\u{3000}", "   "].map(|space| input.replace(' ', space));
        let others = [
            format!("\u{feff}{input}"),
            input.trim_end().into(),
            input.to_lowercase(),
            input.replace('H', "H ").replace('T', "T\t"),
            input.replace(' ', &format!(" {}", "0".repeat(40))),
        ];
        for variant in line_ends.iter().chain(&spaces).chain(&others) {
            assert_eq!(
                judged(format, variant).as_deref(),
                Ok(output),
                "{variant:?}"
            );
        }
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = format!("\u{feff}{input}")
                .encode_utf16()
                .flat_map(encode)
                .collect();
            assert_eq!(judged(format, bytes).as_deref(), Ok(output));
        }
    }
}

#[test]
fn faults_name_the_line_and_the_cause() {
    let cases: [(Format, &[u8], &str); _] = [
        (
            Cf15c,
            b"",
            "line 1: the input ends before the count of quarries",
        ),
        (
            Cf15c,
            b"2\n2 1\n",
            "line 2: the input ends after 1 quarry, but the count on line 1 says 2 quarries",
        ),
        (
            Cf15c,
            b"1\r\n2",
            "line 2: the input ends before the number of heaps of quarry 1",
        ),
        (
            Cf15c,
            b"1\n2 1\n3 2\n",
            "line 3: the input goes on with `3`, but the count on line 1 says 1 quarry",
        ),
        (
            Cf15c,
            b"1\r-2 1\r",
            "line 2: unexpected `-` where the first heap of quarry 1 should be",
        ),
        (
            Cf15c,
            b"2\n2 1\n3x 2\n",
            "line 3: unexpected `x` in the first heap of quarry 2",
        ),
        (Cf15c, b"1\n2\xa01\n", "line 2: this is not UTF-8 text"),
        (
            Cf15c,
            b"1\0\n\0",
            "line 1: unexpected U+0000 in the count of quarries",
        ),
        (
            NimProduct,
            b"1\n2 1.5\n",
            "line 2: unexpected `.` in the second factor of pair 1",
        ),
        (
            Zjoi2009,
            b"1\n2 2\nHH\nHX\n",
            "line 4: unexpected `X` in row 2, column 2 of board 1",
        ),
        (
            Zjoi2009,
            b"1\n2 3\nHH\nHHTT\n",
            "line 3: row 1 of board 1 has 2 coins, but its header says 3 columns",
        ),
        (
            Zjoi2009,
            b"1\n2 1\nHT\n",
            "line 3: row 1 of board 1 has more than 1 coin, but its header says 1 column",
        ),
        (
            Zjoi2009,
            b"1\n2 1\nH\n",
            "line 3: the input ends after 1 row of board 1, but its header says 2",
        ),
        (
            Zjoi2009,
            b"1\n99999999999999999999 1\n",
            "line 2: board 1 has more rows than any input can hold",
        ),
        (
            Zjoi2009,
            b"1\n9 999999999\nH",
            "line 3: row 1 of board 1 has 1 coin, but its header says 999999999 columns",
        ),
    ];
    for (format, input, message) in cases {
        assert_eq!(judged(format, input), Err(message.into()));
    }
}

#[test]
fn lines_are_counted_across_many_buffers() {
    for end in ["\n", "\r\n", "\r"] {
        let input = format!("50000{end}{}?", format!("12 345{end}").repeat(40_000));
        assert!(
            judged(Cf15c, input)
                .unwrap_err()
                .starts_with("line 40002: unexpected `?`")
        );
    }
}

#[test]
fn an_endless_number_reaches_a_limit() {
    let error = run(Cf15c, io::repeat(b'7'), io::sink(), None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let closed = || io::pipe().unwrap().1;
    let (format, input, expected) = SAMPLES[2];
    assert!(run(format, input.as_bytes(), closed(), None).is_ok());
    assert!(generate(format, 1, 0.5, closed()).is_ok());
    assert!(run(format, input.as_bytes(), &mut [0; 2][..], None).is_err());
    let mut output = Vec::new();
    run(format, input.as_bytes(), &mut output, Some(&mut closed())).unwrap();
    assert_eq!(output, expected.as_bytes());
}

#[test]
fn explanations_give_the_value_and_the_move() {
    let notes = SAMPLES.map(|(format, input, expected)| {
        let [output, notes] = explained(format, input);
        assert_eq!(output, expected);
        notes
    });
    assert_eq!(
        notes[0],
        "First player wins (value 5).\nMove: nim(4) -> nim(1), a heap of quarry(3, 2), number 2\n"
    );
    assert_eq!(notes[1], "Second player wins (value 0).\n");
    assert!(notes[2].contains("Board 2: first player wins (value 6).\nMove: turn (2,1) (2,2)\n"));
    assert!(notes[3].starts_with("nim_mul(4, 4) = 6\n"));
}

#[test]
fn explained_moves_leave_lost_boards() {
    let input = generated(Zjoi2009, 3, 0.0);
    let [_, notes] = explained(Zjoi2009, &input);
    let moves: Vec<&str> = notes
        .lines()
        .filter_map(|line| line.strip_prefix("Move: turn "))
        .collect();
    assert_eq!(moves.len(), 50);
    for (mut coins, cells) in boards_of(&input).into_iter().zip(moves) {
        let numbers: Vec<usize> = cells
            .split(['(', ',', ')'])
            .filter_map(|word| word.parse().ok())
            .collect();
        assert!(coins.is_live(*numbers.last_chunk().unwrap()));
        numbers
            .as_chunks()
            .0
            .iter()
            .for_each(|&cell| coins.turn(cell));
        assert!(
            block::board_value(&coins, &Budget::unlimited())
                .unwrap()
                .is_zero()
        );
    }
}

#[test]
fn boards_past_the_limits_have_the_sum_of_their_coins() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rows, columns) in [
        (1, 300_000),
        (300_000, 1),
        (3, 140_000),
        (700, 2),
        (449, 449),
        (128, 64),
    ] {
        let mut coins = Coins::blank(rows, columns);
        let mut bits = num_bigint::BigUint::ZERO;
        for _ in 0..3000 {
            let cell = [random.usize(1..=rows), random.usize(1..=columns)];
            coins.turn(cell);
            let bit = block::coin_bit(cell) as u64;
            bits.set_bit(bit, !bits.bit(bit));
        }
        for end in ["\n", " \r\n", "\u{a0}\n"] {
            let input = format!(
                "1\n{rows} {columns}\n{}",
                text::joined(coins.draw(['T', 'H']), end)
            );
            let [_, notes] = explained(Zjoi2009, &input);
            assert!(
                notes.contains(&format!("(value {bits})")),
                "{rows} x {columns}, {end:?}"
            );
        }
    }
}

#[test]
fn generated_quarries_keep_the_limits_and_the_verdict() {
    for (seed, is_lost) in (0..16).flat_map(|seed| [(seed, false), (seed, true)]) {
        let input = generated(Cf15c, seed, f64::from(is_lost));
        let mut output = Vec::new();
        let pairs = pairs_of(&input);
        assert!((1..=100_000).contains(&pairs.len()));
        assert!(
            pairs
                .as_flattened()
                .iter()
                .all(|number| *number >= 1 && *number <= 10_i64.pow(16))
        );
        let total = pairs.iter().fold(Nimber::ZERO, |total, [first, count]| {
            total ^ quarry::value(first, count)
        });
        assert_eq!(total.is_zero(), is_lost);
        run(Cf15c, input.as_bytes(), &mut output, None).unwrap();
        assert_eq!(output, if is_lost { b"bolik\n" } else { b"tolik\n" });
    }
}

#[test]
fn generated_boards_keep_the_limits_and_the_share() {
    for (seed, share, lost) in [(0, 0.0, 0), (1, 0.3, 15), (2, 0.58, 29), (3, 1.0, 50)] {
        let input = generated(Zjoi2009, seed, share);
        let verdict = |coins: Coins| {
            assert!(coins.rows.max(coins.columns) <= 100);
            if block::board_value(&coins, &Budget::unlimited())
                .unwrap()
                .is_zero()
            {
                "=_=\n"
            } else {
                "-_-\n"
            }
        };
        let expected: String = boards_of(&input).into_iter().map(verdict).collect();
        assert_eq!(expected.matches("=_=").count(), lost);
        assert_eq!(judged(Zjoi2009, input), Ok(expected));
    }
    assert!(generate(Zjoi2009, 0, f64::NAN, io::sink()).is_err());
}

#[test]
fn a_misspelt_format_gets_the_near_name() {
    assert!(
        "zjoi209"
            .parse::<Format>()
            .unwrap_err()
            .to_string()
            .contains("did you mean `zjoi2009`?")
    );
}

proptest! {
    #[test]
    fn products_of_numbers_of_every_length_are_read_exactly(seed: u64, count in 0..300_usize, bits in 1..70_u32) {
        let mut random = fastrand::Rng::with_seed(seed);
        let numbers = (0..2 * count).map(|_| random.u128(..) >> (128 - random.u32(bits / 2 + 1..=bits)));
        let input = format!("{count}\n{}", text::joined(numbers, " "));
        let expected = pairs_of(&input).into_iter().map(|[left, right]| format!("{}\n", nim_mul(&left, &right, &crate::base::Budget::endless()).unwrap()));
        prop_assert_eq!(judged(NimProduct, &input), Ok(expected.collect()));
    }

    #[test]
    fn damaged_input_is_read_alike_by_every_path(seed: u64, columns in 1..200_usize) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut row = || (0..columns).map(|_| if random.bool() { 'H' } else { 'T' }).collect::<String>();
        let boards = format!("2\n2 {columns}\n{0}\n{1}\n3 {columns}\r\n{1}\r\n{0}\r\n{0}\r\n", row(), row());
        let pairs = format!("20\n{}", text::joined((0..40).map(|_| random.u64(..)), "\n"));
        for (format, input) in [(Zjoi2009, &boards), (Cf15c, &pairs), (NimProduct, &pairs)] {
            let mut bytes = input.clone().into_bytes();
            let at = random.usize(..input.len());
            let patch = random.choice(["", " ", "\n", "\r", "T", "9", "\u{a0}", "\0", "x"]).unwrap();
            bytes.splice(at..at + random.usize(0..=1), patch.bytes());
            if let Err(message) = judged(format, bytes) {
                prop_assert!(message.starts_with("line "), "{}", message);
            }
        }
    }
}
