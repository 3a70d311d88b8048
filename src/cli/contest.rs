//! The verb `judge`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum};

use super::args::{Emit, Shared, seconds};
use super::setup::Setup;
use super::{Outcome, progress, rule_files, status, stress, tell, warn};
use crate::base::text;
use crate::judge::{self, Format, Generate};
use crate::{Error, Language, Result};

#[derive(Args)]
#[command(group(ArgGroup::new("job").conflicts_with_all(["file", "explain"])), group(ArgGroup::new("seeded")))]
pub(super) struct JudgeArgs {
    /// A .game file that states a problem, or a built-in format: cf15c, zjoi2009 or nim-product [default: the problem
    /// in -r or -e]
    #[arg(value_name = "PROBLEM")]
    contest: Option<PathBuf>,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Add each value and move on standard error
    #[arg(long)]
    explain: bool,
    /// Refuse an output, an input or a program that would rest on a conjecture
    #[arg(long)]
    pub proved: bool,
    /// Print a whole program to submit
    #[arg(long, value_enum, value_name = "LANGUAGE", ignore_case = true, group = "job")]
    emit: Option<Emit>,
    /// Write a random valid input
    #[arg(long, groups = ["job", "seeded"])]
    generate: bool,
    /// Run this command, with no shell, on generated inputs, and shrink the first on which it is wrong
    #[arg(long, value_name = "COMMAND", groups = ["job", "seeded"])]
    program: Option<String>,
    /// The same seed gives the same input
    #[arg(long, value_name = "S", requires = "seeded", default_value_t = 0)]
    seed: u64,
    /// The share of generated positions that the second player wins, from 0 to 1
    #[arg(long, value_name = "SHARE", requires = "generate", default_value_t = 0.5)]
    lost: f64,
    /// How large a generated input is
    #[arg(long, value_enum, requires = "generate", default_value_t = Size::Max, ignore_case = true)]
    size: Size,
    /// The time for each run of the program [default: 5, and at most half of --time]
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = seconds)]
    timeout: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Size {
    Small,
    Max,
}

pub(super) fn run(setup: &Setup, args: &JudgeArgs, shared: &Shared, out: &mut impl Write) -> Outcome {
    let has_rules = !shared.rules.is_empty() || !shared.define.is_empty();
    let Some(first) = args.contest.as_deref() else {
        if !has_rules {
            let error = Error::input("`judge` needs a problem");
            return Err(error.help("name a .game file or a built-in format, or give rules with `-r` or `-e`").into());
        }
        return stated(setup, args, None, shared, out);
    };
    let is_rules = rule_files::has_game_extension(first);
    match first.to_string_lossy().parse() {
        Ok(format) => built_in(format, args, shared, out),
        Err(_) if has_rules && !is_rules && args.file.is_none() => stated(setup, args, Some(first), shared, out),
        Err(error) if !is_rules && !first.exists() => Err(error.help("a problem of your own is a .game file").into()),
        Err(_) => stated(&setup.with_rules_file(first)?, args, args.file.as_deref(), shared, out),
    }
}

/// Does the job for the `problem` in the rules.
fn stated(setup: &Setup, args: &JudgeArgs, file: Option<&Path>, shared: &Shared, out: &mut impl Write) -> Outcome {
    let context = &setup.context;
    if let Some(file) = file.filter(|_| args.generate || args.emit.is_some() || args.program.is_some()) {
        return Err(Error::input(format!("no input is read here, so `{}` has no use", file.display())).into());
    }
    if let Some(command) = &args.program {
        return stress::solution(setup, command, args.seed, stress::timeout(args.timeout, shared.time), out);
    }
    let judged = if let Some(language) = args.emit {
        let submission = context.submission(match language {
            Emit::Cpp => Language::Cpp,
            Emit::Python => Language::Python,
            Emit::Rust => Language::Rust,
        })?;
        progress::clear();
        out.write_all(submission.code.as_bytes())?;
        submission.judged
    } else if args.generate {
        let size = if args.size == Size::Small { judge::Size::Small } else { judge::Size::Max };
        context.generate(&Generate { seed: args.seed, lost: args.lost, size }, out)?
    } else {
        keep_time(shared.time)?;
        context.judge(open(file)?, out, args.explain.then_some(&mut std::io::stderr()))?
    };
    warn(&judged.warnings);
    Ok(())
}

fn built_in(format: Format, args: &JudgeArgs, shared: &Shared, out: &mut impl Write) -> Outcome {
    if shared.misere {
        return Err(
            Error::input("the built-in formats are for normal play, so `--misere` does not go with them").into()
        );
    }
    if args.emit.is_some() || args.program.is_some() || args.size == Size::Small {
        return Err(Error::input("`--emit`, `--program` and `--size` need a problem that is stated in rules")
            .help("the examples have both founding problems, as industrial-nim.game and block-turning.game")
            .into());
    }
    if args.generate {
        return Ok(judge::generate(format, args.seed, args.lost, out)?);
    }
    keep_time(shared.time)?;
    Ok(judge::run(format, open(args.file.as_deref())?, out, args.explain.then_some(&mut std::io::stderr()))?)
}

/// The judge may be waiting for input, where no budget is looked at, so a timer keeps its time.
fn keep_time(time: Option<Duration>) -> Outcome {
    if let Some(time) = time {
        std::thread::Builder::new().spawn(move || {
            std::thread::sleep(time);
            tell("error", &format!("no answer within the time limit of {} s", time.as_secs_f64()));
            std::process::exit(status::LIMIT.into());
        })?;
    }
    Ok(())
}

fn open(file: Option<&Path>) -> Result<Box<dyn Read>> {
    let Some(path) = file.filter(|path| path.as_os_str() != "-") else { return Ok(Box::new(std::io::stdin().lock())) };
    Ok(Box::new(std::fs::File::open(path).map_err(|error| text::unreadable(&path.display().to_string(), &error))?))
}
