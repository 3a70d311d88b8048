//! Runs a survey on all cores, and prints each code's line as it finishes.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError, mpsc};

use super::args::{Format, SurveyArgs};
use super::output::{tell, warn};
use super::setup::Setup;
use super::status::{Ending, Failure, concluded};
use crate::base::text;
use crate::formats::csv;
use crate::formats::json::{self, Report};
use crate::games::octal::{Code, Codes, Named};
use crate::query::{Time, is_family};
use crate::{Error, ErrorKind, Result, Surveyed};

/// How many rows may wait for a slow reader before the work pauses.
const WAITING_ROWS: usize = 1024;

/// The codes that threads are working on. Two spellings of one code share a checkpoint, and so take turns.
#[derive(Default)]
struct CodeLocks {
    codes: Mutex<Vec<Code>>,
    freed: Condvar,
}

impl CodeLocks {
    /// Does `work` once no other thread is working on `code`.
    fn holding<T>(&self, code: Code, work: impl FnOnce() -> T) -> T {
        let codes = || self.codes.lock().unwrap_or_else(PoisonError::into_inner);
        let free = self
            .freed
            .wait_while(codes(), |codes| codes.contains(&code));
        free.unwrap_or_else(PoisonError::into_inner)
            .push(code.clone());
        let done = work();
        codes().retain(|other| *other != code);
        self.freed.notify_all();
        done
    }
}

pub(super) fn run(setup: &Setup, args: &SurveyArgs, out: &mut impl Write) -> Ending {
    let budget = &setup.budget;
    let format = setup.shared.format;
    let to = setup.heap("--to", &args.to)?;
    let codes = read(&args.codes, setup)?;
    let (part, parts) = args.shard.unwrap_or((1, 1));
    let taken = AtomicUsize::new(0);
    // A shard has every `parts`th code, starting with number `part`.
    let next_code = || {
        codes.get(
            taken
                .fetch_add(1, Relaxed)
                .checked_mul(parts)?
                .checked_add(part - 1)?,
        )
    };
    // Where the codes are fewer than the threads, each gets several.
    let codes_in_shard = codes.len().saturating_sub(part - 1).div_ceil(parts).max(1);
    let context = setup
        .context
        .clone()
        .threads((budget.threads() / codes_in_shard).max(1));
    let locks = CodeLocks::default();
    let work = |sender: mpsc::SyncSender<_>| {
        while let Some(Named { name, code }) = next_code() {
            let survey = || {
                budget
                    .check()
                    .and_then(|()| context.survey(&name, to, args.checkpoint.as_deref()))
            };
            let row = if args.checkpoint.is_some() {
                locks.holding(code, survey)
            } else {
                survey()
            };
            if sender.send((name, row)).is_err() {
                break;
            }
        }
    };
    if format != Format::Json {
        // Only under misère play does a row have the sizes of a quotient.
        let size = setup.shared.misere.then_some(0);
        let blank = Surveyed {
            order: size,
            lost: size,
            ..Surveyed::default()
        }
        .to_json();
        writeln!(
            out,
            "{}",
            text::joined(json::cells(&blank).map(|(column, _)| column), ",")
        )?;
    }
    let mut unfinished = 0;
    let printed = std::thread::scope(|scope| {
        let (sender, rows) = mpsc::sync_channel(WAITING_ROWS);
        for (started, sender) in
            std::iter::repeat_n(sender, budget.threads().min(codes.len())).enumerate()
        {
            match std::thread::Builder::new().spawn_scoped(scope, || work(sender)) {
                Ok(_) => {}
                Err(error) if started == 0 => {
                    return Err(Failure::Request(Error::limit(format!(
                        "cannot start a thread: {error}"
                    ))));
                }
                Err(_) => break,
            }
        }
        for (code, row) in rows {
            match row {
                Ok(row) => print(&row, format, out)?,
                Err(error) if error.kind() == ErrorKind::Limit => {
                    budget.check()?;
                    tell("warning", &format!("{code}: {}", error.message()));
                    unfinished += 1;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    });
    let shortfall = || {
        Error::limit(format!(
            "{} reached a limit",
            text::counted(unfinished, "code")
        ))
    };
    concluded(
        printed,
        if unfinished == 0 {
            Ok(())
        } else {
            Err(shortfall().into())
        },
    )
}

/// Each of `lists` is a list of codes, names a file of them, or is a family.
fn read(lists: &[String], setup: &Setup) -> Result<Codes> {
    let budget = &setup.budget;
    let mut codes = Codes::default();
    for list in lists {
        let named = list
            .strip_prefix('@')
            .map(|path| Path::new(path.trim_matches('"')));
        match named.or(Path::new(list).is_file().then_some(list.as_ref())) {
            Some(path) => codes.read(&text::read_path(path, budget)?, budget)?,
            None if is_family(list) => setup
                .context
                .open(Time::Unlimited)?
                .family_codes(list, &mut codes)?,
            None => codes.read(list, budget)?,
        }
    }
    Ok(codes)
}

/// A field of CSV. Only the code comes from the user, so only it is guarded against a spreadsheet.
fn cell(column: &str, field: &str) -> String {
    let field = if column == "code" {
        csv::code(field)
    } else {
        field.into()
    };
    csv::quoted_if_needed(&field).into()
}

fn print(row: &Surveyed, format: Format, out: &mut impl Write) -> std::io::Result<()> {
    warn(&row.warnings);
    let row = row.to_json();
    if format == Format::Json {
        writeln!(out, "{row}")?;
    } else {
        writeln!(
            out,
            "{}",
            text::joined(
                json::cells(&row).map(|(column, field)| cell(column, field)),
                ","
            )
        )?;
    }
    out.flush()
}
