//! The command's verbs and flags. Their doc comments are the text of `--help` and of the manual page.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::Language;

/// A smaller `--memory` is most likely a number whose unit was left out.
const LEAST_MEMORY: f64 = 1024.0 * 1024.0;

const EXAMPLES: &str = "Examples:
  sprague solve 'quarry(2, 1) + quarry(3, 2)'
  sprague table kayles --to 100
  sprague find -e 'game half(n): move half(n - k) for k in 1..=n/2'

Exit status: 0 answered; 1 no law, a counterexample, or not equal; 2 bad input; 3 a limit was reached, or a law is undecided; 130 interrupted.";

/// Impartial games: state the rules; get the table, the law and the move.
#[derive(Parser)]
#[command(name = "sprague", version, after_help = EXAMPLES)]
pub(super) struct Command {
    #[command(subcommand)]
    pub verb: Option<Verb>,
    #[command(flatten)]
    pub shared: Shared,
}

impl Command {
    /// The files that its arguments name for reading.
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let own = match &self.verb {
            Some(Verb::Judge(args)) => [args.contest.as_ref(), args.file.as_ref()],
            Some(Verb::Table(args)) => [args.checkpoint.as_ref(), None],
            Some(Verb::Verify(args)) => [Some(&args.checkpoint), None],
            _ => [None, None],
        };
        self.shared.rules.iter().chain(own.into_iter().flatten())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub(super) struct Shared {
    /// Read rules from a file (may be repeated); a .game file needs no flag
    #[arg(short, long, global = true, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Give rules as text (may be repeated)
    #[arg(short = 'e', long, global = true, value_name = "TEXT")]
    pub define: Vec<String>,
    /// How to print the result; csv is for table and survey, and bfile for table
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,
    /// Write to this file in place of standard output, whole or not at all; for package, the folder
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The player who cannot move wins
    #[arg(long, global = true, alias = "misère")]
    pub misere: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Memory to use, such as 500M or 8G [default: half the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Time to take [default: 30; none for table, survey, verify, judge and package]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Bfile,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Emit {
    #[value(alias = "c++")]
    Cpp,
    Python,
    Rust,
}

impl From<Emit> for Language {
    fn from(language: Emit) -> Self {
        match language {
            Emit::Cpp => Self::Cpp,
            Emit::Python => Self::Python,
            Emit::Rust => Self::Rust,
        }
    }
}

#[derive(Subcommand)]
pub(super) enum Verb {
    /// Give a position's winner, its value and a winning move
    #[command(after_help = "Example:\n  sprague solve 'kayles(11) + nim(3)' --explain")]
    Solve(SolveArgs),
    /// Tabulate a family's values
    #[command(after_help = "Example:\n  sprague table wythoff --to 10")]
    Table(TableArgs),
    /// Find the simplest law for a family's value or winner
    #[command(
        after_help = "Example:\n  sprague find -e 'game half(n): move half(n - k) for k in 1..=n/2' --emit cpp"
    )]
    Find(FindArgs),
    /// Hold a law or a program against the rules
    #[command(
        after_help = "Example:\n  sprague check 'ruler(n)' --law 'lowbit(n)'\n  sprague check wythoff --program ./solution --input '1\\n{x} {y}\\n' --verdicts Alice,Bob"
    )]
    Check(CheckArgs),
    /// Prove a law for the whole family, or give the least counterexample
    #[command(
        after_help = "Example:\n  sprague prove -e 'game half(n): move half(n - k) for k in 1..=n/2' --explain"
    )]
    Prove(ProveArgs),
    /// Count the positions that each player wins
    #[command(
        after_help = "Example:\n  sprague count 'kayles(n) for n in 1..=1e18' --copies 3 --mod 1e9+7"
    )]
    Count(CountArgs),
    /// Find the misère quotient of a heap game, and prove its period
    #[command(after_help = "Example:\n  sprague quotient 0.123\n  sprague quotient 0.07 --to 24")]
    Quotient(FamilyArgs),
    /// Tell whether two positions are equal in every sum, or where two families part
    #[command(
        after_help = "Example:\n  sprague compare 'kayles(4)' 'nim(2) + nim(3)' --misere\n  sprague compare 0.161 0.36"
    )]
    Compare(CompareArgs),
    /// Answer a contest problem, write a program to submit, generate an input, or stress a solution
    #[command(
        after_help = "Example:\n  sprague judge problem.game --emit cpp\n  sprague judge zjoi2009 --generate --seed 1 --lost 0.5 | sprague judge zjoi2009"
    )]
    Judge(JudgeArgs),
    /// Write a setter's package: tests, answers, a solution, a validator and a statement of the input
    #[command(
        after_help = "Example:\n  sprague package problem.game -o stones --wrong 'python3 greedy.py'"
    )]
    Package(PackageArgs),
    /// Play a position against the engine
    #[command(after_help = "Example:\n  sprague play 'chomp(3, 5)'")]
    Play(PlayArgs),
    /// Sweep many take-and-break codes for periods
    #[command(after_help = "Example:\n  sprague survey '0.00..=0.77' --to 10000")]
    Survey(SurveyArgs),
    /// Hold a stretch of a code's checkpoint to the rules, given the heaps before it
    #[command(after_help = "Example:\n  sprague verify officers.checkpoint --from 1e6 --to 2e6")]
    Verify(VerifyArgs),
    /// List the catalogue, or print one game's rules
    #[command(after_help = "Example:\n  sprague games wythoff")]
    Games {
        /// A game of the catalogue
        name: Option<String>,
    },
    /// Evaluate an expression
    #[command(after_help = "Example:\n  sprague eval 'nim_mul(2 ** 64, 2 ** 64)'")]
    Eval {
        /// An expression in the rule language
        #[arg(allow_hyphen_values = true)]
        expression: String,
    },
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  sprague completions bash > ~/.local/share/bash-completion/completions/sprague"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  sprague manual | man -l -")]
    Manual,
}

#[derive(Args)]
pub(super) struct SolveArgs {
    /// A position, such as 'nim(3) + kayles(10)', or @FILE
    pub position: String,
    /// Ask only who wins, and how
    #[arg(long)]
    pub winner: bool,
    /// List the winning moves
    #[arg(long)]
    pub all: bool,
    /// Count the winning moves
    #[arg(long)]
    pub count: bool,
    /// Merge the moves in a component that leave the same components
    #[arg(long)]
    pub distinct: bool,
    /// Show the work
    #[arg(long)]
    pub explain: bool,
    /// Refuse to rest on a conjecture
    #[arg(long)]
    pub proved: bool,
    /// Give the genus too
    #[arg(long)]
    pub genus: bool,
    /// Give the misère canonical form too
    #[arg(long)]
    pub form: bool,
    /// Let play loop, and call endless play a draw
    #[arg(long, conflicts_with_all = ["winner", "all", "count", "distinct", "explain", "proved", "genus", "form"])]
    pub draws: bool,
}

#[derive(Args)]
pub(super) struct CompareArgs {
    /// A position, a position with variables, a game's name or a code
    pub left: String,
    /// Another
    pub right: String,
    /// The last value of the variables that have no clause
    #[arg(long, value_name = "N")]
    pub to: Option<String>,
}

#[derive(Args)]
pub(super) struct FamilyArgs {
    /// A position with variables, a game's name or a code [default: the only game in the rules, or the one that their
    /// problem plays]
    #[arg(default_value = "", hide_default_value = true)]
    pub family: String,
    /// The last value of the variables that have no clause
    #[arg(long, value_name = "N")]
    pub to: Option<String>,
}

#[derive(Args)]
pub(super) struct TableArgs {
    #[command(flatten)]
    pub family: FamilyArgs,
    /// Print only the count, the last and largest value, and the sum
    #[arg(long)]
    pub summary: bool,
    /// Tabulate winners in place of values
    #[arg(long)]
    pub winner: bool,
    /// List only the positions that the player to move loses
    #[arg(long, conflicts_with_all = ["plot", "emit"])]
    pub lost: bool,
    /// Draw the table in a .png or .svg file; with --winner, only the lost positions
    #[arg(long, value_name = "FILE", conflicts_with = "emit")]
    pub plot: Option<PathBuf>,
    /// Resume from this file, and save to it now and then, and on Ctrl-C, SIGTERM and SIGHUP
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Print the table as an array to paste
    #[arg(
        long,
        value_enum,
        value_name = "LANGUAGE",
        conflicts_with = "summary",
        ignore_case = true
    )]
    pub emit: Option<Emit>,
    /// Tabulate each member's genus
    #[arg(long, conflicts_with_all = ["summary", "winner", "lost", "plot", "checkpoint", "emit", "draws"])]
    pub genus: bool,
    /// Let play loop, and tabulate winners and draws
    #[arg(long, conflicts_with_all = ["summary", "plot", "checkpoint", "emit"])]
    pub draws: bool,
}

#[derive(Args)]
pub(super) struct FindArgs {
    #[command(flatten)]
    pub family: FamilyArgs,
    /// Look only for a law of the winner
    #[arg(long)]
    pub winner: bool,
    /// Look only for a law of the value, and do not settle for one of the winner
    #[arg(long, conflicts_with = "winner")]
    pub value: bool,
    /// Print the law as a function named `law`
    #[arg(long, value_enum, value_name = "LANGUAGE", ignore_case = true)]
    pub emit: Option<Emit>,
}

#[derive(Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    pub family: FamilyArgs,
    /// An expression in the variables, or what `find` printed [default: the game's own law]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub law: Option<String>,
    /// Run this command, with no shell, once for each position; it prints the value
    #[arg(long, value_name = "COMMAND", conflicts_with = "law")]
    pub program: Option<String>,
    /// The program's standard input, such as '1\n{x} {y}\n' [default: the variables on one line]
    #[arg(
        long,
        value_name = "TEMPLATE",
        requires = "program",
        allow_hyphen_values = true
    )]
    pub input: Option<String>,
    /// The words that the program prints when the first and the second player wins
    #[arg(long, value_name = "FIRST,SECOND", requires = "program", allow_hyphen_values = true, value_parser = verdicts)]
    pub verdicts: Option<[String; 2]>,
    /// The time for each run of the program [default: 5, and at most half of --time]
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Take YES and yes alike in the program's output
    #[arg(long, requires = "program")]
    pub ignore_case: bool,
}

#[derive(Args)]
pub(super) struct ProveArgs {
    /// A position with variables, a game's name or a code [default: the only game in the rules, or the one that their
    /// problem plays]
    #[arg(default_value = "", hide_default_value = true)]
    pub family: String,
    /// An expression in the variables, or what `find` printed [default: the game's own law, or one that is found]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub law: Option<String>,
    /// Prove only who wins
    #[arg(long)]
    pub winner: bool,
    /// State the proof in words
    #[arg(long)]
    pub explain: bool,
    /// Give the winning move as a formula, and prove it
    #[arg(long)]
    pub strategy: bool,
    /// Print the proof as a file for a proof assistant to check
    #[arg(long, value_enum, value_name = "LANGUAGE", ignore_case = true, conflicts_with_all = ["explain", "strategy"])]
    pub emit: Option<Assistant>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Assistant {
    #[value(alias = "lean4")]
    Lean,
}

#[derive(Args)]
#[command(group(ArgGroup::new("job").conflicts_with_all(["file", "explain", "validate"])), group(ArgGroup::new("seeded")))]
pub(super) struct JudgeArgs {
    /// A .game file that states a problem, or a built-in format: cf15c, zjoi2009 or nim-product [default: the problem
    /// in -r or -e]
    #[arg(value_name = "PROBLEM")]
    pub contest: Option<PathBuf>,
    /// The input [default: standard input]
    pub file: Option<PathBuf>,
    /// Add each value and move on standard error
    #[arg(long)]
    pub explain: bool,
    /// Refuse an output, an input or a program that would rest on a conjecture
    #[arg(long)]
    pub proved: bool,
    /// Print a whole program to submit
    #[arg(
        long,
        value_enum,
        value_name = "LANGUAGE",
        ignore_case = true,
        group = "job"
    )]
    pub emit: Option<Emit>,
    /// Hold the input strictly to its limits, promises, layout and spelling, and answer nothing
    #[arg(long, conflicts_with = "explain")]
    pub validate: bool,
    /// Hold the rules to each pair NAME.in and NAME.out or NAME.ans in this folder
    #[arg(long, value_name = "FOLDER", group = "job")]
    pub samples: Option<PathBuf>,
    /// Write a random valid input
    #[arg(long, groups = ["job", "seeded"])]
    pub generate: bool,
    /// Run this command, with no shell, on generated inputs, and shrink the first on which it is wrong
    #[arg(long, value_name = "COMMAND", groups = ["job", "seeded"])]
    pub program: Option<String>,
    /// The same seed gives the same input
    #[arg(long, value_name = "S", requires = "seeded", default_value_t = 0)]
    pub seed: u64,
    /// The share of generated positions that the second player wins, from 0 to 1
    #[arg(
        long,
        value_name = "SHARE",
        requires = "generate",
        default_value_t = 0.5
    )]
    pub lost: f64,
    /// How large a generated input is
    #[arg(long, value_enum, requires = "generate", default_value_t = Size::Max, ignore_case = true)]
    pub size: Size,
    /// The time for each run of the program [default: 5, and at most half of --time]
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Take YES and yes alike in the program's output
    #[arg(long, requires = "program")]
    pub ignore_case: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Size {
    Small,
    Max,
}

#[derive(Args)]
pub(super) struct PackageArgs {
    /// Whose layout the package gets
    #[arg(long = "as", value_enum, value_name = "JUDGE", default_value_t = Layout::Icpc, ignore_case = true)]
    pub layout: Layout,
    /// The problem's title [default: the name of the .game file]
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// Take the samples from this folder, as pairs NAME.in and NAME.out or NAME.ans
    #[arg(long, value_name = "FOLDER")]
    pub samples: Option<PathBuf>,
    /// Add tests until this command, run with no shell, fails one (may be repeated)
    #[arg(long, value_name = "COMMAND")]
    pub wrong: Vec<String>,
    /// The time for each run of a wrong solution [default: 5, and at most half of --time]
    #[arg(long, value_name = "SECONDS", requires = "wrong", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Take YES and yes alike in a wrong solution's output
    #[arg(long, requires = "wrong")]
    pub ignore_case: bool,
    /// Refuse answers that would rest on a conjecture
    #[arg(long)]
    pub proved: bool,
    /// The same seed gives the same tests
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Layout {
    Icpc,
    Polygon,
    Oj,
}

#[derive(Args)]
pub(super) struct PlayArgs {
    /// A position, such as 'nim(3) + kayles(10)', or @FILE
    pub position: String,
    /// Let the engine start
    #[arg(long)]
    pub second: bool,
}

#[derive(Args)]
pub(super) struct CountArgs {
    #[command(flatten)]
    pub family: FamilyArgs,
    /// Count ordered sums of K members
    #[arg(long, value_name = "K")]
    pub copies: Option<String>,
    /// Reduce the counts modulo M
    #[arg(long = "mod", value_name = "M")]
    pub modulus: Option<String>,
    /// Add up an expression in the variables over each player's wins
    #[arg(
        long,
        value_name = "EXPR",
        allow_hyphen_values = true,
        conflicts_with = "copies"
    )]
    pub sum: Option<String>,
}

#[derive(Args)]
pub(super) struct SurveyArgs {
    /// Codes and ranges, such as '0.000..=0.777' or '0.16, 0.56'; @FILE; or subtraction sets, such as '[1, a] for a in 2..=9'
    #[arg(required = true)]
    pub codes: Vec<String>,
    /// The last heap to compute
    #[arg(long, value_name = "N")]
    pub to: String,
    /// Do only part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
    /// Keep a checkpoint in this folder for each finite code that splits a heap in two, and resume from it
    #[arg(long, value_name = "FOLDER")]
    pub checkpoint: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct VerifyArgs {
    /// A checkpoint that `table --summary` or `survey` keeps for a code
    pub checkpoint: PathBuf,
    /// The first heap to verify
    #[arg(long, value_name = "N", default_value = "0")]
    pub from: String,
    /// The last heap to verify [default: the last in the file]
    #[arg(long, value_name = "N")]
    pub to: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim_end_matches('s').parse() {
        Ok(seconds) if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a positive number of seconds, or inf"),
    }
}

/// Bytes, written as `500M`, `500MB` or `500MiB`. Each unit is 1024 of the one before.
fn size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let written = upper.trim_end_matches('B').trim_end_matches('I');
    let scaled = "KMGT"
        .chars()
        .zip(1..)
        .find_map(|(unit, power)| Some((written.strip_suffix(unit)?, power)));
    let (number, power) = scaled.unwrap_or((written, 0));
    match number
        .trim()
        .parse()
        .map(|number: f64| number * 1024_f64.powi(power))
    {
        Ok(bytes) if bytes >= LEAST_MEMORY => Ok(bytes as u64),
        _ => Err("expected a size of at least 1M, such as 500M or 8G"),
    }
}

fn verdicts(text: &str) -> Result<[String; 2], &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [first, second] if first != second && !first.is_empty() && !second.is_empty() => {
            Ok([first, second].map(String::from))
        }
        _ => Err("expected two different words, such as Alice,Bob"),
    }
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    match text
        .split('/')
        .map(|number| number.trim().parse())
        .collect::<Vec<_>>()[..]
    {
        [Ok(part), Ok(parts)] if (1..=parts).contains(&part) => Ok((part, parts)),
        _ => Err("expected I/N with I from 1 to N, such as 2/8"),
    }
}
