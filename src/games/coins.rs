//! Coin-turning games on one row that a theorem solves. A move turns a live coin and some coins before it, so a board
//! is the sum of its live coins, and a component is one coin, counted from 1.

use super::native::component;
use super::{Leaves, Native};
use crate::base::{Budget, Int, Result};
use crate::ir::{Component, Position, Run, Term, Value};
use crate::nimber::Nimber;

/// A move turns one coin or two. Coin i has the value i.
pub(super) struct TurningTurtles;

impl Native for TurningTurtles {
    fn method(&self) -> &'static str {
        "its equivalence to Nim"
    }

    fn plays_as_nim(&self) -> bool {
        true
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(args[0].int()?.clone())))
    }

    fn reach(&mut self, _: &[Value], target: &Nimber, _: &Budget) -> Result<Option<Leaves>> {
        Ok(Some(if target.is_zero() {
            Vec::new()
        } else {
            vec![component([target.0.clone()])]
        }))
    }

    fn xor_below(&self, end: &Int) -> Option<Nimber> {
        Some(Nimber(end.xor_below()))
    }
}

/// A move turns up to three coins. Coin i has the i-th odious number, one with an odd count of ones, as its value.
pub(super) struct MockTurtles;

impl Native for MockTurtles {
    fn method(&self) -> &'static str {
        "the formula for Mock Turtles"
    }

    fn plays_as_nim(&self) -> bool {
        true
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        let index = args[0].int()? - 1;
        Ok(Some(Nimber(
            &index * 2 + i64::from(index.popcount().is_multiple_of(2)),
        )))
    }

    fn reach(&mut self, _: &[Value], target: &Nimber, _: &Budget) -> Result<Option<Leaves>> {
        let values = match target.top_bit().map(Int::power_of_two) {
            None => Vec::new(),
            Some(top) if target.0.popcount().is_multiple_of(2) => vec![&target.0 ^ &top, top],
            Some(_) => vec![target.0.clone()],
        };
        Ok(Some(
            values
                .into_iter()
                .map(|value| component([value / 2 + 1]))
                .collect(),
        ))
    }

    /// Each value has an odd count of ones, which settles the last bit of their xor.
    fn xor_below(&self, end: &Int) -> Option<Nimber> {
        let coins = (end - 1).max(Int::ZERO);
        let indices = coins.xor_below();
        Some(Nimber(
            &indices * 2 + i64::from(coins.is_odd() != (indices.popcount() % 2 == 1)),
        ))
    }
}

/// A game whose moves must turn at least `spare + 1` coins.
///
/// Its first `spare` coins have the value 0, and can make up the number for any move. So after them it plays as
/// `at_most`, the game whose moves may also turn fewer coins.
pub(super) struct Padded<N> {
    pub at_most: N,
    pub spare: i64,
}

impl<N: Native> Native for Padded<N> {
    fn method(&self) -> &'static str {
        self.at_most.method()
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        let coin = args[0].int()? - self.spare;
        if coin > 0 {
            self.at_most.value(&[coin.into()], budget)
        } else {
            Ok(Some(Nimber::ZERO))
        }
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let from = args[0].int()? - self.spare;
        let Some(turned) = self.at_most.reach(&[from.into()], target, budget)? else {
            return Ok(None);
        };
        budget.reserve(self.spare as u64, size_of::<Term>())?;
        let padding = (1..=self.spare - turned.len() as i64).map(|coin| Ok(coin.into()));
        let coins = padding.chain(
            turned
                .iter()
                .map(|coin| coin[0].int().map(|coin| coin + self.spare)),
        );
        coins
            .map(|coin| coin.map(|coin| component([coin])))
            .collect::<Result<_>>()
            .map(Some)
    }
}

/// A move turns any coins, so every smaller value is the sum of one set of earlier coins.
pub(super) struct Motley;

impl Native for Motley {
    fn method(&self) -> &'static str {
        "the formula 2 ** (i - 1)"
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(
            Int::ONE.shift_left((args[0].int()? - 1).saturate())?,
        )))
    }

    fn reach(&mut self, _: &[Value], target: &Nimber, _: &Budget) -> Result<Option<Leaves>> {
        let bits = (0..target.0.bit_length()).filter(|&bit| target.0.bit(bit));
        Ok(Some(
            bits.map(|bit| component([Int::from(bit + 1)])).collect(),
        ))
    }
}

/// A move turns any run of consecutive coins. Coin i has the value `lowbit(i)`.
pub(super) struct Ruler;

/// The xor of `lowbit(1)` to `lowbit(coins)`, which is the Gray code.
fn gray(coins: &Int) -> Int {
    coins ^ coins.shift_right(1)
}

/// The number whose Gray code is `code`.
pub(super) fn from_gray(mut code: Int) -> Int {
    let mut shift = 1;
    while shift < code.bit_length() {
        code = &code ^ code.shift_right(shift);
        shift *= 2;
    }
    code
}

/// The first coin of the run that ends just before `coin` and has the value `target`, which is below `lowbit(coin)`.
pub(super) fn run_start(coin: &Int, target: &Int) -> Int {
    from_gray(gray(&(coin - 1)) ^ target) + 1
}

/// The components whose argument in `slot` runs from `first` up to, but not including, `end`.
pub(super) fn span(template: &Component, slot: usize, first: &Int, end: &Int) -> Option<Term> {
    Run {
        template: template.clone(),
        slot,
        first: first.clone(),
        step: Int::ONE,
        count: end - first,
    }
    .into_piece()
    .map(Term::from)
}

impl Native for Ruler {
    fn method(&self) -> &'static str {
        "the formula lowbit(i)"
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(args[0].int()?.lowbit())))
    }

    fn move_to(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &Budget,
    ) -> Result<Option<Position>> {
        let coin = from.args[0].int()?;
        Ok(Some(
            span(from, 0, &run_start(coin, &target.0), coin)
                .into_iter()
                .collect(),
        ))
    }

    fn xor_below(&self, end: &Int) -> Option<Nimber> {
        Some(Nimber(gray(&(end - 1).max(Int::ZERO))))
    }
}
