//! Turns each verb's arguments into a request, and prints the answer.

use std::fmt::Display;
use std::io::{self, Write};

use clap::CommandFactory;
use serde_json::json;

use super::args::{Command, FamilyArgs, FindArgs, Format, ProveArgs, SolveArgs, TableArgs, Verb};
use super::language::localised;
use super::output::{self, print, tell, warn};
use super::setup::Setup;
use super::status::{Ending, Failure, concluded, verdict};
use super::{contest, games, manual, package, play, signals, stress, survey, tables};
use crate::base::text;
use crate::formats::json::{self, Report};
use crate::{Check, Compare, Count, Discovery, Divide, Error, Find, Prove, Result, Solve, Verify};

/// A law with more characters than this would flood a terminal, so it is printed only to a file or a pipe.
const LONGEST_SHOWN_LAW: usize = 20_000;

pub(super) fn run(command: Command, out: &mut impl Write) -> Ending {
    let Command { verb, shared } = command;
    let Some(verb) = verb else {
        return Ok(write!(out, "{}", Command::command().render_help())?);
    };
    let format = shared.format;
    if !takes_format(&verb, format) {
        let help = "`csv` is for `table` and `survey`, `bfile` for a whole table, and neither `judge` nor `--emit` takes one";
        return Err(Error::input("that `--format` does not apply here")
            .help(help)
            .into());
    }
    let setup = &Setup::new(&shared, &verb)?;
    let context = &setup.context;
    match verb {
        Verb::Solve(SolveArgs {
            position,
            draws: true,
            ..
        }) => {
            let outcome = context.outcome(&position)?;
            Ok(report(&outcome, &outcome.warnings, format, out)?)
        }
        Verb::Solve(SolveArgs {
            position,
            winner,
            all,
            count,
            distinct,
            explain,
            proved,
            genus,
            form,
            ..
        }) => {
            let solution = context.solve(&Solve {
                position,
                winner,
                all,
                count,
                distinct,
                explain,
                proved,
                genus,
                form,
            })?;
            Ok(report(&solution, &solution.warnings, format, out)?)
        }
        Verb::Table(args) => tables::run(setup, args, out),
        Verb::Find(args) => find(setup, args, out),
        Verb::Check(args) => {
            if let Some(command) = &args.program {
                return stress::family(setup, command, &args, out);
            }
            let verification = context.check(&Check {
                family: args.family.family,
                to: setup.optional("--to", args.family.to)?,
                law: law_text(setup, args.law)?,
            })?;
            concluded(
                report(&verification, &verification.warnings, format, out),
                verdict(verification.holds()),
            )
        }
        Verb::Prove(args) => prove(setup, args, format, out),
        Verb::Count(args) => {
            let tally = context.count(&Count {
                family: args.family.family,
                to: setup.optional("--to", args.family.to)?,
                copies: setup.optional("--copies", args.copies)?,
                modulus: setup.optional("--mod", args.modulus)?,
                sum: args.sum,
            })?;
            Ok(report(&tally, &tally.warnings, format, out)?)
        }
        Verb::Quotient(FamilyArgs { family, to }) => {
            let quotient = context.quotient(&Divide {
                family,
                to: setup.optional("--to", to)?,
            })?;
            let ending = quotient.limit.clone().map_or(Ok(()), |limit| {
                let reached = text::counted(quotient.map.len(), "member");
                let help = format!(
                    "the quotient may be infinite; the one printed is that of the first {reached}"
                );
                Err(limit.help(help).into())
            });
            concluded(report(&quotient, &quotient.warnings, format, out), ending)
        }
        Verb::Compare(args) => {
            let to = setup.optional("--to", args.to)?;
            let comparison = context.compare(&Compare {
                left: args.left,
                right: args.right,
                to,
            })?;
            concluded(
                report(&comparison, &comparison.warnings, format, out),
                verdict(comparison.is_equal()),
            )
        }
        Verb::Judge(args) => contest::run(setup, &args, out),
        Verb::Package(args) => package::run(setup, &args, out),
        Verb::Play(args) => play::run(context, &args, out),
        Verb::Survey(args) => {
            signals::saving(args.checkpoint.is_some(), || survey::run(setup, &args, out))
        }
        Verb::Verify(args) => {
            let from = setup.heap("--from", &args.from)?;
            let to = args.to.map(|to| setup.heap("--to", &to)).transpose()?;
            let verified = context.verify(&Verify {
                checkpoint: args.checkpoint,
                from,
                to,
            })?;
            concluded(
                report(&verified, &[], format, out),
                verdict(verified.mismatch.is_none()),
            )
        }
        Verb::Games { name } => games::run(name.as_deref(), format, out),
        Verb::Eval { expression } => {
            let value = context.eval(&expression)?;
            Ok(print(&value, || json!({ "value": value }), format, out)?)
        }
        Verb::Completions { shell } => {
            // The generator panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "sprague", &mut script);
            Ok(out.write_all(&script)?)
        }
        Verb::Manual => Ok(manual::print(&Command::command(), out)?),
    }
}

fn takes_format(verb: &Verb, format: Format) -> bool {
    match verb {
        Verb::Table(TableArgs { emit: Some(_), .. })
        | Verb::Find(FindArgs { emit: Some(_), .. })
        | Verb::Prove(ProveArgs { emit: Some(_), .. })
        | Verb::Judge(_)
        | Verb::Package(_)
        | Verb::Play(_) => format == Format::Text,
        Verb::Table(table) => format != Format::Bfile || !(table.summary || table.genus),
        Verb::Survey(_) => format != Format::Bfile,
        _ => matches!(format, Format::Text | Format::Json),
    }
}

fn report(
    report: &(impl Report + Display),
    warnings: &[String],
    format: Format,
    out: &mut impl Write,
) -> io::Result<()> {
    warn(warnings);
    print(localised(report), || report.to_json(), format, out)
}

fn prove(setup: &Setup, args: ProveArgs, format: Format, out: &mut impl Write) -> Ending {
    let proof = setup.context.prove(&Prove {
        family: args.family,
        law: law_text(setup, args.law)?,
        winner: args.winner,
        explain: args.explain,
        strategy: args.strategy,
        lean: args.emit.is_some(),
    })?;
    let ending = proof.holds().map_or(Err(Failure::Undecided), verdict);
    if args.emit.is_none() {
        return concluded(report(&proof, &proof.warnings, format, out), ending);
    }
    warn(&proof.warnings);
    // The output is meant for a file, which must hold a proof or nothing.
    let written = match &proof.lean {
        Some(file) => write!(out, "{file}"),
        None => writeln!(io::stderr(), "{}", localised(&proof)),
    };
    concluded(written, ending)
}

fn find(setup: &Setup, args: FindArgs, out: &mut impl Write) -> Ending {
    let format = setup.shared.format;
    let to = setup.optional("--to", args.family.to)?;
    let law = match setup.context.find(&Find {
        family: args.family.family,
        to,
        winner: args.winner,
        value: args.value,
    })? {
        Discovery::Law(law) => law,
        Discovery::Nothing(seen) if args.emit.is_some() => {
            tell("error", &seen);
            return Err(Failure::Negative);
        }
        Discovery::Nothing(seen) => {
            return concluded(
                print(localised(&seen), || json::no_law(&seen), format, out),
                Err(Failure::Negative),
            );
        }
    };
    warn(law.warnings());
    if let Some(language) = args.emit {
        writeln!(out, "{}", law.emit(language.into())?.trim_end())?;
    } else if format == Format::Text
        && output::is_terminal()
        && law.text().len() > LONGEST_SHOWN_LAW
    {
        let advice =
            "# The law lists too many values to show here: send it to a file with `> FILE`.";
        writeln!(out, "{}\n{}", localised(advice), localised(law.comments()))?;
    } else {
        print(localised(&law), || law.to_json(), format, out)?;
    }
    Ok(())
}

/// The text of `--law`. A long law does not fit a command line, so `@FILE` reads it from a file.
fn law_text(setup: &Setup, law: Option<String>) -> Result<Option<String>> {
    match law.as_deref().and_then(|law| law.strip_prefix('@')) {
        Some(path) => text::read_path(path.trim_matches('"').as_ref(), &setup.budget).map(Some),
        None => Ok(law),
    }
}
