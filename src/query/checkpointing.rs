//! When a table is saved, and under what name.

use std::path::Path;
use std::time::Instant;

use super::Session;
use crate::base::{Int, Result, text};
use crate::engine::{Column, checkpoint};
use crate::lang::Family;

/// Saves are at least this far apart, and take at most a tenth of the time.
const LEAST_SECONDS: f64 = 2.0;

pub(super) struct Checkpointer<'a> {
    path: &'a Path,
    name: String,
    /// The rows that the file held at the start.
    pub earlier: Column,
    saved: usize,
    last: Instant,
    interval: f64,
}

impl<'a> Checkpointer<'a> {
    pub(super) fn open(
        path: &'a Path,
        session: &Session,
        family: &Family,
        bound: &Int,
        convention: &str,
    ) -> Result<Self> {
        let name = name(session, family, bound, convention)?;
        let found = checkpoint::load(path, &name, &session.budget)?;
        if found.is_none() {
            // A path that cannot be written should fail now, and not after hours.
            checkpoint::save(path, &name, &Column::default())?;
        }
        let earlier = found.unwrap_or_default();
        Ok(Self { path, name, saved: earlier.len(), earlier, last: Instant::now(), interval: LEAST_SECONDS })
    }

    pub(super) fn seconds_until_due(&self) -> f64 {
        (self.interval - self.last.elapsed().as_secs_f64()).max(0.0)
    }

    /// Saves the rows, unless the file has them all.
    pub(super) fn save(&mut self, rows: &Column) -> Result<()> {
        let start = Instant::now();
        if rows.len() > self.saved {
            checkpoint::save(self.path, &self.name, rows)?;
            (self.saved, self.interval) = (rows.len(), LEAST_SECONDS.max(10.0 * start.elapsed().as_secs_f64()));
        } else {
            // One row is taking longer than the interval, and must be given time to finish.
            self.interval *= 2.0;
        }
        self.last = Instant::now();
        Ok(())
    }
}

/// What the rows are the values of. Files store this, so its form can never change.
///
/// The name of one line leaves out where it ends, so that a table can be carried further.
fn name(session: &Session, family: &Family, bound: &Int, convention: &str) -> Result<String> {
    let line = session.only_line(family, bound)?.map(|run| {
        format!("{}, rising in argument {}", session.program.show_component(&run.member(&Int::ZERO)), run.slot + 1)
    });
    let words = || text::joined(family.text().split_whitespace(), " ");
    let rows =
        line.unwrap_or_else(|| if family.variables.len() == 1 { words() } else { format!("{} to {bound}", words()) });
    let rules = session.rules_text();
    Ok(if rules.is_empty() {
        format!("{convention} of {rows}")
    } else {
        format!("{convention} of {rows}, under: {rules}")
    })
}
