//! The `nim-product` format: the nim product of each pair of numbers.

use std::fmt::Display;

use super::kernel::Kernel;
use super::output::Output;
use super::pairs::{self, Pairs};
use super::scanner::Scanner;
use crate::base::{Int, Result};
use crate::nimber::{Field, nim_mul};

pub(super) fn answer<K: Kernel>(scanner: &mut Scanner<K>, output: &mut Output) -> Result<()> {
    pairs::read(
        scanner,
        &mut Products {
            output,
            batch: Vec::new(),
        },
    )
}

struct Products<'a, 'b> {
    output: &'a mut Output<'b>,
    batch: Vec<u64>,
}

impl Products<'_, '_> {
    fn explain<T: Display>(&mut self, [left, right]: &[T; 2], product: &T) -> Result<()> {
        self.output
            .note(format_args!("nim_mul({left}, {right}) = {product}"))
    }
}

impl Pairs for Products<'_, '_> {
    const NOUN: &'static str = "pair";
    const PLURAL: &'static str = "pairs";
    const PARTS: [&'static str; 2] = ["the first factor", "the second factor"];

    #[inline(always)]
    fn words(&mut self, pairs: &[[u64; 2]]) -> Result<()> {
        // Products overlap in the processor when no printing, with its unpredictable lengths, comes between them.
        let field = Field::get();
        self.batch.clear();
        self.batch.extend(
            pairs
                .iter()
                .map(|&[left, right]| field.multiply(left, right)),
        );
        if self.output.explains() {
            pairs
                .iter()
                .zip(self.batch.clone())
                .try_for_each(|(pair, product)| self.explain(pair, &product))?;
        }
        self.batch
            .iter()
            .try_for_each(|&product| self.output.line([product]))
    }

    fn any(&mut self, pair: [Int; 2]) -> Result<()> {
        let product = nim_mul(&pair[0], &pair[1], &crate::base::Budget::endless())?;
        self.explain(&pair, &product)?;
        self.output.write(format!("{product}\n").as_bytes())
    }
}
