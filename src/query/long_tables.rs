//! Summaries and surveys of splitting codes. Their values may outgrow the memory, and their checkpoints append.

use std::io;
use std::path::Path;

use super::checkpointing::{
    Convention, Identity, Schedule, refusal, unusable, unwritable, value_of,
};
use super::report::natural;
use super::{Session, Summary};
use crate::base::host::HeldFile;
use crate::base::{Budget, ErrorKind, Int, Result};
use crate::count::inside_domain;
use crate::engine::checkpoint::{self, Checkpoint};
use crate::engine::{Header, Tape};
use crate::games::code_of;
use crate::games::octal::{Code, Growth, LongTable};
use crate::ir::{Family, Run};
use crate::nimber::Nimber;

/// A checkpoint's file, and the table that it is for.
pub(super) struct Saving<'a> {
    pub path: &'a Path,
    pub identity: Identity,
    pub first_row: usize,
}

/// The summary of a line of a game that has a splitting code, unless its values are too large for a long table.
pub(super) fn summary(
    session: &Session,
    family: &Family,
    bound: &Int,
    line: &Run,
    winner: bool,
    checkpoint: Option<&Path>,
) -> Result<Option<Summary>> {
    let Session {
        program, budget, ..
    } = session;
    if winner && checkpoint.is_some() || program.moving(line.template.game)[..] != [line.slot] {
        return Ok(None);
    }
    let Some(code) = code_of(program, &line.template, line.slot, budget)?.filter(LongTable::suits)
    else {
        return Ok(None);
    };
    let run = inside_domain(program, line, budget)?;
    if run.count.is_zero() || run.first.is_negative() {
        return Ok(None);
    }
    let saving = checkpoint.map(|path| Saving {
        path,
        identity: Identity::of(session, family, Some(line), bound, Convention::Values),
        first_row: run.first.saturate() as usize,
    });
    let Some(table) = tabulate(
        code,
        run.last().saturate().saturating_add(1),
        saving,
        budget,
    )?
    else {
        return Ok(None);
    };
    let totals = table.totals(&run.first, &run.count, budget)?;
    let shown = |value: u16| {
        Some(Nimber::from(u64::from(if winner {
            value.min(1)
        } else {
            value
        })))
    };
    Ok(Some(Summary {
        count: natural(&run.count),
        last: shown(table.get(&run.last())),
        max: shown(totals.max),
        sum: natural(&if winner {
            &run.count - &totals.zeros
        } else {
            totals.sum
        }),
        lost: natural(&totals.zeros),
    }))
}

/// The table to `length` values or to a period. It is `None` if its values or its checkpoint need an ordinary table.
pub(super) fn tabulate(
    code: Code,
    length: u64,
    saving: Option<Saving>,
    budget: &Budget,
) -> Result<Option<LongTable>> {
    let Some(saving) = saving else {
        let mut table = LongTable::new(code, Tape::spilling(), budget)?;
        return Ok(finish(&mut table, length, budget, None)?.then_some(table));
    };
    let Some((mut journal, mut table)) = Journal::open(&saving, code, budget)? else {
        return Ok(None);
    };
    let finished = finish(&mut table, length, budget, Some(&mut journal));
    journal.save(&mut table)?;
    table
        .tape()
        .trim(journal.header.count)
        .map_err(|error| unwritable(saving.path, error))?;
    Ok(finished?.then_some(table))
}

/// Grows the table, and saves it between batches of heaps. It gives `false` if the values become too large.
fn finish(
    table: &mut LongTable,
    length: u64,
    budget: &Budget,
    mut journal: Option<&mut Journal>,
) -> Result<bool> {
    loop {
        let growth = table.advance(length, budget)?;
        if growth != Growth::Unfinished {
            return Ok(growth == Growth::Finished);
        }
        if let Some(journal) = &mut journal
            && journal.schedule.is_due(budget)
        {
            let start = budget.elapsed();
            journal.save(table)?;
            journal.schedule = Schedule::after(start, budget);
        }
    }
}

/// A checkpoint of format 3. The table's values are mapped from the file, so a save only appends.
struct Journal<'a> {
    path: &'a Path,
    /// It holds the lock.
    _file: HeldFile,
    header: Header,
    schedule: Schedule,
}

impl<'a> Journal<'a> {
    /// Locks the file and resumes from it, unless it is of an earlier format and cannot be converted.
    fn open(saving: &Saving<'a>, code: Code, budget: &Budget) -> Result<Option<(Self, LongTable)>> {
        let Saving {
            path, ref identity, ..
        } = *saving;
        if cfg!(target_endian = "big") {
            return Ok(None);
        }
        let unusable = |error| unusable(path, error);
        let mut file = HeldFile::open(path, checkpoint::MAGIC).map_err(unusable)?;
        let earlier = {
            let mapped = file.map().map_err(unusable)?;
            let is_earlier = !Header::starts(mapped.bytes());
            budget.reserve(
                if is_earlier {
                    mapped.bytes().len() as u64
                } else {
                    0
                },
                4,
            )?;
            is_earlier
                .then(|| identity.read(path, mapped.bytes()))
                .transpose()?
        };
        if let Some(earlier) = earlier {
            let Some(values) = heap_values(&earlier, saving.first_row) else {
                return Ok(None);
            };
            convert(saving, &mut file, &code, values, budget)?;
        }
        let mapped = file.map().map_err(unusable)?;
        let (header, offset) =
            Header::decode(mapped.bytes()).map_err(|error| refusal(path, error.message()))?;
        identity.admit(path, &header.name, Some(&header.identity))?;
        header
            .checked(&mapped.bytes()[offset..], budget)
            .map_err(|error| match error.kind() {
                ErrorKind::Input => refusal(path, error.message()),
                _ => error,
            })?;
        let table = resumed(
            path,
            code,
            Tape::mapped(mapped, offset, header.count),
            budget,
        )?;
        Ok(Some((
            Self {
                path,
                _file: file,
                header,
                schedule: Schedule::new(budget),
            },
            table,
        )))
    }

    fn save(&mut self, table: &mut LongTable) -> Result<()> {
        let fresh = self.header.count..table.stored().len();
        if !fresh.is_empty() {
            let mut header = self.header.clone();
            let start = header.append(&table.stored()[fresh.clone()]);
            table
                .tape()
                .commit(fresh, &start)
                .map_err(|error| unwritable(self.path, error))?;
            self.header = header;
        }
        Ok(())
    }
}

/// The table of the values on `tape`, if a sample of them follows from the rules.
fn resumed(path: &Path, code: Code, tape: Tape, budget: &Budget) -> Result<LongTable> {
    let mut table = LongTable::new(code, tape, budget)?;
    match table.misfit(budget)? {
        Some(heap) => Err(refusal(
            path,
            &format!("its row for heap {heap} does not follow from these rules"),
        )),
        None => Ok(table),
    }
}

/// The values from heap 0 that a checkpoint holds, if it lacks none and all fit a tape.
fn heap_values(earlier: &Checkpoint, first_row: usize) -> Option<Vec<u16>> {
    let mut values = Vec::new();
    // Heap 0 has no move, whether or not it is in the domain.
    if first_row > 0 && earlier.lead.len() + earlier.rows.len() > 0 {
        values.push(0);
    }
    let lead = earlier.lead.iter().skip(1).map(value_of);
    let narrow = |value: Option<Nimber>| u16::try_from(value?.to_u64()?).ok();
    values.extend(lead.map_while(narrow));
    if earlier.rows.len() > 0 && values.len() != first_row {
        return None;
    }
    for value in earlier.rows.iter() {
        values.push(narrow(Some(value))?);
    }
    Some(values)
}

/// Replaces the file with one of format 3.
fn convert(
    saving: &Saving,
    file: &mut HeldFile,
    code: &Code,
    values: Vec<u16>,
    budget: &Budget,
) -> Result<()> {
    let Saving {
        path,
        ref identity,
        first_row,
    } = *saving;
    let table = resumed(
        path,
        code.clone(),
        Tape::Memory {
            cells: values,
            may_spill: false,
        },
        budget,
    )?;
    let mut header = Header {
        name: identity.name.clone(),
        identity: identity.digest.clone(),
        code: code.spelled(),
        first_row,
        count: 0,
        checksum: 0,
    };
    header.append(table.stored());
    let write = |output: &mut dyn io::Write| {
        output.write_all(&header.encode())?;
        output.write_all(bytemuck::cast_slice(table.stored()))
    };
    file.replace(write).map_err(|error| unwritable(path, error))
}
