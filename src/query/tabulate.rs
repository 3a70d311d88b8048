//! Computing a family's table.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::checkpointing::Checkpointer;
use super::context::needed_bound;
use super::report::natural;
use super::solver::{Need, Solver};
use super::{Certainty, Context, Session, Summary, Table, Time};
use crate::Nimber;
use crate::base::{Budget, ErrorKind, Int, Result};
use crate::engine::Column;
use crate::lang::{Family, Machine, Members, Run, Term, Value};

/// A line that starts beyond this, and far beyond its own length, is solved member by member, by laws if need be.
const FAR_HEAP: i64 = 1 << 26;
/// A longer line is summarised from its period, if it has one.
const LONGEST_SUMMARISED: i64 = 1 << 27;

/// A request for the values of a family.
///
/// ```
/// use sprague::{Context, Tabulate};
///
/// let table = Context::new().table(&Tabulate::new("kayles(n) for n in 0..=5"))?;
/// assert_eq!(table.values().map(|value| value.to_string()).collect::<String>(), "012314");
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tabulate {
    /// A position with variables, a game's name, a code, or nothing if the rules define one game.
    pub family: String,
    /// The last value of the variables that have no clause.
    pub to: Option<BigUint>,
    /// Tabulate winners in place of values, as misère play always does.
    pub winner: bool,
    /// A file to resume from if it exists, and to save to now and then and when the work ends.
    pub checkpoint: Option<PathBuf>,
}

impl Tabulate {
    /// A request with every option off.
    pub fn new(family: impl Into<String>) -> Self {
        Self { family: family.into(), ..Self::default() }
    }
}

impl Context {
    /// Computes a table. It has no time limit unless the context sets one.
    pub fn table(&self, request: &Tabulate) -> Result<Table> {
        let session = self.open(Time::Unlimited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        tabulate(&session, &family, &mut session.solver(family.games(&session.program)), request)
    }

    /// The summary of a table. Where a period is proved, the table may be far too long to hold.
    pub fn summary(&self, request: &Tabulate) -> Result<(Summary, Certainty)> {
        self.summary_and_warnings(request).map(|(summary, certainty, _)| (summary, certainty))
    }

    pub(crate) fn summary_and_warnings(&self, request: &Tabulate) -> Result<(Summary, Certainty, Vec<String>)> {
        let session = self.open(Time::Unlimited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        let mut solver = session.solver(family.games(&session.program));
        if let Some(summary) = periodic_summary(&session, &family, &mut solver, request)? {
            return Ok((summary, Certainty::Proved, session.warnings()));
        }
        tabulate(&session, &family, &mut solver, request)
            .map(|table| (table.summary(), table.certainty, table.warnings))
    }
}

fn periodic_summary(
    session: &Session,
    family: &Family,
    solver: &mut Solver,
    request: &Tabulate,
) -> Result<Option<Summary>> {
    let budget = &session.budget;
    let line = session.only_line(family, &needed_bound(family, request.to.as_ref())?)?;
    let Some(run) = line.filter(|run| run.count > LONGEST_SUMMARISED && request.checkpoint.is_none()) else {
        return Ok(None);
    };
    let run = session.inside_domain(&run)?;
    let Some(heaps) = solver.heaps(&run.template, run.slot, budget)? else { return Ok(None) };
    heaps.extend(run.last().saturate().saturating_add(1), budget)?;
    let last = heaps.get(&run.last());
    let Some(law) = solver.proved_law(&run.template, run.slot, "n", budget)? else { return Ok(None) };
    let Some(counts) = law.histogram(&run.first, &run.count, budget)? else { return Ok(None) };
    let shown = |value: Nimber| if request.winner { u64::from(!value.is_zero()).into() } else { value };
    let counts: Vec<_> =
        counts.into_iter().filter(|(_, count)| *count > 0).map(|(value, count)| (shown(value), count)).collect();
    let total = |weight: fn(&Nimber) -> Int| {
        natural(&counts.iter().fold(Int::ZERO, |sum, (value, count)| sum + weight(value) * count))
    };
    let max = counts.iter().map(|(value, _)| value.clone()).max();
    let (sum, lost) = (total(|value| value.0.clone()), total(|value| i64::from(value.is_zero()).into()));
    Ok(Some(Summary { count: natural(&run.count), last: last.map(shown), max, sum, lost }))
}

fn tabulate(session: &Session, family: &Family, solver: &mut Solver, request: &Tabulate) -> Result<Table> {
    let (bound, winners) = (needed_bound(family, request.to.as_ref())?, request.winner || solver.misere);
    let convention = if solver.misere {
        "misère winners"
    } else if winners {
        "winners"
    } else {
        "values"
    };
    let checkpointer = request
        .checkpoint
        .as_deref()
        .map(|path| Checkpointer::open(path, session, family, &bound, convention))
        .transpose()?;
    let table = Table {
        family: family.text().to_owned(),
        variables: family.variables.clone(),
        stretches: Vec::new(),
        values: Column::default(),
        winners,
        certainty: Certainty::Proved,
        period: None,
        warnings: Vec::new(),
    };
    let mut builder = Builder {
        solver,
        table,
        checkpointer,
        budget: &session.budget,
        need: if winners { Need::Winner } else { Need::Value },
    };
    let walked =
        family.members(&mut Machine::new(&session.program, &session.budget), &bound, &mut |members| match members {
            Members::One(point, position) => builder.member(point, position),
            Members::Line { values, variable, run } => builder.line(values, variable, run),
        });
    builder.save()?;
    walked?;
    let Builder { mut table, solver, .. } = builder;
    if let Some(run) = session.only_line(family, &bound)?.filter(|run| run.count > 100) {
        let period =
            solver.heaps(&run.template, run.slot, &session.budget.unhurried())?.and_then(|heaps| heaps.period());
        table.period = period.map(|period| (period.preperiod, period.period));
    }
    Ok(Table { warnings: session.warnings(), ..table })
}

struct Builder<'a, 'p> {
    solver: &'a mut Solver<'p>,
    table: Table,
    checkpointer: Option<Checkpointer<'a>>,
    budget: &'a Budget,
    need: Need,
}

impl Builder<'_, '_> {
    /// A conjecture is never saved, since a later run could not tell it from a proof.
    fn save(&mut self) -> Result<()> {
        match &mut self.checkpointer {
            Some(checkpointer) if self.table.certainty == Certainty::Proved => checkpointer.save(&self.table.values),
            _ => Ok(()),
        }
    }

    fn save_if_due(&mut self) -> Result<()> {
        if self.checkpointer.as_ref().is_some_and(|checkpointer| checkpointer.seconds_until_due() == 0.0) {
            self.save()
        } else {
            Ok(())
        }
    }

    /// Copies up to `most` rows that an earlier run saved, and gives them.
    fn resume(&mut self, most: u64) -> Result<Column> {
        let (mut rows, done) = (Column::default(), self.table.len());
        if let Some(Checkpointer { earlier, .. }) =
            self.checkpointer.as_ref().filter(|checkpointer| checkpointer.earlier.len() > done)
        {
            rows.extend(earlier, done..done + most.min((earlier.len() - done) as u64) as usize, self.budget)?;
            self.table.values.extend(&rows, 0..rows.len(), self.budget)?;
        }
        Ok(rows)
    }

    fn member(&mut self, point: &[Value], position: &[Term]) -> Result<()> {
        self.budget.report("tabulating", self.table.len() as u64, None);
        if self.resume(1)?.len() == 0 {
            let far = position
                .iter()
                .flat_map(|term| &term.piece.sample().args)
                .any(|arg| arg.int().is_ok_and(|int| *int > FAR_HEAP));
            self.solver.conjectures = far;
            let known = self.solver.position(position, self.need, self.budget)?;
            if known.basis.certainty() == Certainty::Conjectured {
                self.table.certainty = Certainty::Conjectured;
            }
            let value = known.value().filter(|_| !self.table.winners).cloned();
            self.table.values.push(value.unwrap_or_else(|| u64::from(known.first_wins()).into()), self.budget)?;
        }
        self.table.add_rows(point, point.len().saturating_sub(1), 1, self.budget)?;
        self.save_if_due()
    }

    fn line(&mut self, point: &[Value], variable: usize, run: &Run) -> Result<()> {
        let (program, mut point) = (self.solver.program, point.to_vec());
        let mut machine = Machine::new(program, self.budget);
        let far = run.first > FAR_HEAP && run.first > &run.count * 16;
        let whole = program.game(run.template.game).written().is_none_or(|rules| rules.domain.is_none());
        // Each stretch of members inside the domain is computed in one piece.
        let mut start = Int::ZERO;
        while start < run.count {
            self.budget.spend(1)?;
            if !machine.admits(&run.member(&start))? {
                start = start + 1;
                continue;
            }
            point[variable] = run.heap(&start).into();
            let mut end = if whole && !far { run.count.clone() } else { &start + 1 };
            while !far && end < run.count && &end - &start < 1 << 22 && machine.admits(&run.member(&end))? {
                end = end + 1;
            }
            if far {
                self.member(&point, &[run.member(&start).into()])?;
            } else {
                self.stretch(&run.part(&start, &end))?;
                self.table.add_rows(&point, variable, (&end - &start).saturate() as usize, self.budget)?;
            }
            start = end;
        }
        Ok(())
    }

    fn stretch(&mut self, run: &Run) -> Result<()> {
        let start = self.table.len();
        let earlier = self.resume(run.count.saturate())?;
        if earlier.len() > 0 && !self.table.winners {
            self.solver.remember_line(run, earlier, self.budget)?;
        }
        loop {
            let rest = run.part(&(self.table.len() - start).into(), &run.count);
            if rest.count.is_zero() {
                return Ok(());
            }
            let turn =
                self.budget.slice(self.checkpointer.as_ref().map_or(f64::INFINITY, Checkpointer::seconds_until_due));
            let computed = if self.table.winners {
                let mut values = Column::default();
                let computed = self.solver.line(&rest, self.need, &mut values, &turn);
                values
                    .iter()
                    .try_for_each(|value| self.table.values.push(u64::from(!value.is_zero()).into(), self.budget))
                    .and(computed)
            } else {
                self.solver.line(&rest, self.need, &mut self.table.values, &turn)
            };
            match computed {
                Err(error) if error.kind() == ErrorKind::Limit && turn.seconds_left() == 0.0 => self.budget.check()?,
                other => other?,
            }
            self.save_if_due()?;
        }
    }
}
