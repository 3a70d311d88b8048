//! Runs a survey on all cores, and prints each code's line as it finishes.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use super::args::{Format, SurveyArgs};
use super::{Outcome, json, progress, tell};
use crate::base::text;
use crate::query::Time;
use crate::{Context, Error, ErrorKind};

pub(super) fn run(context: &Context, args: &SurveyArgs, format: Format, out: &mut impl Write) -> Outcome {
    let mut codes = Vec::new();
    for list in &args.codes {
        let file = list
            .strip_prefix('@')
            .map(|path| path.trim_matches('"'))
            .or_else(|| std::path::Path::new(list).is_file().then_some(list));
        codes.extend(crate::codes(&file.map_or_else(|| Ok(list.clone()), |path| text::read_path(path.as_ref()))?)?);
    }
    let (part, parts) = args.shard.unwrap_or((1, 1));
    let codes: Vec<&String> = codes.iter().skip(part - 1).step_by(parts).collect();
    let (to, next, budget) =
        (u64::try_from(&args.to).unwrap_or(u64::MAX), AtomicUsize::new(0), context.budget(Time::Unlimited));
    if format != Format::Json {
        writeln!(out, "{}", json::SURVEY_COLUMNS.join(","))?;
    }
    let (sender, rows) = mpsc::channel();
    let work = |sender: mpsc::Sender<_>| {
        while let Some(code) = codes.get(next.fetch_add(1, Relaxed)) {
            // The time limit covers the whole survey.
            let left = std::time::Duration::try_from_secs_f64(budget.seconds_left()).ok();
            let row = budget.check().and_then(|()| context.clone().threads(1).time(left).survey(code, to));
            if sender.send((code, row)).is_err() {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, budget.threads().min(codes.len())) {
            std::thread::Builder::new().spawn_scoped(scope, || work(sender))?;
        }
        let mut unfinished = 0;
        for (code, row) in rows {
            let row = match row {
                Ok(row) => json::surveyed(&row),
                Err(error) if error.kind() == ErrorKind::Limit => {
                    budget.check()?;
                    tell("warning", &format!("{code}: {}", error.message()));
                    unfinished += 1;
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            progress::clear();
            match format {
                Format::Json => writeln!(out, "{row}")?,
                _ => writeln!(
                    out,
                    "{}",
                    json::SURVEY_COLUMNS.map(|column| row[column].as_str().unwrap_or("")).join(",")
                )?,
            }
            out.flush()?;
        }
        if unfinished > 0 {
            Err(Error::limit(format!("{} reached a limit", text::counted(unfinished, "code"))).into())
        } else {
            Ok(())
        }
    })
}
