//! The `cf15c` format: one sum of quarries.

use super::kernel::Kernel;
use super::output::Output;
use super::pairs::{self, Pairs};
use super::scanner::Scanner;
use crate::base::{Int, Result};
use crate::games::quarry;
use crate::nimber::Nimber;

pub(super) fn answer<K: Kernel>(scanner: &mut Scanner<K>, output: &mut Output) -> Result<()> {
    let mut sum = Sum {
        holders: output.explains().then(Holders::default),
        ..Sum::default()
    };
    pairs::read(scanner, &mut sum)?;
    let total = sum.large ^ sum.word.into();
    output.write(if total.is_zero() {
        b"bolik\n"
    } else {
        b"tolik\n"
    })?;
    sum.holders
        .map_or(Ok(()), |holders| holders.explain(&total, output))
}

/// The nim-sum of the quarries so far. The fast path adds to `word`, and the exact path to `large`.
#[derive(Default)]
struct Sum {
    word: u64,
    large: Nimber,
    holders: Option<Holders>,
}

impl Pairs for Sum {
    const NOUN: &'static str = "quarry";
    const PLURAL: &'static str = "quarries";
    const PARTS: [&'static str; 2] = ["the first heap", "the number of heaps"];

    #[inline(always)]
    fn words(&mut self, pairs: &[[u64; 2]]) -> Result<()> {
        let bits = pairs
            .as_flattened()
            .iter()
            .fold(0, |bits, number| bits | number);
        if bits >> 63 == 1 || self.holders.is_some() {
            return pairs
                .iter()
                .try_for_each(|pair| self.any(pair.map(Int::from)));
        }
        self.word = pairs.iter().fold(self.word, |xor, &[first, count]| {
            xor ^ quarry::word_value(first, count)
        });
        Ok(())
    }

    fn any(&mut self, pair: [Int; 2]) -> Result<()> {
        let value = quarry::value(&pair[0], &pair[1]);
        self.large ^= &value;
        if let Some(holders) = &mut self.holders {
            holders.add(pair, &value);
        }
        Ok(())
    }
}

/// For each bit, the first quarry whose value has it. One of them has a winning move, whatever the total turns out to be.
#[derive(Default)]
struct Holders {
    seen: u64,
    bits: Int,
    quarries: Vec<(u64, [Int; 2])>,
}

impl Holders {
    fn add(&mut self, pair: [Int; 2], value: &Nimber) {
        self.seen += 1;
        let bits = &self.bits | &value.0;
        if bits != self.bits {
            self.bits = bits;
            self.quarries.push((self.seen, pair));
        }
    }

    fn explain(&self, total: &Nimber, output: &mut Output) -> Result<()> {
        let Some(top) = total.top_bit() else {
            return output.note(format_args!("Second player wins (value 0)."));
        };
        let holder = self.quarries.iter().find_map(|(index, [first, count])| {
            quarry::heap_with_bit(first, count, top).map(|heap| (index, first, count, heap))
        });
        let (index, first, count, heap) =
            holder.expect("every bit of the total comes from some heap");
        let left = &heap ^ &total.0;
        output.note(format_args!("First player wins (value {total})."))?;
        output.note(format_args!(
            "Move: nim({heap}) -> nim({left}), a heap of quarry({first}, {count}), number {index}"
        ))
    }
}
