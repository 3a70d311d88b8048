//! Games in which a move takes from `l` to `r` tokens and changes nothing else. Their law is `n % (l + r) / l`.

use super::remainder::{remainder, term_at};
use super::theorem::Theorem;
use crate::base::Result;
use crate::ir::{Binary, Function};
use crate::prove::Argument;
use crate::prove::reading::{Reader, Steps, Table, Term};

const PROOF: [&str; 4] = [
    "The rules take from l to r tokens, where 1 <= l <= r, and the law is n % (l + r) / l. Automata check that.",
    "First half. Two heaps with one value lie in one block of at most l remainders. They are less than l apart, or \
     more than r. So no option has the position's value.",
    "Second half. Each earlier block of the same period holds a heap that is from l to r tokens smaller. So every \
     smaller value is that of an option.",
    "The winning move. From a won position, take min(r, n % (l + r)) tokens.",
];

pub(super) struct Window;

impl Theorem for Window {
    fn prove_from_table(
        &self,
        reader: &Reader,
        law: &Function,
        table: &Table,
    ) -> Result<Option<Argument>> {
        let space = &reader.space;
        let Some((Binary::Divide, dividend, least)) = law.body.sides() else {
            return Ok(None);
        };
        let Some((slot, period)) = remainder(dividend) else {
            return Ok(None);
        };
        if least.mentions(slot) || least.recurs() {
            return Ok(None);
        }
        let Steps {
            options,
            set: steps,
            are_all: true,
        } = reader.single_steps(table)?
        else {
            return Ok(None);
        };
        let args = table.terms();
        let least = term_at(reader, law, least, &args)?;
        let most = space.plus(&term_at(reader, law, period, &args)?, -1, &least)?;
        let is_sound = space.and(
            &space.positive(&least)?,
            &space.ordered(&least, Binary::AtMost, &most)?,
        )?;
        let taken = space.plus(&args[slot], -1, &Term::of(options[slot]))?;
        let mut window = space.between(&least, &taken, &most)?;
        for other in (0..args.len()).filter(|&other| other != slot) {
            window = space.and(&window, &space.graph(&args[other], options[other])?)?;
        }
        let holds = space.implies(&table.domain, &is_sound)?
            && space.same(&steps, &space.and(&table.domain, &window)?)?;
        Ok(holds.then(|| {
            Argument::by_theorem("the formula for taking a range of tokens", false, PROOF)
        }))
    }
}
