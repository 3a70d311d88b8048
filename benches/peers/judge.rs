//! The contest formats against `wc -l`, which only reads the same file. Each input is made with its right output.

use std::fmt::Write;

use sprague::Nimber;

use crate::report::{Ratio, Table};
use crate::timing::{peer, race, sprague};
use crate::{Filter, Result};

const BYTES: usize = 150_000_000;

/// A contest input without its first line, the count for that line, and the right output.
#[derive(Default)]
struct Sample {
    body: String,
    count: usize,
    expected: String,
}

type Maker = fn(&mut fastrand::Rng) -> Result<Sample>;

const CASES: [(&str, &str, Maker); 4] = [
    ("cf15c", "150 MB of quarries to 10^16", quarries),
    ("zjoi2009", "150 MB of 100 x 100 boards", |random| {
        boards(random, 100)
    }),
    (
        "zjoi2009",
        "150 MB of boards with sides from 1 to 100",
        |random| boards(random, 1),
    ),
    ("nim-product", "a million random pairs", products),
];

pub fn run(filter: &Filter) -> Result<()> {
    let mut table = Table::new("Contest formats", ["sprague", "`wc -l`"], Ratio::Cost);
    for (format, description, make) in CASES {
        let case = format!("`{format}`, {description}");
        if !filter.accepts("judge", &case.replace('`', "")) {
            continue;
        }
        let Sample {
            body,
            count,
            expected,
        } = make(&mut fastrand::Rng::with_seed(1))?;
        let file = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        std::fs::write(&file, format!("{count}\n{body}"))?;
        file.as_file().sync_all()?;
        let path = file
            .path()
            .to_str()
            .ok_or("the build folder's path is not UTF-8")?;
        let (ours, peer) = race(sprague(&["judge", format, path]), peer("wc", &["-l", path]))?;
        if ours.output != expected {
            return Err(format!("{case}: the output is wrong").into());
        }
        table.row(&case, &ours, peer.as_ref());
    }
    table.finish();
    Ok(())
}

/// A lost position, so that one misread digit changes the verdict.
fn quarries(random: &mut fastrand::Rng) -> Result<Sample> {
    let xor_up_to = |n: u64| [n, 1, n + 1, 0][(n % 4) as usize];
    let (mut sample, mut total) = (
        Sample {
            expected: "bolik\n".into(),
            count: 1,
            ..Sample::default()
        },
        0,
    );
    while sample.body.len() < BYTES {
        let [first, count] = [(); 2].map(|()| random.u64(1..=10_u64.pow(16)));
        total ^= xor_up_to(first - 1) ^ xor_up_to(first + count - 1);
        writeln!(sample.body, "{first} {count}")?;
        sample.count += 1;
    }
    writeln!(sample.body, "{total} 1")?;
    Ok(sample)
}

/// Random boards, of which half are made lost.
fn boards(random: &mut fastrand::Rng, least_side: usize) -> Result<Sample> {
    let mut sample = Sample::default();
    while sample.body.len() < BYTES {
        let [rows, columns] = [(); 2].map(|()| random.usize(least_side..=100));
        let mut tails: Vec<bool> = (0..rows * columns).map(|_| random.bool()).collect();
        let (mut bits, mut last_coins) = ([false; 199], [0; 199]);
        for (coin, &is_tails) in tails.iter().enumerate() {
            let (row, column) = (coin / columns, coin % columns);
            let bit = if row * column == 0 {
                (row + column + 1).trailing_zeros() as usize
            } else {
                row + column
            };
            bits[bit] ^= is_tails;
            last_coins[bit] = coin;
        }
        if random.bool() {
            bits.iter_mut()
                .zip(last_coins)
                .for_each(|(bit, coin)| tails[coin] ^= std::mem::take(bit));
        }
        writeln!(sample.body, "{rows} {columns}")?;
        for row in tails.chunks(columns) {
            sample.body.extend(
                row.iter()
                    .map(|&is_tails| if is_tails { 'T' } else { 'H' })
                    .chain(['\n']),
            );
        }
        sample.expected += if bits.contains(&true) {
            "-_-\n"
        } else {
            "=_=\n"
        };
        sample.count += 1;
    }
    Ok(sample)
}

fn products(random: &mut fastrand::Rng) -> Result<Sample> {
    let mut sample = Sample {
        count: 1_000_000,
        ..Sample::default()
    };
    for _ in 0..sample.count {
        let [left, right] = [(); 2].map(|()| Nimber::from(random.u64(..)));
        writeln!(sample.body, "{left} {right}")?;
        writeln!(sample.expected, "{}", left.nim_mul(&right))?;
    }
    Ok(sample)
}
