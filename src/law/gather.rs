//! Computes as much of a family's table as some effort allows.

use super::{Oracle, Subject};
use crate::base::{Budget, Error, ErrorKind, Halt, Int, OrLimit, Result, Walked, effort, text};
use crate::engine::Column;
use crate::ir::{
    Args, Component, Machine, Members, Point, Position, Run, Slice, Sort, Term, Value,
};
use crate::synth::Data;

/// A law of up to this many integers is sought in a full table. With more, a table would reach only tiny numbers.
pub(crate) const MOST_TABULATED: usize = 3;
/// A family whose first member has a larger variable is tabulated from 0 instead.
const LARGEST_START: i64 = 16;
/// In a table of several variables, one position may take this share of the whole effort.
const POSITION_SHARE: u64 = 25;
/// A table of several variables holds one position for every so many values that it is asked for.
pub(super) const VALUES_PER_POSITION: usize = 16;
/// The bytes that the search for a law needs for each value of its table.
const BYTES_PER_VALUE: u64 = 256;

/// A subject, with what its form says about how to reach its members.
pub(super) struct Scope<'a> {
    pub subject: &'a Subject<'a>,
    /// The slice that holds the members, if each is one call of a game.
    pub slice: Option<Slice>,
    /// Whether the law is tested as one of a few integers, and not as one of a list.
    pub is_tabular: bool,
    /// Whether the game's smaller positions count as members, since the family's own lie too far out to compute.
    from_zero: bool,
    /// Whether a variable may have any value that the game admits, whatever its sort.
    takes_any: bool,
    /// Whether the family holds every component of the slice whose variables are of its sorts.
    is_whole: bool,
    /// The last member of a family of one variable with a range.
    pub last: Option<Int>,
}

pub(super) fn values_of(point: &[Int]) -> Args {
    point.iter().cloned().map(Value::Int).collect()
}

pub(super) fn point_of(values: &[Value]) -> Result<Point> {
    values.iter().map(|value| value.int().cloned()).collect()
}

impl<'a> Scope<'a> {
    /// The scope of a table, whose variables must be integers.
    pub(super) fn new(subject: &'a Subject<'a>, budget: &Budget) -> Result<Self> {
        let family = subject.family;
        let mut scope = Self {
            is_tabular: true,
            ..Self::of_lists(subject, budget)?
        };
        if scope.slice.is_none() {
            return Ok(scope);
        }
        let mut first = Args::new();
        let brief = budget.apart(effort::ROUTINE);
        let walk = family.members(
            &mut Machine::new(subject.program, &brief),
            &Int::from(64),
            &mut |members| {
                let (Members::One(values, _) | Members::Line { values, .. }) = members;
                first = values.into();
                if let (Members::Line { run, .. }, 1) = (members, values.len()) {
                    scope.from_zero = true;
                    scope.last = family.unbounded.is_none().then(|| run.last());
                }
                Err(Halt::Stopped)
            },
        );
        walk.finished().or_fault()?;
        for (name, value) in family.variables.iter().zip(&first) {
            let Value::Int(number) = value else {
                let shown = text::shortened(&value.to_string());
                return Err(Error::input(format!(
                    "a law needs integer variables, but `{name}` is {shown}"
                )));
            };
            scope.from_zero |= *number > LARGEST_START;
        }
        Ok(scope)
    }

    pub(super) fn of_lists(subject: &'a Subject<'a>, budget: &Budget) -> Result<Self> {
        let slice = subject.slice(budget)?;
        let is_whole = subject.family.is_whole();
        Ok(Self {
            subject,
            slice,
            is_tabular: false,
            from_zero: false,
            takes_any: false,
            is_whole,
            last: None,
        })
    }

    /// The scope in which a law is used. With `takes_any` it is of a whole game, whatever the arguments are.
    pub(super) fn of_law(
        subject: &'a Subject<'a>,
        takes_any: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let sorts = &subject.family.sorts;
        if !takes_any
            && sorts.len() <= MOST_TABULATED
            && sorts.iter().all(|sort| *sort == Sort::Integer)
        {
            return Self::new(subject, budget);
        }
        Ok(Self {
            takes_any,
            from_zero: takes_any,
            ..Self::of_lists(subject, budget)?
        })
    }

    pub(super) fn variables(&self) -> &'a [String] {
        &self.subject.family.variables
    }

    /// The member with these variables, if there is one.
    pub(super) fn member_at(
        &self,
        machine: &mut Machine,
        values: &[Value],
    ) -> Result<Option<Position>> {
        let (Some(component), true) = (self.component_at(values), self.from_zero) else {
            return self
                .subject
                .family
                .at_values(machine, values.iter().cloned());
        };
        let is_past_last = self
            .last
            .as_ref()
            .is_some_and(|last| values[0].as_int().is_some_and(|heap| heap > last));
        Ok((!is_past_last && machine.admits(&component)?).then(|| vec![component.into()]))
    }

    pub(super) fn member(&self, machine: &mut Machine, point: &[Int]) -> Result<Option<Position>> {
        self.member_at(machine, &values_of(point))
    }

    /// Whether a position of the family's slice, inside its domain, is a member.
    pub(super) fn covers(&self, machine: &mut Machine, values: &Args) -> Result<bool> {
        Ok(self.from_zero
            || self.is_whole
            || self
                .subject
                .family
                .at_values(machine, values.clone())?
                .is_some())
    }

    pub(super) fn component_at(&self, values: &[Value]) -> Option<Component> {
        Some(self.slice.as_ref()?.at(values.iter().cloned()))
    }

    pub(super) fn component(&self, point: &[Int]) -> Option<Component> {
        Some(self.slice.as_ref()?.member(point))
    }

    /// The variables at which the family's call is `component`, if each is of its sort.
    pub(super) fn values(&self, component: &Component) -> Option<Args> {
        let values = self.slice.as_ref()?.values(component)?;
        let fits = self.takes_any
            || self
                .subject
                .family
                .sorts
                .iter()
                .zip(&values)
                .all(|(sort, value)| sort.holds(value));
        fits.then_some(values)
    }

    pub(super) fn point(&self, component: &Component) -> Option<Point> {
        self.slice.as_ref()?.point(component)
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
        let bound = self
            .subject
            .bound
            .as_ref()
            .filter(|_| self.subject.family.unbounded.is_some());
        let top = bound
            .or(self.last.as_ref())
            .map_or(i64::MAX, |top| top.saturate().min(1 << 62) as i64);
        let most = most.min((budget.memory() / BYTES_PER_VALUE) as usize);
        let gathered = match &self.slice {
            Some(slice) if self.from_zero && data.arity == 1 => {
                let count = top.min(most as i64) + 1;
                let run = slice.line(slice.slots[0], count.into());
                self.line(&run, &mut data, oracle, &budget.allowing(steps), budget)
                    .map(|()| count > top)
            }
            _ => self.shells(top, most, steps, &mut data, oracle, &budget.allowing(steps)),
        };
        match gathered {
            Ok(whole) => Ok((data, whole)),
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => {
                Ok((data, false))
            }
            // A position with a fault may be out of reach of the one that was asked about.
            Err(error)
                if error.kind() == ErrorKind::Input
                    && self.subject.asked.is_some()
                    && data.is_ample() =>
            {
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
        let (mut machine, mut component) = (
            Machine::new(self.subject.program, budget),
            run.template.clone(),
        );
        for index in 0..column.len() {
            budget.spend(1)?;
            let Ok(value) = i64::try_from(column.word(index)) else {
                break;
            };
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
        let most = if data.arity == 1 {
            most
        } else {
            most / VALUES_PER_POSITION
        };
        for norm in 0..=top {
            // A variable whose values have long since ended is not followed further.
            let open = |reached: &i64| {
                if data.len() == 0 {
                    norm
                } else {
                    norm.min(2 * reached + 24)
                }
            };
            let caps: Vec<i64> = extent.iter().map(open).collect();
            if data.len() > most
                || caps.iter().all(|&cap| cap < norm) && (data.arity > 1 || norm > 1 << 16)
            {
                return Ok(data.len() <= most && data.frontier.is_empty());
            }
            let caps = if data.arity == 1 { vec![norm] } else { caps };
            shell(norm, &caps, &mut Vec::new(), &mut |point| {
                budget.spend(4)?;
                if data
                    .frontier
                    .iter()
                    .any(|low| low.iter().zip(point).all(|(low, variable)| low <= variable))
                {
                    return Ok(());
                }
                let exact: Point = point.iter().map(|&coordinate| coordinate.into()).collect();
                let Some(position) = self.member(&mut machine, &exact)? else {
                    return Ok(());
                };
                let patience = if point.len() == 1 {
                    steps
                } else {
                    steps / POSITION_SHARE
                };
                match patiently(&position, patience, oracle, budget)? {
                    Some(value) => {
                        data.push(point, value);
                        extent
                            .iter_mut()
                            .zip(point)
                            .for_each(|(reached, &variable)| *reached = variable.max(*reached));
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
            _ => format!(
                "at {} with {names} <= {}",
                text::counted(data.len(), "position"),
                data.reach()
            ),
        }
    }
}

/// The value, if it fits a word and takes at most `steps`.
fn patiently(
    position: &[Term],
    steps: u64,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<i64>> {
    let value = oracle.exact(position, &budget.allowing(steps)).or_limit()?;
    budget.spend(0)?;
    Ok(value
        .and_then(|value| value.0.to_i64())
        .filter(|&value| value < 1 << 60))
}

/// Visits in order the points within `caps` that start with `prefix` and whose largest variable is `norm`.
fn shell(
    norm: i64,
    caps: &[i64],
    prefix: &mut Vec<i64>,
    visit: &mut dyn FnMut(&[i64]) -> Result<()>,
) -> Result<()> {
    let Some((&cap, later)) = caps.split_first() else {
        return visit(prefix);
    };
    let free = prefix.contains(&norm) || later.contains(&norm);
    for coordinate in if free { 0 } else { norm }..=cap {
        prefix.push(coordinate);
        shell(norm, later, prefix, visit)?;
        prefix.pop();
    }
    Ok(())
}
