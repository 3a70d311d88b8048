//! Turns each verb's arguments into a request, and prints the answer.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use clap::CommandFactory;

use super::args::{
    CheckArgs, Command, CompareArgs, CountArgs, Emit, FamilyArgs, FindArgs, Format, ProveArgs, SolveArgs, TableArgs,
    Verb, VerifyArgs,
};
use super::setup::Setup;
use super::{
    Failure, Outcome, arrays, concluded, contest, json, play, plot, progress, signals, stress, survey, tables, tell,
    warn,
};
use crate::base::text;
use crate::formats::json::Report;
use crate::games::catalogue::{self, Entry};
use crate::{
    Certainty, Check, Compare, Context, Count, Discovery, Divide, Error, Find, Language, Prove, Solve, Tabulate, Verify,
};

/// A longer law is not poured onto a terminal.
const LONGEST_SHOWN_LAW: usize = 20_000;

pub(super) fn run(command: Command, out: &mut impl Write) -> Outcome {
    let Command { verb, shared } = command;
    let Some(verb) = verb else { return Ok(write!(out, "{}", Command::command().render_help())?) };
    let format = shared.format;
    let allowed = match &verb {
        Verb::Table(TableArgs { emit: Some(_), .. }) | Verb::Find(FindArgs { emit: Some(_), .. }) | Verb::Judge(_) => {
            format == Format::Text
        }
        Verb::Play(_) => format == Format::Text,
        Verb::Table(table) => format != Format::Bfile || !(table.summary || table.genus),
        Verb::Survey(_) => format != Format::Bfile,
        _ => matches!(format, Format::Text | Format::Json),
    };
    if !allowed {
        return Err(Error::input("that `--format` does not apply here").help("`csv` is for `table` and `survey`, `bfile` for a whole table, and neither `judge` nor `--emit` takes one").into());
    }
    let setup = &Setup::new(&shared, &verb)?;
    let context = &setup.context;
    match verb {
        Verb::Solve(args) => solve(context, args, format, out),
        Verb::Table(args) => table(setup, args, format, out),
        Verb::Find(args) => find(setup, args, format, out),
        Verb::Check(ref args @ CheckArgs { program: Some(ref command), .. }) => {
            stress::run(setup, command, args, shared.time, format, out)
        }
        Verb::Play(args) => play::run(context, &args, out),
        Verb::Check(args) => check(setup, args, format, out),
        Verb::Prove(args) => prove(setup, args, format, out),
        Verb::Count(args) => count(setup, args, format, out),
        Verb::Quotient(args) => quotient(setup, args, format, out),
        Verb::Compare(args) => compare(setup, args, format, out),
        Verb::Judge(args) => contest::run(setup, &args, &shared, out),
        Verb::Survey(args) => {
            saving(args.checkpoint.is_some(), || survey::run(setup, &args, shared.misere, format, out))
        }
        Verb::Verify(args) => verify(setup, args, format, out),
        Verb::Games { name } => games(name.as_deref(), format, out),
        Verb::Eval { expression } => {
            let value = context.eval(&expression)?;
            report(&value, |value| serde_json::json!({ "value": value }), format, out)
        }
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "sprague", &mut script);
            Ok(out.write_all(&script)?)
        }
        Verb::Manual => manual(out),
    }
}

fn report<T: Display>(
    answer: &T,
    as_json: impl Fn(&T) -> serde_json::Value,
    format: Format,
    out: &mut impl Write,
) -> Outcome {
    progress::clear();
    Ok(if format == Format::Json { writeln!(out, "{}", as_json(answer)) } else { writeln!(out, "{answer}") }?)
}

fn solve(context: &Context, args: SolveArgs, format: Format, out: &mut impl Write) -> Outcome {
    let SolveArgs { position, all, count, distinct, explain, proved, genus, form, draws } = args;
    if draws {
        let outcome = context.outcome(&position)?;
        warn(&outcome.warnings);
        return report(&outcome, Report::to_json, format, out);
    }
    let solution = context.solve(&Solve { position, all, count, distinct, explain, proved, genus, form })?;
    warn(&solution.warnings);
    report(&solution, Report::to_json, format, out)
}

fn quotient(setup: &Setup, args: FamilyArgs, format: Format, out: &mut impl Write) -> Outcome {
    let to = setup.optional("--to", args.to.as_deref())?;
    let quotient = setup.context.quotient(&Divide { family: args.family, to })?;
    warn(&quotient.warnings);
    let verdict = quotient.limit.clone().map_or(Ok(()), |limit| {
        let reached = text::counted(quotient.map.len(), "member");
        Err(limit.help(format!("the quotient may be infinite; the one printed is that of the first {reached}")).into())
    });
    concluded(report(&quotient, Report::to_json, format, out), verdict)
}

fn compare(setup: &Setup, args: CompareArgs, format: Format, out: &mut impl Write) -> Outcome {
    let to = setup.optional("--to", args.to.as_deref())?;
    let comparison = setup.context.compare(&Compare { left: args.left, right: args.right, to })?;
    warn(&comparison.warnings);
    let verdict = if comparison.is_equal() { Ok(()) } else { Err(Failure::Negative) };
    concluded(report(&comparison, Report::to_json, format, out), verdict)
}

fn table(setup: &Setup, args: TableArgs, format: Format, out: &mut impl Write) -> Outcome {
    let Setup { context, budget, .. } = setup;
    let to = setup.optional("--to", args.family.to.as_deref())?;
    let request = Tabulate {
        family: args.family.family,
        to,
        winner: args.winner,
        lost: args.lost,
        checkpoint: args.checkpoint,
        genus: args.genus,
        draws: args.draws,
    };
    let picture = args.plot.map(|path| plot::Picture::new(path, context, &request.family)).transpose()?;
    if args.summary && picture.is_none() {
        let (summary, certainty, warnings) =
            saving(request.checkpoint.is_some(), || context.summary_and_warnings(&request))?;
        warn(&warnings);
        return tables::print_summary(&summary, certainty, format, out);
    }
    let table = saving(request.checkpoint.is_some(), || context.table(&request))?;
    warn(table.warnings());
    if table.certainty() == Certainty::Conjectured {
        tell("warning", "these rows are conjectured: they lie beyond exact computation, and come from a law that fits");
    }
    if let Some(picture) = picture {
        picture.save(&table, budget)?;
        progress::clear();
        if args.summary {
            return tables::print_summary(&table.summary(), table.certainty(), format, out);
        }
        if format == Format::Text {
            return Ok(writeln!(out, "Plotted {} in {picture}.", text::counted(table.len(), "position"))?);
        }
    }
    match args.emit {
        Some(language) => arrays::print(&table, language, budget, out),
        None if args.lost && format == Format::Text => tables::print_points(&table, budget, out),
        None => tables::print(&table, format, budget, out),
    }
}

fn verify(setup: &Setup, args: VerifyArgs, format: Format, out: &mut impl Write) -> Outcome {
    let heap = |flag, written| setup.natural(flag, written).map(|heap| u64::try_from(heap).unwrap_or(u64::MAX));
    let from = heap("--from", &args.from)?;
    let to = args.to.as_deref().map(|to| heap("--to", to)).transpose()?;
    let verified = setup.context.verify(&Verify { checkpoint: args.checkpoint, from, to })?;
    let verdict = if verified.mismatch.is_none() { Ok(()) } else { Err(Failure::Negative) };
    concluded(report(&verified, Report::to_json, format, out), verdict)
}

/// Runs work so that a signal lets it save its checkpoint, if it has one.
fn saving<T, E>(has_checkpoint: bool, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    if !has_checkpoint {
        return work();
    }
    let answer = signals::winding_down(work)?;
    signals::obey();
    Ok(answer)
}

fn find(setup: &Setup, args: FindArgs, format: Format, out: &mut impl Write) -> Outcome {
    let to = setup.optional("--to", args.family.to.as_deref())?;
    let law = match setup.context.find(&Find { family: args.family.family, to, winner: args.winner })? {
        Discovery::Law(law) => law,
        Discovery::Nothing(seen) if args.emit.is_some() => {
            tell("error", &seen);
            return Err(Failure::Negative);
        }
        Discovery::Nothing(seen) => {
            return concluded(report(&seen, |seen| json::no_law(seen), format, out), Err(Failure::Negative));
        }
    };
    warn(law.warnings());
    let language = match args.emit {
        Some(Emit::Cpp) => Language::Cpp,
        Some(Emit::Python) => Language::Python,
        Some(Emit::Rust) => Language::Rust,
        None if format == Format::Text && std::io::stdout().is_terminal() && law.text().len() > LONGEST_SHOWN_LAW => {
            return Ok(writeln!(
                out,
                "# The law lists too many values to show here: send it to a file with `> FILE`.\n{}",
                law.comments()
            )?);
        }
        None => return report(&law, Report::to_json, format, out),
    };
    Ok(writeln!(out, "{}", law.emit(language)?.trim_end())?)
}

/// A long law does not fit a command line, so it may come from a file.
fn law_text(setup: &Setup, law: Option<String>) -> crate::Result<Option<String>> {
    let path = law.as_deref().and_then(|law| law.strip_prefix('@'));
    let file = path.map(|path| text::read_path(path.trim_matches('"').as_ref(), &setup.budget));
    Ok(file.transpose()?.or(law))
}

fn prove(setup: &Setup, args: ProveArgs, format: Format, out: &mut impl Write) -> Outcome {
    let ProveArgs { family, law, winner, explain } = args;
    let proof = setup.context.prove(&Prove { family, law: law_text(setup, law)?, winner, explain })?;
    warn(&proof.warnings);
    let verdict = match proof.holds() {
        Some(true) => Ok(()),
        Some(false) => Err(Failure::Negative),
        None => Err(Failure::Undecided),
    };
    concluded(report(&proof, Report::to_json, format, out), verdict)
}

fn check(setup: &Setup, args: CheckArgs, format: Format, out: &mut impl Write) -> Outcome {
    let verification = setup.context.check(&Check {
        family: args.family.family,
        to: setup.optional("--to", args.family.to.as_deref())?,
        law: law_text(setup, args.law)?,
    })?;
    warn(&verification.warnings);
    let verdict = if verification.holds() { Ok(()) } else { Err(Failure::Negative) };
    concluded(report(&verification, Report::to_json, format, out), verdict)
}

fn count(setup: &Setup, args: CountArgs, format: Format, out: &mut impl Write) -> Outcome {
    let tally = setup.context.count(&Count {
        family: args.family.family,
        to: setup.optional("--to", args.family.to.as_deref())?,
        copies: setup.optional("--copies", args.copies.as_deref())?,
        modulus: setup.optional("--mod", args.modulus.as_deref())?,
        sum: args.sum,
    })?;
    warn(&tally.warnings);
    report(&tally, Report::to_json, format, out)
}

fn games(name: Option<&str>, format: Format, out: &mut impl Write) -> Outcome {
    let program = catalogue::program()?;
    let signature = |entry: &Entry| {
        format!(
            "{}({})",
            entry.name,
            program.game_named(entry.name).map(|game| program.game(game).params.join(", ")).unwrap_or_default()
        )
    };
    let as_json = |entry: &Entry| serde_json::json!({ "name": entry.name, "signature": signature(entry), "description": entry.description(), "rules": entry.text });
    let Some(name) = name else {
        let lines = catalogue::ENTRIES.iter().map(|entry| format!("{:24}{}", signature(entry), entry.description()));
        return report(
            &text::joined(lines, "\n"),
            |_| serde_json::json!({ "games": catalogue::ENTRIES.iter().map(as_json).collect::<Vec<_>>() }),
            format,
            out,
        );
    };
    let unknown =
        || Error::input(format!("the catalogue has no game named `{name}`")).suggest(name, program.global_names());
    let entry = Entry::named(name).ok_or_else(unknown)?;
    report(&entry.text.trim_end(), |_| as_json(entry), format, out)
}

/// One page for the command, with a section for each verb.
fn manual(out: &mut impl Write) -> Outcome {
    let command = Command::command();
    clap_mangen::Man::new(command.clone()).render(out)?;
    for verb in command.get_subcommands() {
        let (page, mut sections) =
            (clap_mangen::Man::new(verb.clone().bin_name(format!("sprague {}", verb.get_name()))), Vec::new());
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        page.render_extra_section(&mut sections)?;
        writeln!(out, ".SH \"SPRAGUE {}\"", verb.get_name().to_uppercase())?;
        String::from_utf8_lossy(&sections)
            .lines()
            .try_for_each(|line| writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line }))?;
    }
    Ok(())
}
