//! A table's checkpoint: whose it is, when it is saved, and how its rows are taken up again.
//!
//! A table of values stores them as they are. A table of winners, and the heaps before a line, store *codes*, so that
//! the work can go on from the values behind them: 0 is a loss, 1 a position of unknown value, and any other a win
//! whose value is one less.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::Session;
use crate::base::host::HeldFile;
use crate::base::{Budget, Error, Int, Result, effort, text};
use crate::engine::Column;
use crate::engine::checkpoint::{self, Checkpoint};
use crate::ir::{Family, Node, Op, Piece, Run, Term, fingerprint};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::solve::Solver;

/// Saves are at least this far apart, and at least this many times as far as the last one took.
const LEAST_INTERVAL: Duration = Duration::from_secs(2);
const SAVING_SHARE: u32 = 10;
/// On resuming, some rows are checked against the rules: this many at even distances, this many at each end, and those
/// at powers of two.
const SPREAD_ROWS: usize = 24;
const END_ROWS: usize = 12;
/// The code of a position whose value is not known.
const UNKNOWN: u64 = 1;

/// What a table's rows hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convention {
    Values,
    Winners,
    MisereWinners,
}

impl Convention {
    /// Files store these words, so they can never change.
    fn words(self) -> &'static str {
        match self {
            Self::Values => "values",
            Self::Winners => "winners",
            Self::MisereWinners => "misère winners",
        }
    }
}

pub(super) fn code(verdict: &Verdict) -> Nimber {
    match verdict.value() {
        _ if !verdict.first_wins() => Nimber::ZERO,
        Some(value) => Nimber(&value.0 + 1),
        None => UNKNOWN.into(),
    }
}

pub(super) fn value_of(code: Nimber) -> Option<Nimber> {
    (code != UNKNOWN.into()).then(|| Nimber((code.0 - 1).max(Int::ZERO)))
}

/// When the next save is due.
pub(super) struct Schedule {
    due: Duration,
}

impl Schedule {
    /// The schedule after a save that began at `start` and has just ended.
    pub(super) fn after(start: Duration, budget: &Budget) -> Self {
        let end = budget.elapsed();
        Self {
            due: end + LEAST_INTERVAL.max((end - start) * SAVING_SHARE),
        }
    }

    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            due: budget.elapsed() + LEAST_INTERVAL,
        }
    }

    pub(super) fn is_due(&self, budget: &Budget) -> bool {
        budget.elapsed() >= self.due
    }
}

/// The name and the digest by which a file says which table it holds. Files of format 1 are known by the name, and
/// later ones by the digest, so the form of neither can ever change.
pub(super) struct Identity {
    pub name: String,
    pub digest: String,
    /// The name that a file of format 1 has.
    name_with_rules: String,
}

impl Identity {
    pub(super) fn of(
        session: &Session,
        family: &Family,
        line: Option<&Run>,
        bound: &Int,
        convention: Convention,
    ) -> Self {
        let program = &session.program;
        // Neither says where one line ends, so that its table can be carried further.
        let (name, digest) = match line {
            Some(run) => {
                let first = run.member(&Int::ZERO);
                let name = format!(
                    "{}, rising in argument {}",
                    program.show_component(&first),
                    run.slot + 1
                );
                let call = Node::built(
                    Op::Game(first.game),
                    first.args.into_iter().map(Node::constant).collect(),
                );
                (
                    name,
                    format!("{} along {}", fingerprint(program, &call), run.slot),
                )
            }
            None => {
                let end = if family.variables.len() == 1 {
                    String::new()
                } else {
                    format!(" to {bound}")
                };
                let name = text::joined(family.text().split_whitespace(), " ") + &end;
                (
                    name,
                    fingerprint(program, family.root())
                        + if family.unbounded.is_some() { &end } else { "" },
                )
            }
        };
        let [name, digest] = [name, digest].map(|rows| format!("{} of {rows}", convention.words()));
        Self {
            name_with_rules: session.with_rules(&name),
            name,
            digest,
        }
    }

    /// The contents of a file, unless it is damaged or another table's.
    pub(super) fn read(&self, path: &Path, bytes: &[u8]) -> Result<Checkpoint> {
        if bytes.is_empty() {
            return Ok(Checkpoint::default());
        }
        let earlier = checkpoint::decode(bytes).map_err(|error| refusal(path, error.message()))?;
        self.admit(path, &earlier.name, earlier.identity.as_deref())
            .map(|()| earlier)
    }

    /// Fails unless a file with this name and digest is this table's.
    pub(super) fn admit(&self, path: &Path, name: &str, digest: Option<&str>) -> Result<()> {
        if digest.map_or(name == self.name_with_rules, |digest| digest == self.digest) {
            return Ok(());
        }
        let [stored, wanted] = [
            name.split(", under: ").next().unwrap_or_default(),
            &self.name,
        ]
        .map(text::shortened);
        Err(match stored == wanted {
            true => refusal(
                path,
                "the rules, or a file that is read, have changed since the checkpoint was written",
            ),
            false => refusal(
                path,
                &format!("the checkpoint is of another game: `{stored}`, not `{wanted}`"),
            ),
        })
    }
}

pub(super) struct Checkpointer<'a> {
    path: &'a Path,
    file: HeldFile,
    identity: Identity,
    convention: Convention,
    /// The family's members, if they are one line.
    line: Option<Run>,
    /// What the file held at the start.
    earlier: Checkpoint,
    /// The rows of it that are still to be checked against the rules, in falling order.
    samples: Vec<usize>,
    /// How many values the file holds.
    saved: usize,
    pub schedule: Schedule,
}

impl<'a> Checkpointer<'a> {
    /// Locks the file, and fails unless it is new or this table's.
    pub(super) fn open(
        path: &'a Path,
        session: &Session,
        family: &Family,
        bound: &Int,
        convention: Convention,
    ) -> Result<Self> {
        let line = session.only_line(family, bound)?;
        let identity = Identity::of(session, family, line.as_ref(), bound, convention);
        let unusable = |error| unusable(path, error);
        let mut file = HeldFile::open(path, checkpoint::MAGIC).map_err(unusable)?;
        // The file and the values are both in memory for a moment.
        session.budget.reserve(file.size().map_err(unusable)?, 2)?;
        let bytes = file.read().map_err(unusable)?;
        let earlier = identity.read(path, &bytes)?;
        let samples = samples(earlier.rows.len());
        let saved = earlier.rows.len() + earlier.lead.len();
        let schedule = Schedule::new(&session.budget);
        let mut checkpointer = Self {
            path,
            file,
            identity,
            convention,
            line,
            earlier,
            samples,
            saved,
            schedule,
        };
        if bytes.is_empty() {
            // A path that cannot be written should fail now, and not after hours.
            checkpointer.write([&Column::default(); 2])?;
        }
        Ok(checkpointer)
    }

    /// Saves the rows and what is known before them, unless the file has as much. Neither a limit nor an interruption
    /// stops it.
    pub(super) fn save(
        &mut self,
        rows: &Column,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<()> {
        let budget = &budget.winding_down();
        let start = budget.elapsed();
        let mut lead = Column::default();
        if let Some(line) = self.line.as_ref().filter(|line| solver.is_plain(line)) {
            let coded = |value: Option<Nimber>| {
                value.map_or(UNKNOWN.into(), |value| code(&Verdict::Value(value)))
            };
            solver.known_before(line, budget, |value| lead.push(coded(value), budget))?;
        }
        if rows.len() + lead.len() > self.saved && rows.len() >= self.earlier.rows.len() {
            self.write([rows, &lead])?;
        }
        self.schedule = Schedule::after(start, budget);
        Ok(())
    }

    fn write(&mut self, columns: [&Column; 2]) -> Result<()> {
        let Identity { name, digest, .. } = &self.identity;
        let written = self
            .file
            .replace(|output| checkpoint::encode(output, name, digest, columns));
        written.map_err(|error| unwritable(self.path, error))?;
        self.saved = columns.iter().map(|column| column.len()).sum();
        Ok(())
    }

    /// Appends to `rows` those of the run's members that the file holds, and gives their values to the solver.
    pub(super) fn resume_run(
        &mut self,
        run: &Run,
        rows: &mut Column,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<()> {
        let lead = std::mem::take(&mut self.earlier.lead);
        remember(
            self.line.as_ref().unwrap_or(run),
            Int::ZERO,
            lead.iter().map(value_of),
            solver,
            budget,
        )?;
        let start = rows.len();
        let end = self
            .earlier
            .rows
            .len()
            .min(start.saturating_add(run.count.saturate_usize()));
        if start >= end {
            return Ok(());
        }
        let mut stored = Column::default();
        stored.extend(&self.earlier.rows, start..end, budget)?;
        match self.convention {
            _ if !solver.is_plain(run) => {}
            Convention::Values => solver.remember_line(run, &run.first, &stored, budget)?,
            _ => remember(
                run,
                run.first.clone(),
                stored.iter().map(value_of),
                solver,
                budget,
            )?,
        }
        while let Some(row) = self.samples.pop_if(|row| *row < end) {
            self.check(
                row,
                &[run.member(&(row - start).into()).into()],
                solver,
                budget,
            )?;
        }
        rows.extend(&stored, 0..stored.len(), budget)
    }

    /// As [`Checkpointer::resume_run`], for one member. It says whether the file holds that member.
    pub(super) fn resume_member(
        &mut self,
        position: &[Term],
        rows: &mut Column,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<bool> {
        let row = rows.len();
        if row >= self.earlier.rows.len() {
            return Ok(false);
        }
        if self.samples.pop_if(|sample| *sample == row).is_some() {
            self.check(row, position, solver, budget)?;
        }
        if let (
            [
                Term {
                    copies: Int::Small(1),
                    piece: Piece::One(component),
                },
            ],
            Verdict::Value(value),
        ) = (position, self.claim(row))
            && solver.program.is_user_game(component.game)
        {
            solver.remember(component, value, budget)?;
        }
        rows.push(self.earlier.rows.get(row), budget).map(|()| true)
    }

    fn claim(&self, row: usize) -> Verdict {
        let stored = self.earlier.rows.get(row);
        match self.convention {
            Convention::Values => Verdict::Value(stored),
            Convention::Winners => value_of(stored).map_or(Verdict::Winner(true), Verdict::Value),
            Convention::MisereWinners => Verdict::Winner(!stored.is_zero()),
        }
    }

    fn check(
        &self,
        row: usize,
        position: &[Term],
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<()> {
        let steps = if row + 1 == self.earlier.rows.len() {
            effort::GLANCE
        } else {
            effort::SAMPLE
        };
        if solver.contradicts(position, &self.claim(row), &budget.allowing(steps))? {
            let shown = text::shortened(&solver.program.show(position));
            return Err(refusal(
                self.path,
                &format!("its row for {shown} does not follow from these rules"),
            ));
        }
        Ok(())
    }
}

pub(super) fn unusable(path: &Path, error: io::Error) -> Error {
    Error::input(format!(
        "cannot use the checkpoint {}: {error}",
        path.display()
    ))
}

pub(super) fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::input(format!(
        "cannot write the checkpoint {}: {error}",
        path.display()
    ))
}

pub(super) fn refusal(path: &Path, cause: &str) -> Error {
    Error::unresumable(format!("cannot resume from {}: {cause}", path.display()))
        .help("the file is unchanged; to start afresh, name another")
}

/// Gives the solver each stretch of known values of a line, from the heap `first` on.
fn remember(
    line: &Run,
    mut first: Int,
    values: impl Iterator<Item = Option<Nimber>>,
    solver: &mut Solver,
    budget: &Budget,
) -> Result<()> {
    let mut known = Column::default();
    for value in values.chain([None]) {
        match value {
            Some(value) => known.push(value, budget)?,
            None if known.len() == 0 => first = first + 1,
            None => {
                solver.remember_line(line, &first, &known, budget)?;
                first = first + Int::from(std::mem::take(&mut known).len() + 1);
            }
        }
    }
    Ok(())
}

/// Which of so many rows are checked against the rules, in falling order.
fn samples(rows: usize) -> Vec<usize> {
    let ends = (0..END_ROWS).flat_map(|offset| [offset, rows.wrapping_sub(1 + offset)]);
    let powers = (0..usize::BITS).map(|bit| 1 << bit);
    let spread = (1..=SPREAD_ROWS).map(|part| rows / (SPREAD_ROWS + 1) * part + part);
    let mut samples: Vec<usize> = ends
        .chain(powers)
        .chain(spread)
        .filter(|&row| row < rows)
        .collect();
    samples.sort_unstable_by(|a, b| b.cmp(a));
    samples.dedup();
    samples
}
