//! Visits a family's members from the smallest up.

use rustc_hash::FxHashSet;

use crate::base::{Budget, Int, Walk};
use crate::count::Visitor;
use crate::ir::{Family, Machine, Members, Position, Program, Value};

/// Members are sorted this many at a time, so that a vast family can start at once.
const BATCH: usize = 1 << 16;

/// The variables that have no clause run to a bound that doubles until it is `last`, or without that for ever.
pub(super) fn smallest_first(
    family: &Family,
    last: Option<&Int>,
    program: &Program,
    budget: &Budget,
    visit: &mut Visitor,
) -> Walk {
    let mut queue = Queue {
        seen: FxHashSet::default(),
        waiting: Vec::new(),
        visit,
    };
    let mut bound = Int::ZERO;
    let mut machine = Machine::new(program, budget);
    loop {
        budget.check()?;
        family.members(
            &mut Machine::new(program, budget),
            &bound,
            &mut |members| match members {
                Members::One(values, position) => queue.add(values.to_vec(), position.to_vec()),
                Members::Line {
                    values,
                    variable,
                    run,
                } => run.members().try_for_each(|member| {
                    budget.spend(1)?;
                    let mut values = values.to_vec();
                    values[variable] = member.args[run.slot].clone();
                    if machine.admits(&member)? {
                        queue.add(values, vec![member.into()])
                    } else {
                        Ok(())
                    }
                }),
            },
        )?;
        queue.flush()?;
        if family.unbounded.is_none() || last == Some(&bound) {
            return Ok(());
        }
        bound = last.into_iter().cloned().fold(bound * 2 + 1, Int::min);
    }
}

struct Queue<'q, 'v> {
    seen: FxHashSet<Vec<Value>>,
    waiting: Vec<(Vec<Value>, Position)>,
    visit: &'q mut Visitor<'v>,
}

impl Queue<'_, '_> {
    fn add(&mut self, values: Vec<Value>, position: Position) -> Walk {
        if self.seen.insert(values.clone()) {
            self.waiting.push((values, position));
        }
        if self.waiting.len() == BATCH {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Visits the waiting members by their largest variable, and then by the sum of all.
    fn flush(&mut self) -> Walk {
        self.waiting
            .sort_by_cached_key(|(values, _)| (values.iter().map(size).max(), total(values)));
        self.waiting
            .drain(..)
            .try_for_each(|(values, position)| (self.visit)(&values, &position))
    }
}

fn size(value: &Value) -> Int {
    match value {
        Value::Int(int) => int.abs(),
        Value::List(list) => total(&list.items) + Int::from(list.items.len()),
        _ => value.length().unwrap_or_default(),
    }
}

fn total(values: &[Value]) -> Int {
    values
        .iter()
        .fold(Int::ZERO, |sum, value| sum + size(value))
}
