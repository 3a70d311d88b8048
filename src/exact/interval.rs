//! Games whose options are an interval of smaller heaps, tabulated in logarithmic time for each heap.

use std::sync::Arc;

use crate::base::{Budget, Int, OrLimit, Result};
use crate::engine::{Column, RangeMex};
use crate::lang::tree::{Comparison, Node, Op};
use crate::lang::{Component, Machine, Program, Rules, Value, Written};

/// The table of one line of a game with one move, `g(±k + c) for k in RANGE`, and conditions that only cut the range.
pub(crate) struct Interval {
    rules: Arc<Written>,
    template: Component,
    slot: usize,
    /// Heaps outside the domain, which must all come first, hold 0.
    pub values: Column,
    least_heap: usize,
    suffixes: RangeMex,
    /// Set once some heap's options turn out not to fit: the general solver takes the rest.
    stuck: bool,
}

impl Interval {
    /// The line through `component` along `slot`, if the rules have the form.
    pub(crate) fn recognise(program: &Program, component: &Component, slot: usize) -> Option<Self> {
        let Rules::Written(rules) = &program.game(component.game).rules else { return None };
        let [only] = &rules.moves[..] else { return None };
        let (clauses, body) = only.clauses();
        let mut loops = clauses.iter().filter(|clause| matches!(clause.op, Op::For(_)));
        let (variable, _) = loops.next().filter(|_| loops.next().is_none())?.simple_loop()?;
        let cuts = |clause: &Node| {
            !clause.mentions(variable) || matches!(clause.op, Op::Filter) && is_cut(&clause.args[0], variable)
        };
        let keeps_the_rest = (0..body.args.len()).all(|other| other == slot || body.args[other].is_slot(other));
        let fits = matches!(body.op, Op::Game(game) if game == component.game)
            && keeps_the_rest
            && body.args[slot].is_affine_in(variable);
        (fits && clauses.iter().all(cuts)).then(|| Self {
            rules: rules.clone(),
            template: component.clone(),
            slot,
            values: Column::default(),
            least_heap: 0,
            suffixes: RangeMex::new(),
            stuck: false,
        })
    }

    /// Tabulates the heaps below `end`, as far as the method applies.
    pub(crate) fn extend(&mut self, program: &Program, end: u64, budget: &Budget) -> Result<()> {
        let mut machine = Machine::new(program, budget);
        let mut component = self.template.clone();
        while !self.stuck && (self.values.len() as u64) < end.min(u32::MAX.into()) {
            budget.spend(4)?;
            let heap = self.values.len();
            if heap.is_multiple_of(1 << 16) {
                budget.report("tabulating", heap as u64, Some(end));
            }
            component.args[self.slot] = heap.into();
            // A fault counts only where it can be reached, which the general solver decides.
            match self.next_value(&mut machine, &component, heap).or_fault()?.flatten() {
                Some(value) => self.values.push((value as u64).into(), budget)?,
                None => self.stuck = budget.check().map(|()| true)?,
            }
        }
        Ok(())
    }

    fn next_value(&mut self, machine: &mut Machine, component: &Component, heap: usize) -> Result<Option<usize>> {
        if !machine.admits(component)? {
            let leading = heap == self.least_heap;
            self.least_heap += usize::from(leading);
            return Ok(leading.then_some(0));
        }
        let Some([low, high]) = machine.framed(&component.args, self.rules.slots, |machine| self.heaps(machine))?
        else {
            return Ok(None);
        };
        let low = low.max(self.least_heap.into());
        if low > high {
            return Ok(Some(0));
        }
        let Some(end) = (high + 1).to_usize().filter(|&end| self.suffixes.len() <= end && end <= heap) else {
            return Ok(None);
        };
        while self.suffixes.len() < end {
            self.suffixes.push(self.values.word(self.suffixes.len()) as usize);
        }
        Ok(Some(self.suffixes.mex_from(low.saturate() as usize)))
    }

    /// The least and greatest heap that a move leaves, or `None` if the heaps are not an interval.
    fn heaps(&self, machine: &mut Machine) -> Result<Option<[Int; 2]>> {
        let (clauses, body) = self.rules.moves[0].clauses();
        let (mut variable, mut ends) = (usize::MAX, [Int::ZERO, Int::ZERO]);
        for clause in clauses {
            if let Some((slot, source)) = clause.simple_loop() {
                let Value::Range(range) = machine.eval(source)? else { return Ok(None) };
                (variable, ends) = (slot, [range.first.clone(), range.last()]);
                if range.step != 1 {
                    return Ok(None);
                }
            } else if clause.mentions(variable) {
                cut(machine, &clause.args[0], variable, &mut ends)?;
            } else if !machine.passes(clause)? {
                ends = [Int::ONE, Int::ZERO];
            }
            if ends[0] > ends[1] {
                return Ok(Some([Int::ONE, Int::ZERO]));
            }
        }
        let mut heap_at = |k: &Int| {
            machine.set(variable, k.clone().into());
            machine.int(&body.args[self.slot])
        };
        let (first, last) = (heap_at(&ends[0])?, heap_at(&ends[1])?);
        Ok(((&last - &first).abs() == &ends[1] - &ends[0]).then(|| [first.clone().min(last.clone()), first.max(last)]))
    }
}

/// Whether a condition is made of inequalities that are affine in the variable.
fn is_cut(condition: &Node, variable: usize) -> bool {
    let inequality = |comparison: &Comparison| !comparison.is_membership() && *comparison != Comparison::NotEqual;
    match &condition.op {
        Op::And => condition.args.iter().all(|part| is_cut(part, variable)),
        Op::Compare(chain) => {
            chain.iter().all(inequality) && condition.args.iter().all(|side| side.is_affine_in(variable))
        }
        _ => false,
    }
}

/// Narrows the range of the variable to where the condition holds.
fn cut(machine: &mut Machine, condition: &Node, variable: usize, ends: &mut [Int; 2]) -> Result<()> {
    let Op::Compare(chain) = &condition.op else {
        return condition.args.iter().try_for_each(|part| cut(machine, part, variable, ends));
    };
    for (comparison, sides) in chain.iter().zip(condition.args.windows(2)) {
        let mut difference_at = |k: i64| {
            machine.set(variable, k.into());
            Ok::<_, crate::Error>(machine.int(&sides[0])? - machine.int(&sides[1])?)
        };
        let offset = difference_at(0)?;
        let slope = difference_at(1)? - &offset;
        let strict = i64::from(!comparison.accepts(std::cmp::Ordering::Equal));
        // Each side that the comparison forbids gives one bound of the form `slope * k + offset <= 0`.
        for (forbidden, sign) in [(std::cmp::Ordering::Greater, 1), (std::cmp::Ordering::Less, -1)] {
            let (slope, offset) = (&slope * sign, &offset * sign + strict);
            match slope.cmp(&Int::ZERO) {
                _ if comparison.accepts(forbidden) => {}
                std::cmp::Ordering::Greater => ends[1] = ends[1].clone().min(-&offset / slope),
                std::cmp::Ordering::Less => ends[0] = ends[0].clone().max(-&(offset / slope)),
                std::cmp::Ordering::Equal if offset > 0 => ends[1] = &ends[0] - 1,
                std::cmp::Ordering::Equal => {}
            }
        }
    }
    Ok(())
}
