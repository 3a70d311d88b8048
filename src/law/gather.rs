//! Computes as much of a family's table as some effort allows.

use super::data::Data;
use super::{Oracle, Subject};
use crate::base::{Budget, Error, ErrorKind, Halt, Int, MILLION, OrLimit, Result, Walked, text};
use crate::engine::Column;
use crate::ir::{Component, Machine, Members, Point, Position, Run, Term};

/// The effort for finding a family's first member.
const FIRST_MEMBER_STEPS: u64 = 5 * MILLION;
/// In a table of several variables, one position may take this share of the whole effort.
const POSITION_SHARE: u64 = 25;
/// The bytes that the search for a law needs for each value of its table.
const BYTES_PER_VALUE: u64 = 256;

/// A subject, with what its form says about how to reach its members.
pub(super) struct Scope<'a> {
    pub subject: &'a Subject<'a>,
    /// If each member is one call of a game: such a call, and the place of each variable in it.
    pub call: Option<(Component, Vec<usize>)>,
    /// Whether the game's smaller positions count as members, since the family's own lie too far out to compute.
    from_zero: bool,
    /// The last member of a family of one variable with a range.
    pub last: Option<Int>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, budget: &Budget) -> Result<Self> {
        let family = subject.family;
        let brief = budget.apart(FIRST_MEMBER_STEPS);
        let call = family.as_call(&mut Machine::new(subject.program, budget))?;
        let mut from_zero = false;
        let mut last = None;
        let mut mismatch = None;
        if call.is_some() {
            let first = family.members(&mut Machine::new(subject.program, &brief), &Int::from(64), &mut |members| {
                let (Members::One(values, _) | Members::Line { values, .. }) = members;
                if let Some((name, value)) = family.variables.iter().zip(values).find(|own| own.1.int().is_err()) {
                    mismatch = Some(format!(
                        "a law needs integer variables, but `{name}` is {}",
                        text::shortened(&value.to_string())
                    ));
                }
                from_zero = values.iter().any(|value| value.int().is_ok_and(|int| *int > 16));
                if let (Members::Line { run, .. }, 1) = (members, values.len()) {
                    (from_zero, last) = (true, family.unbounded.is_none().then(|| run.last()));
                }
                Err(Halt::Stopped)
            });
            first.finished().or_fault()?;
        }
        mismatch.map_or(Ok(Self { subject, call, from_zero, last }), |message| Err(Error::input(message)))
    }

    pub(super) fn variables(&self) -> &'a [String] {
        &self.subject.family.variables
    }

    /// The member with these variables, if there is one.
    pub(super) fn member(&self, machine: &mut Machine, point: &[Int]) -> Result<Option<Position>> {
        match self.component(point).filter(|_| self.from_zero) {
            Some(_) if self.last.as_ref().is_some_and(|last| point[0] > *last) => Ok(None),
            Some(component) => Ok(machine.admits(&component)?.then(|| vec![component.into()])),
            None => self.subject.family.at(machine, point),
        }
    }

    /// Whether a position of the family's game, inside its domain, is a member.
    pub(super) fn covers(&self, machine: &mut Machine, point: &[Int]) -> Result<bool> {
        Ok(self.from_zero || self.subject.family.at(machine, point)?.is_some())
    }

    pub(super) fn component(&self, point: &[Int]) -> Option<Component> {
        let (template, places) = self.call.as_ref()?;
        let mut component = template.clone();
        places.iter().zip(point).for_each(|(&place, value)| component.args[place] = value.clone().into());
        Some(component)
    }

    /// The variables at which the family's call is `component`.
    pub(super) fn point(&self, component: &Component) -> Option<Point> {
        let (template, places) = self.call.as_ref()?;
        let fixed = |place: usize| places.contains(&place) || template.args[place] == component.args[place];
        let alike = template.game == component.game && template.args.len() == component.args.len();
        if !(alike && (0..template.args.len()).all(fixed)) {
            return None;
        }
        places.iter().map(|&place| component.args[place].int().ok().cloned()).collect()
    }

    /// Up to about `most` values, in about `steps`. The flag says that more effort would give no more.
    pub(super) fn gather(
        &self,
        steps: u64,
        most: usize,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<(Data, bool)> {
        let mut data = Data::new(self.variables().len(), self.subject.misere);
        let bound = self.subject.bound.as_ref().filter(|_| self.subject.family.unbounded.is_some());
        let top = bound.or(self.last.as_ref()).map_or(i64::MAX, |top| top.saturate().min(1 << 62) as i64);
        let most = most.min((budget.memory() / BYTES_PER_VALUE) as usize);
        let gathered = match &self.call {
            Some((template, places)) if self.from_zero && data.arity == 1 => {
                let count = top.min(most as i64) + 1;
                let (template, slot) = (template.with(places[0], 0), places[0]);
                let run = Run { template, slot, first: Int::ZERO, step: Int::ONE, count: count.into() };
                self.line(&run, &mut data, oracle, &budget.allowing(steps), budget).map(|()| count > top)
            }
            _ => self.shells(top, most, steps, &mut data, oracle, &budget.allowing(steps)),
        };
        match gathered {
            Ok(whole) => Ok((data, whole)),
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => Ok((data, false)),
            // A position with a fault may be out of reach of the one that was asked about.
            Err(error) if error.kind() == ErrorKind::Input && self.subject.asked.is_some() && data.is_ample() => {
                Ok((data, true))
            }
            Err(error) => Err(error),
        }
    }

    fn line(
        &self,
        run: &Run,
        data: &mut Data,
        oracle: &mut dyn Oracle,
        allowance: &Budget,
        budget: &Budget,
    ) -> Result<()> {
        let mut column = Column::default();
        let computed = oracle.line(run, &mut column, allowance);
        let (mut machine, mut component) = (Machine::new(self.subject.program, budget), run.template.clone());
        for index in 0..column.len() {
            budget.spend(1)?;
            let Ok(value) = i64::try_from(column.word(index)) else { break };
            component.args[run.slot] = index.into();
            if machine.admits(&component)? {
                data.push(&[index as i64], value);
            }
        }
        computed
    }

    /// Goes outward by the largest variable, leaving out whatever lies beyond a position that took too much effort.
    fn shells(
        &self,
        top: i64,
        most: usize,
        steps: u64,
        data: &mut Data,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<bool> {
        let mut machine = Machine::new(self.subject.program, budget);
        let mut extent = vec![0; data.arity];
        let most = if data.arity == 1 { most } else { most / 16 };
        for norm in 0..=top {
            // A variable whose values have long since ended is not followed further.
            let open = |reached: &i64| if data.len() == 0 { norm } else { norm.min(2 * reached + 24) };
            let caps: Vec<i64> = extent.iter().map(open).collect();
            if data.len() > most || caps.iter().all(|&cap| cap < norm) && (data.arity > 1 || norm > 1 << 16) {
                return Ok(data.len() <= most && data.frontier.is_empty());
            }
            let caps = if data.arity == 1 { vec![norm] } else { caps };
            shell(norm, &caps, &mut Vec::new(), &mut |point| {
                budget.spend(4)?;
                if data.frontier.iter().any(|low| low.iter().zip(point).all(|(low, own)| low <= own)) {
                    return Ok(());
                }
                let exact: Point = point.iter().map(|&coordinate| coordinate.into()).collect();
                let Some(position) = self.member(&mut machine, &exact)? else { return Ok(()) };
                let patience = if point.len() == 1 { steps } else { steps / POSITION_SHARE };
                match patiently(&position, patience, oracle, budget)? {
                    Some(value) => {
                        data.push(point, value);
                        extent.iter_mut().zip(point).for_each(|(reached, &own)| *reached = own.max(*reached));
                    }
                    None => data.frontier.push(point.to_vec()),
                }
                Ok(())
            })?;
        }
        Ok(data.frontier.is_empty())
    }

    /// The range of a table, as in `for n <= 1000`.
    pub(super) fn extent(&self, data: &Data) -> String {
        let names = text::joined(self.variables(), ", ");
        match data.arity {
            1 => format!("for {names} <= {}", data.reach()),
            _ => format!("at {} with {names} <= {}", text::counted(data.len(), "position"), data.reach()),
        }
    }
}

/// The value, if it fits a word and takes at most `steps`.
fn patiently(position: &[Term], steps: u64, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Option<i64>> {
    let value = oracle.exact(position, &budget.allowing(steps)).or_limit()?;
    budget.spend(0)?;
    Ok(value.and_then(|value| value.0.to_i64()).filter(|&value| value < 1 << 60))
}

/// Visits in order the points within `caps` that start with `prefix` and whose largest variable is `norm`.
fn shell(norm: i64, caps: &[i64], prefix: &mut Vec<i64>, visit: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
    let Some((&cap, later)) = caps.split_first() else { return visit(prefix) };
    let free = prefix.contains(&norm) || later.contains(&norm);
    for coordinate in if free { 0 } else { norm }..=cap {
        prefix.push(coordinate);
        shell(norm, later, prefix, visit)?;
        prefix.pop();
    }
    Ok(())
}
