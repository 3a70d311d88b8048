//! Shortens a move's long loops to the passes that their cuts allow.

use std::sync::Arc;

use crate::base::{Int, OrLimit, Result};
use crate::ir::value::Range;
use crate::ir::{Cut, Machine, Move, Node, Op, Slope, Value};

impl Machine<'_> {
    /// What a loop runs over, without the part of a long range that its cuts rule out.
    #[inline]
    pub(crate) fn loop_items(&mut self, clause: &Node) -> Result<Value> {
        let items = self.eval(&clause.args[0])?;
        let (Value::Range(range), [_, cuts @ ..]) = (&items, &clause.args[..]) else {
            return Ok(items);
        };
        let Some((variable, _)) = clause
            .simple_loop()
            .filter(|_| range.length > Move::LONGEST_UNCUT)
        else {
            return Ok(items);
        };
        let mut ends = range.ends();
        for cut in cuts {
            // A cut is met earlier than the guard that it comes from, so its fault may be none of the rules'.
            self.cut(cut, variable, &mut ends).or_fault()?;
        }
        let [least, most] = ends;
        let length = (&most - &least + 1).max(Int::ZERO);
        Ok(Value::Range(Arc::new(Range {
            first: if range.step > 0 { least } else { most },
            length,
            step: range.step,
        })))
    }

    /// Narrows the least and the greatest value of a loop's variable to where the cut holds.
    pub(crate) fn cut(
        &mut self,
        cut: &Node,
        variable: usize,
        [least, most]: &mut [Int; 2],
    ) -> Result<()> {
        let Op::Cut(Cut { slope, is_loose }) = cut.op else {
            unreachable!("a loop's later arguments are cuts")
        };
        // An observer sees the guard fail only if one pass beyond the cut is made.
        let slack = i64::from(is_loose || self.observer.is_some());
        let mut gap_at = |at: &Int| {
            self.budget.spend(1)?;
            self.set(variable, at.clone().into());
            self.int(&cut.args[0])
        };
        if slope == Slope::Falling {
            if !least.is_negative() {
                // Doubling keeps the probes near the answer, where a power of the variable is still small.
                let mut reach = Int::ONE;
                while reach <= *most && !gap_at(&reach)?.is_negative() {
                    reach = reach * 2;
                }
                let past = Int::bisect(&Int::ZERO, &reach.min(&*most + 1), |at| {
                    Ok(gap_at(at)?.is_negative())
                })?;
                *most = most.clone().min(past - 1 + slack);
            }
            return Ok(());
        }
        let offset = gap_at(&Int::ZERO)?;
        let slope = if let Slope::Constant(slope) = slope {
            slope.into()
        } else {
            gap_at(&Int::ONE)? - &offset
        };
        match slope.cmp(&Int::ZERO) {
            std::cmp::Ordering::Less => *most = most.clone().min(offset / -&slope + slack),
            std::cmp::Ordering::Greater => *least = least.clone().max(-&(offset / slope) - slack),
            std::cmp::Ordering::Equal if offset.is_negative() => {
                *most = most.clone().min(&*least - 1 + slack)
            }
            std::cmp::Ordering::Equal => {}
        }
        Ok(())
    }
}
