//! The verb `judge`, for a problem that is stated in rules or for a built-in contest format.

use std::io::{self, Read, Write};
use std::path::Path;

use super::args::{JudgeArgs, Size};
use super::language::{Explanations, localised};
use super::output::{tell, warn};
use super::setup::Setup;
use super::status::{self, Ending};
use super::{package, progress, rule_files, stress};
use crate::base::text;
use crate::judge::{self, Format, Generate};
use crate::{Error, Result};

pub(super) fn run(setup: &Setup, args: &JudgeArgs, out: &mut impl Write) -> Ending {
    let has_rules = !setup.shared.rules.is_empty() || !setup.shared.define.is_empty();
    let Some(first) = args.contest.as_deref() else {
        if !has_rules {
            let error = Error::input("`judge` needs a problem");
            return Err(error
                .help("name a .game file or a built-in format, or give rules with `-r` or `-e`")
                .into());
        }
        return stated(setup, args, None, out);
    };
    let is_rules = rule_files::has_game_extension(first);
    match first.to_string_lossy().parse() {
        Ok(format) => built_in(setup, format, args, out),
        // The rules come from flags, so the only argument is the input.
        Err(_) if has_rules && !is_rules && args.file.is_none() => {
            stated(setup, args, Some(first), out)
        }
        Err(error) if !is_rules && !first.exists() => {
            Err(error.help("a problem of your own is a .game file").into())
        }
        Err(_) => stated(
            &setup.with_rules_file(first)?,
            args,
            args.file.as_deref(),
            out,
        ),
    }
}

/// Judges, generates, stresses or writes a program for the `problem` in the rules. `file` is the input.
fn stated(setup: &Setup, args: &JudgeArgs, file: Option<&Path>, out: &mut impl Write) -> Ending {
    let context = &setup.context;
    if let Some(file) = file
        && (args.generate
            || args.emit.is_some()
            || args.program.is_some()
            || args.samples.is_some())
    {
        return Err(Error::input(format!(
            "no input is read here, so `{}` has no use",
            file.display()
        ))
        .into());
    }
    if let Some(command) = &args.program {
        return stress::solution(setup, command, args, out);
    }
    if let Some(folder) = &args.samples {
        let samples = package::agreeing_samples(folder, setup, out)?;
        let samples = text::counted(samples.len(), "sample");
        let report = format!("No counterexample: the rules agree with {samples}.");
        return Ok(writeln!(out, "{}", localised(report))?);
    }
    if args.validate {
        start_timer(setup)?;
        return Ok(context.validate(open(file)?)?);
    }
    let judged = if let Some(language) = args.emit {
        let submission = context.submission(language.into())?;
        progress::clear();
        out.write_all(submission.code.as_bytes())?;
        submission.judged
    } else if args.generate {
        let size = if args.size == Size::Small {
            judge::Size::Small
        } else {
            judge::Size::Max
        };
        context.generate(
            &Generate {
                seed: args.seed,
                lost: args.lost,
                size,
            },
            out,
        )?
    } else {
        start_timer(setup)?;
        context.judge(
            open(file)?,
            out,
            args.explain.then_some(&mut Explanations::default()),
        )?
    };
    warn(&judged.warnings);
    Ok(())
}

fn built_in(setup: &Setup, format: Format, args: &JudgeArgs, out: &mut impl Write) -> Ending {
    if setup.shared.misere {
        return Err(Error::input(
            "the built-in formats are for normal play, so `--misere` does not go with them",
        )
        .into());
    }
    if args.emit.is_some()
        || args.program.is_some()
        || args.size == Size::Small
        || args.validate
        || args.samples.is_some()
    {
        return Err(Error::input("`--emit`, `--program`, `--size`, `--validate` and `--samples` need a problem that is stated in rules")
            .help("the examples have both founding problems, as industrial-nim.game and block-turning.game")
            .into());
    }
    if args.generate {
        return Ok(judge::generate(format, args.seed, args.lost, out)?);
    }
    start_timer(setup)?;
    Ok(judge::run(
        format,
        open(args.file.as_deref())?,
        out,
        args.explain.then_some(&mut Explanations::default()),
    )?)
}

/// Ends the process when `--time` is up. The judge may be blocked on its input, where it cannot check a budget.
fn start_timer(setup: &Setup) -> io::Result<()> {
    if let Some(time) = setup.shared.time {
        std::thread::Builder::new().spawn(move || {
            std::thread::sleep(time);
            tell(
                "error",
                &format!(
                    "no answer within the time limit of {} s",
                    time.as_secs_f64()
                ),
            );
            std::process::exit(status::LIMIT.into());
        })?;
    }
    Ok(())
}

fn open(file: Option<&Path>) -> Result<Box<dyn Read>> {
    let Some(path) = file.filter(|path| path.as_os_str() != "-") else {
        return Ok(Box::new(io::stdin().lock()));
    };
    Ok(Box::new(std::fs::File::open(path).map_err(|error| {
        text::unreadable(&path.display().to_string(), &error)
    })?))
}
