//! Computes a family's table, a line at a time where its members form lines, or only a summary of it.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::checkpointing::{Checkpointer, Convention, code};
use super::context::needed_bound;
use super::report::natural;
use super::table::Entries;
use super::{Certainty, Context, Session, Summary, Table, Time, labelled, long_tables};
use crate::Nimber;
use crate::base::{Budget, Error, Int, MILLION, Result, Walked};
use crate::count::{Sieve, inside_domain};
use crate::engine::Column;
use crate::ir::{Component, Family, Machine, Members, Run, Term, Value};
use crate::law::Verdict;
use crate::solve::{Grounds, Need, Solver, is_beyond_tables};

/// A line that starts beyond this heap, and beyond this many times its own length, is solved member by member, by laws
/// if need be.
const FAR_HEAP: i64 = 1 << 26;
const FAR_LENGTHS: i64 = 16;
/// So is a line of up to this many members whose other arguments lie that far out.
const LONGEST_FAR_LINE: i64 = 1 << 16;
/// Where a game has a domain, at most this many members are tested against it before their values are computed.
const LONGEST_STRETCH: i64 = 1 << 22;
/// A longer line is summarised from its period, if it has one.
const LONGEST_SUMMARISED: i64 = 1 << 27;
/// A shorter line is not searched for a period to mark.
const SHORTEST_MARKED: i64 = 100;
/// With a checkpoint, the effort between looks at whether a save is due.
const STEPS_BETWEEN_LOOKS: u64 = 20 * MILLION;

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
    /// Keep only the positions that the player to move loses. The table then holds winners.
    pub lost: bool,
    /// A file to resume from if it exists, and to save to now and then and when the work ends.
    pub checkpoint: Option<PathBuf>,
    /// Give each member's genus too. It goes with no other option.
    pub genus: bool,
    /// Let play loop, and tabulate winners and draws. It does not go with a checkpoint.
    pub draws: bool,
}

impl Tabulate {
    /// A request with every option off.
    pub fn new(family: impl Into<String>) -> Self {
        Self {
            family: family.into(),
            ..Self::default()
        }
    }
}

impl Context {
    /// Computes a table. It has no time limit unless the context sets one.
    pub fn table(&self, request: &Tabulate) -> Result<Table> {
        let session = self.open(Time::Unlimited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        tabulate(
            &session,
            &family,
            &mut session.solver(family.games(&session.program)),
            request,
        )
    }

    /// The summary of a table. Where a period is proved, the table may be far too long to hold.
    pub fn summary(&self, request: &Tabulate) -> Result<(Summary, Certainty)> {
        self.summary_and_warnings(request)
            .map(|(summary, certainty, _)| (summary, certainty))
    }

    pub(crate) fn summary_and_warnings(
        &self,
        request: &Tabulate,
    ) -> Result<(Summary, Certainty, Vec<String>)> {
        let session = self.open(Time::Unlimited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        let mut solver = session.solver(family.games(&session.program));
        if let Some(summary) = summary_of_line(&session, &family, &mut solver, request)? {
            return Ok((summary, Certainty::Proved, session.warnings()));
        }
        let table = tabulate(&session, &family, &mut solver, request)?;
        Ok((table.summary(), table.certainty, table.warnings))
    }
}

/// The summary of a family that is one line, from a long table or from a proved period.
fn summary_of_line(
    session: &Session,
    family: &Family,
    solver: &mut Solver,
    request: &Tabulate,
) -> Result<Option<Summary>> {
    let budget = &session.budget;
    let bound = needed_bound(family, request.to.as_ref())?;
    let Some(line) = session.only_line(family, &bound)? else {
        return Ok(None);
    };
    if request.lost || request.genus || request.draws {
        return Ok(None);
    }
    let checkpoint = request.checkpoint.as_deref();
    if !solver.misere
        && !is_far(&line.member(&Int::ZERO))
        && let Some(summary) =
            long_tables::summary(session, family, &bound, &line, request.winner, checkpoint)?
    {
        return Ok(Some(summary));
    }
    if line.count <= LONGEST_SUMMARISED || checkpoint.is_some() {
        return Ok(None);
    }
    let run = inside_domain(&session.program, &line, budget)?;
    let Some(law) = solver
        .proved_law(&run, u64::MAX, budget)?
        .and_then(|law| law.proved())
    else {
        return Ok(None);
    };
    let last = Some(law.at(&[run.last()], budget)?.into_nimber());
    let counts = if law.is_for_winner() {
        let by_winner =
            |lost: Int| vec![(Nimber::from(1), &run.count - &lost), (Nimber::ZERO, lost)];
        law.count_lost(&run.first, &run.count, budget)?
            .map(by_winner)
    } else {
        law.histogram(&run.first, &run.count, budget)?
    };
    let Some(counts) = counts else {
        return Ok(None);
    };
    let shown = |value: Nimber| {
        if request.winner {
            u64::from(!value.is_zero()).into()
        } else {
            value
        }
    };
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|(_, count)| *count > 0)
        .map(|(value, count)| (shown(value), count))
        .collect();
    let total = |weight: fn(&Nimber) -> Int| {
        natural(
            &counts
                .iter()
                .fold(Int::ZERO, |sum, (value, count)| sum + weight(value) * count),
        )
    };
    let max = counts.iter().map(|(value, _)| value.clone()).max();
    let sum = total(|value| value.0.clone());
    let lost = total(|value| i64::from(value.is_zero()).into());
    Ok(Some(Summary {
        count: natural(&run.count),
        last: last.map(shown),
        max,
        sum,
        lost,
    }))
}

fn tabulate(
    session: &Session,
    family: &Family,
    solver: &mut Solver,
    request: &Tabulate,
) -> Result<Table> {
    let budget = &session.budget;
    let bound = needed_bound(family, request.to.as_ref())?;
    if request.genus && (request.winner || request.lost || request.draws) {
        return Err(Error::input(
            "a table of genera holds no winners and no draws",
        ));
    }
    if (request.genus || request.draws) && request.checkpoint.is_some() {
        return Err(Error::input(
            "a table of genera or of draws takes no checkpoint",
        ));
    }
    let convention = match (solver.misere, request.winner || request.lost) {
        (true, _) => Convention::MisereWinners,
        (false, true) => Convention::Winners,
        (false, false) => Convention::Values,
    };
    let open = |path| Checkpointer::open(path, session, family, &bound, convention);
    let checkpointer = request.checkpoint.as_deref().map(open).transpose()?;
    let mut table = Table {
        family: family.text().to_owned(),
        variables: family.variables.clone(),
        stretches: Vec::new(),
        values: Column::default(),
        entries: if convention == Convention::Values {
            Entries::Values
        } else {
            Entries::Winners
        },
        certainty: Certainty::Proved,
        period: None,
        warnings: Vec::new(),
    };
    if request.genus {
        return labelled::genera(session, family, &bound, table);
    }
    if request.draws {
        let table = labelled::outcomes(session, family, &bound, solver, table)?;
        return if request.lost {
            table.lost_rows(budget)
        } else {
            Ok(table)
        };
    }
    if table.entries == Entries::Winners
        && checkpointer.is_none()
        && !solver.misere
        && let Some(sieve) = Sieve::of_box(&session.program, family, &bound, budget)?
    {
        fill_by_sieve(&sieve, &mut table, request.lost, budget)?;
        return Ok(Table {
            warnings: session.warnings(),
            ..table
        });
    }
    let mut builder = Builder {
        solver,
        table,
        grounds: Grounds::default(),
        checkpointer,
        budget,
    };
    let walked = family.members(
        &mut Machine::new(&session.program, budget),
        &bound,
        &mut |members| match members {
            Members::One(point, position) => Ok(builder.member(point, position)?),
            Members::Line {
                values,
                variable,
                run,
            } => Ok(builder.line(values, variable, run)?),
        },
    );
    builder.save()?;
    walked.finished()?;
    let Builder {
        mut table,
        solver,
        grounds,
        checkpointer,
        ..
    } = builder;
    if table.holds_winners() && checkpointer.is_some() {
        table.values = Column::U8(
            table
                .values
                .iter()
                .map(|code| u8::from(!code.is_zero()))
                .collect(),
        );
    }
    if let Some(run) = session
        .only_line(family, &bound)?
        .filter(|run| run.count > SHORTEST_MARKED)
    {
        table.period = solver
            .period(&run, budget)?
            .map(|period| (period.preperiod, period.period));
    }
    if request.lost {
        table = table.lost_rows(budget)?;
    }
    let warnings = [session.warnings(), grounds.notes(&session.program)].concat();
    Ok(Table {
        warnings,
        certainty: Certainty::of(&grounds),
        ..table
    })
}

/// Fills an empty table of winners: with the lost rows alone, or with all.
fn fill_by_sieve(sieve: &Sieve, table: &mut Table, only_lost: bool, budget: &Budget) -> Result<()> {
    let values = |point: &[i64]| point.iter().copied().map(Value::from).collect::<Vec<_>>();
    if only_lost {
        return sieve.lost(budget, &mut |point| table.add_lost(&values(point), budget));
    }
    let lengths: Vec<u64> = sieve
        .sides
        .iter()
        .map(|[low, high]| (high - low + 1) as u64)
        .collect();
    let lows: Vec<i64> = sieve.sides.iter().map(|&[low, _]| low).collect();
    let volume = lengths.iter().copied().fold(1, u64::saturating_mul);
    budget.reserve(volume, 1)?;
    let mut wins = vec![1; volume as usize];
    sieve.lost(budget, &mut |point| {
        let row = (0..point.len()).fold(0, |row, axis| {
            row * lengths[axis] + (point[axis] - lows[axis]) as u64
        });
        wins[row as usize] = 0;
        Ok(())
    })?;
    table.values = Column::U8(wins);
    let last = lows.len() - 1;
    let mut first = lows.clone();
    loop {
        budget.spend(4)?;
        table.add_rows(&values(&first), last, lengths[last] as usize, budget)?;
        let Some(axis) = (0..last).rfind(|&axis| first[axis] < sieve.sides[axis][1]) else {
            return Ok(());
        };
        first[axis] += 1;
        first[axis + 1..].copy_from_slice(&lows[axis + 1..]);
    }
}

struct Builder<'a, 'p> {
    solver: &'a mut Solver<'p>,
    /// While it has a checkpoint, a table of winners holds that file's codes.
    table: Table,
    grounds: Grounds,
    checkpointer: Option<Checkpointer<'a>>,
    budget: &'a Budget,
}

impl Builder<'_, '_> {
    fn need(&self) -> Need {
        if self.table.holds_winners() {
            Need::Winner
        } else {
            Need::Value
        }
    }

    /// A conjecture is never saved, since a later run could not tell it from a proof.
    fn save(&mut self) -> Result<()> {
        match &mut self.checkpointer {
            Some(checkpointer) if self.grounds.is_proved() => {
                checkpointer.save(&self.table.values, self.solver, self.budget)
            }
            _ => Ok(()),
        }
    }

    fn save_if_due(&mut self) -> Result<()> {
        if self
            .checkpointer
            .as_ref()
            .is_some_and(|checkpointer| checkpointer.schedule.is_due(self.budget))
        {
            self.save()
        } else {
            Ok(())
        }
    }

    fn push(&mut self, verdict: Verdict, budget: &Budget) -> Result<()> {
        let row = match (self.table.holds_winners(), &self.checkpointer) {
            (true, Some(_)) => code(&verdict),
            (true, None) => u64::from(verdict.first_wins()).into(),
            (false, _) => verdict.into_nimber(),
        };
        self.table.values.push(row, budget)
    }

    fn member(&mut self, point: &[Value], position: &[Term]) -> Result<()> {
        let budget = self.budget;
        budget.report("tabulating", self.table.len() as u64, None);
        let is_resumed = match &mut self.checkpointer {
            Some(checkpointer) => checkpointer.resume_member(
                position,
                &mut self.table.values,
                self.solver.playing(position),
                budget,
            )?,
            None => false,
        };
        if !is_resumed {
            self.solver.conjectures = position.iter().any(|term| is_far(term.piece.sample()));
            let need = self.need();
            let answer = self
                .solver
                .playing(position)
                .position(position, need, budget)?;
            // The rows before the first conjecture can still be saved.
            if answer.clone().proved().is_none() {
                self.save()?;
            }
            let verdict = answer.on(&mut self.grounds);
            self.push(verdict, budget)?;
        }
        self.table.add_row(point, budget)?;
        self.save_if_due()
    }

    fn line(&mut self, point: &[Value], variable: usize, run: &Run) -> Result<()> {
        let program = self.solver.program;
        let mut point = point.to_vec();
        let mut machine = Machine::new(program, self.budget);
        let first = run.member(&Int::ZERO);
        let is_far_line = is_far(&first)
            && (run.first > &run.count * FAR_LENGTHS
                || is_far(&first.with(run.slot, 0)) && run.count <= LONGEST_FAR_LINE);
        let has_no_domain = program
            .game(run.template.game)
            .written()
            .is_none_or(|rules| rules.domain.is_none());
        // Each stretch of members inside the domain is computed in one piece.
        let mut start = Int::ZERO;
        while start < run.count {
            self.budget.spend(1)?;
            if !machine.admits(&run.member(&start))? {
                start = start + 1;
                continue;
            }
            point[variable] = run.heap(&start).into();
            let mut end = &start + 1;
            if is_far_line {
                self.member(&point, &[run.member(&start).into()])?;
            } else {
                if has_no_domain {
                    end = run.count.clone();
                }
                while end < run.count
                    && &end - &start < LONGEST_STRETCH
                    && machine.admits(&run.member(&end))?
                {
                    self.budget.spend(1)?;
                    end = end + 1;
                }
                self.stretch(&run.part(&start, &end))?;
                self.table.add_rows(
                    &point,
                    variable,
                    (&end - &start).saturate_usize(),
                    self.budget,
                )?;
            }
            start = end;
        }
        Ok(())
    }

    fn stretch(&mut self, run: &Run) -> Result<()> {
        let start = self.table.len();
        let is_plain = self.solver.is_plain(run);
        let mut steps = u64::MAX;
        if let Some(checkpointer) = &mut self.checkpointer {
            checkpointer.resume_run(run, &mut self.table.values, self.solver, self.budget)?;
            if is_plain {
                steps = STEPS_BETWEEN_LOOKS;
            }
        }
        while self.table.len() - start < run.count.saturate_usize() {
            let before = self.table.len();
            let done = Int::from(before - start);
            // A solver whose work cannot be cut short is given one row at a time, so that saves can come between them.
            let end = if self.checkpointer.is_some() && !is_plain {
                &done + 1
            } else {
                run.count.clone()
            };
            self.budget.attempt(steps, |turn| {
                self.rows(&run.part(&done, &end), is_plain, turn)
            })?;
            // One row may need more than one turn's effort.
            if self.table.len() == before {
                steps = steps.saturating_add(steps / 4);
            }
            self.save_if_due()?;
        }
        Ok(())
    }

    /// Appends the run's rows. Those that were computed before a failure stay.
    fn rows(&mut self, run: &Run, has_values: bool, turn: &Budget) -> Result<()> {
        if !self.table.holds_winners() {
            return self
                .solver
                .line(run, Need::Value, &mut self.table.values, turn);
        }
        let mut values = Column::default();
        let computed = self.solver.line(run, Need::Winner, &mut values, turn);
        let keeping = &if computed.is_ok() {
            self.budget.clone()
        } else {
            turn.winding_down()
        };
        let verdict = |value: Nimber| {
            if has_values {
                Verdict::Value(value)
            } else {
                Verdict::Winner(!value.is_zero())
            }
        };
        values
            .iter()
            .try_for_each(|value| self.push(verdict(value), keeping))
            .and(computed)
    }
}

/// Whether a component is so large that its row may come from a law.
fn is_far(component: &Component) -> bool {
    is_beyond_tables(component)
        || component
            .args
            .iter()
            .any(|arg| arg.as_int().is_some_and(|int| *int > FAR_HEAP))
}
