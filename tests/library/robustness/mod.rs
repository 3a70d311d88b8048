//! Damages good input at random and feeds it to each parser. `SPRAGUE_ROUNDS` sets how often.

mod targets;

use crate::common::rounds;

const RULES: &[&str] = &[
    "game g(n): move g(n - k) for k in 1..=n/2 law if n % 2 == 0 then n / 2 else law(n / 2)",
    "def s = [2, 3] misere game g(n) where n >= 1:\n move g(a) + 2 * g(n - a) for a in s if a not in 0..<1 let b = -a ** 2",
    "game g(n): move sum(h(p, \"ab\"[0]) for p in partitions(n / 3)) game h(p, s): move h(p[1..<len(p)], s) if p != []",
    "game g(i): move tails(ruler, \"TH\") + sum(nim(r xor c) for (r, c) in b) for b in blocks(2, i % 3 + 1)",
];
const POSITIONS: &[&str] = &[
    "quarry(2, 1e16) + 3 * nim(0xff) + sum(kayles(2 * h) for h in 1..=1e18)",
    "tails(block, \"HHT/THT\") + heads(corners(_, 2), \"TH\") + rugs(4, 6) + block(2, 3)",
    "moore([5, 6, 7], 2) + wythoff(3, 9) + fibonacci(9, 2) + euclid(5, 8) + staircase([1, 2, 3])",
    "cram(3, 4) + cram(\"..#/...\") + chomp([3, 1]) + hackenbush([(0, 1)]) + graph([(1, 0)], 1)",
    "octal(\"4.0[37]\", n) + subtract([1, k], 9) + all_but(1..=2, 7) for k in 1..=2",
    "[iroot(9, 2), digits(9, 3), mex([0]), replace([1], 0, 2), sorted(subsets([1, 2])), 1 << 3, gcd(4, 6), lasker(3)]",
];
const WORDS: &[&str] = &[
    "0", "1e18", "1e99", "-1", "(", ")", "[", "]", "[]", ",", " ", "\n", "\"", "é", "*", "..=",
    "end", "true", "n",
];

fn damage(samples: &[&[u8]], target: fn(&[u8])) {
    for seed in 0..rounds(300) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut bytes = random.choice(samples).unwrap().to_vec();
        for _ in 0..random.usize(1..=2) {
            let digits: Vec<usize> = (0..bytes.len())
                .filter(|&at| bytes[at].is_ascii_digit())
                .collect();
            let (start, other) = (
                random.usize(..=bytes.len()),
                *random.choice(samples).unwrap(),
            );
            let (from, length) = (random.usize(..other.len()), random.usize(..12));
            let (place, insert) = match (random.u8(..4), random.choice(digits)) {
                (0, _) => (start..bytes.len().min(start + length), Vec::new()),
                (1, _) => (
                    start..start,
                    other[from..other.len().min(from + length)].to_vec(),
                ),
                (_, Some(digit)) => (
                    digit..digit + 1,
                    random.choice(WORDS).unwrap().as_bytes().to_vec(),
                ),
                _ => (start..start, vec![random.u8(..)]),
            };
            bytes.splice(place, insert);
        }
        let survived = std::panic::catch_unwind(|| target(&bytes)).is_ok();
        assert!(survived, "on {:?}", String::from_utf8_lossy(&bytes));
    }
}

fn texts<'a>(samples: &[&'a str]) -> Vec<&'a [u8]> {
    samples.iter().map(|sample| sample.as_bytes()).collect()
}

#[test]
fn rules() {
    damage(&texts(RULES), targets::rules);
}

#[test]
fn positions() {
    damage(&texts(POSITIONS), targets::positions);
}

#[test]
fn codes() {
    damage(
        &texts(&["0.77, 4.07 .3F", "0.0[37] # tail", "0.00..=0.17\n0.6"]),
        targets::codes,
    );
}

#[test]
fn contests() {
    damage(
        &texts(&[
            "2\n2 1\n3 18446744073709551615\n",
            "2\n2 3\nHHH\nTTH\n2 1\nT\nH\n",
        ]),
        targets::contests,
    );
}

#[test]
fn edges() {
    damage(
        &texts(&[
            "0 1\n1,2\n2 0\n2 3\n",
            "3 2 1\n",
            "..#\n...\n",
            "HT\nTT\n",
            "\"0\";\"1,200\",#N/A # c\r\n\x1a",
        ]),
        targets::edges,
    );
}

#[test]
fn checkpoints() {
    damage(
        &[include_bytes!("../../fixtures/v1-octal.checkpoint")],
        targets::checkpoints,
    );
    damage(
        &[include_bytes!("../../fixtures/v3-late.checkpoint")],
        targets::checkpoints,
    );
}
