//! The rules and limits that requests share.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use num_bigint::BigUint;

use super::report::integer;
use crate::base::{Budget, Error, Int, Limits, Progress, Result, Source, text};
use crate::games::catalogue;
use crate::games::octal::Code;
use crate::ir::{
    Family, Formula, Function, Game, GameId, Machine, Position, Program, Run, Sort, Statement,
    Value,
};
use crate::lang::{self, Text};
use crate::law::{Laws, Subject};
use crate::rewrite;
use crate::solve::Solver;

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Rules and limits, and the methods that answer requests under them.
///
/// ```
/// use sprague::{Context, Solve};
///
/// let context = Context::new().rules("half.game", "game half(n): move half(n - k) for k in 1..=n/2");
/// assert_eq!(context.solve(&Solve::new("half(10)"))?.value, Some(5.into()));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Context {
    rules: Vec<Text>,
    pub(super) misere: bool,
    proved: bool,
    /// `None` until it is set, so that each request can have its own default.
    time: Option<Option<Duration>>,
    /// All the other limits.
    pub(crate) limits: Limits,
    reads_files: bool,
    /// The budget that all requests share, once the clock is started.
    started: Option<Budget>,
}

/// The time that a request has unless the context says otherwise.
#[derive(Clone, Copy)]
pub(crate) enum Time {
    Limited,
    Unlimited,
}

impl Context {
    /// The catalogue alone, under normal play and the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds rules. Errors call them `name`, and arise when a request is made.
    pub fn rules(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.rules.push(Text {
            source: Source::new(name, text),
            reads_files: self.reads_files,
        });
        self
    }

    /// Adds the rules in a file of UTF-8 or marked UTF-16.
    pub fn rules_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = text::read_path(path, &self.budget(Time::Unlimited))?;
        self.rules
            .push(Text::closed(path.display().to_string(), text));
        Ok(self)
    }

    /// Makes the player who cannot move the winner.
    pub fn misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// Lets no output, input or program for a `problem` rest on a conjecture. A request that would need one is a limit.
    pub fn proved(self, proved: bool) -> Self {
        Self { proved, ..self }
    }

    /// Limits the time of each request, or with `None` lifts the limit. The default is 30 s, and none for tables.
    pub fn time(self, limit: Option<Duration>) -> Self {
        Self {
            time: Some(limit),
            started: None,
            ..self
        }
    }

    /// Limits how many bytes the process may grow by during a request. The default is half the machine's memory.
    pub fn memory(self, bytes: u64) -> Self {
        Self {
            limits: Limits {
                memory: Some(bytes),
                ..self.limits
            },
            ..self
        }
    }

    /// Limits the threads. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            limits: Limits {
                threads: Some(threads),
                ..self.limits
            },
            ..self
        }
    }

    /// Lets `@FILE` read files, in requests and in rules added from here on. It is off, since text may be untrusted.
    pub fn read_files(self, allowed: bool) -> Self {
        Self {
            reads_files: allowed,
            ..self
        }
    }

    /// Has `watcher` called, on any thread, some 50 times a second during long work. `Break` interrupts the work.
    pub fn watch(
        self,
        watcher: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self {
            limits: Limits {
                watcher: Some(Arc::new(watcher)),
                ..self.limits
            },
            ..self
        }
    }

    /// The value of an expression, written as the language reads it.
    ///
    /// ```
    /// assert_eq!(sprague::Context::new().eval("[d for d in divisors(12) if d > 3]")?, "[4, 6, 12]");
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn eval(&self, expression: &str) -> Result<String> {
        let session = self.open(Time::Limited)?;
        let Session {
            program, budget, ..
        } = &session;
        let formula = lang::expression(program, &session.text("expression", expression), budget)?;
        let value = match Machine::new(program, budget).evaluate(&formula)? {
            Value::Range(range) if range.length <= 1000 => {
                Value::list(Value::Range(range).items(budget)?)?
            }
            value => value,
        };
        program.show_value(&value, budget)
    }

    /// The same limits, with no name of the user's to hide the catalogue's.
    pub(super) fn without_rules(&self) -> Self {
        Self {
            rules: Vec::new(),
            ..self.clone()
        }
    }

    /// Starts one clock for all later requests. Setting the time gives each its own again.
    pub(crate) fn start(self, default: Time) -> Self {
        Self {
            started: Some(self.budget(default)),
            ..self
        }
    }

    pub(crate) fn budget(&self, default: Time) -> Budget {
        if let Some(budget) = &self.started {
            return budget.clone();
        }
        let time = self
            .time
            .unwrap_or(matches!(default, Time::Limited).then_some(DEFAULT_TIME));
        Budget::new(Limits {
            time,
            ..self.limits.clone()
        })
    }

    /// Starts the clock and loads the rules.
    pub(crate) fn open(&self, default: Time) -> Result<Session<'_>> {
        let budget = self.budget(default);
        let mut program = catalogue::program()?;
        lang::load(&mut program, &self.rules, &budget)?;
        Ok(Session {
            context: self,
            program,
            budget,
            laws: Rc::default(),
            request_warning: OnceLock::new(),
        })
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules: Vec<_> = self.rules.iter().map(|text| &text.source.name).collect();
        f.debug_struct("Context")
            .field("rules", &rules)
            .field("misere", &self.misere)
            .finish_non_exhaustive()
    }
}

/// One request's program and budget.
pub(crate) struct Session<'c> {
    context: &'c Context,
    pub program: Program,
    pub budget: Budget,
    laws: Rc<Laws>,
    request_warning: OnceLock<&'static str>,
}

impl Session<'_> {
    pub(crate) fn text(&self, name: &str, text: &str) -> Text {
        Text {
            source: Source::new(name, text),
            reads_files: self.context.reads_files,
        }
    }

    /// The same request on the problem as it is rewritten to run at full size, unless no rewriting applies.
    pub(crate) fn at_full_size(&self) -> Result<Option<Self>> {
        let program = rewrite::at_full_size(&self.program, self.is_misere(), &self.budget)?;
        Ok(program.map(|program| Self {
            context: self.context,
            program,
            budget: self.budget.clone(),
            laws: Rc::default(),
            request_warning: OnceLock::new(),
        }))
    }

    /// Whether every position is to be played misère.
    pub(crate) fn is_misere(&self) -> bool {
        self.context.misere
    }

    /// Whether a problem's answers may rest on a conjecture.
    pub(crate) fn may_conjecture(&self) -> bool {
        !self.context.proved
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.program
            .warning()
            .into_iter()
            .chain(self.request_warning.get().copied())
            .map(str::to_owned)
            .collect()
    }

    /// A table's name as a checkpoint of format 1 stores it: with the user's rules, and every run of spaces as one.
    pub(super) fn with_rules(&self, name: &str) -> String {
        let rules = text::joined(
            self.context
                .rules
                .iter()
                .flat_map(|text| text.source.text.split_whitespace()),
            " ",
        );
        if rules.is_empty() {
            name.into()
        } else {
            format!("{name}, under: {rules}")
        }
    }

    /// A solver for positions of these games. Where they may differ in convention, [`Solver::playing`] chooses.
    pub(crate) fn solver(&self, games: impl IntoIterator<Item = GameId>) -> Solver<'_> {
        let program = &self.program;
        let solver = if self.context.misere {
            Solver::new(program, true)
        } else {
            Solver::as_declared(program, games)
        };
        solver.sharing(&self.laws)
    }

    /// What a law of `family` is about, and a solver for it.
    pub(crate) fn subject<'a>(
        &'a self,
        family: &'a Family,
        to: Option<&BigUint>,
    ) -> (Subject<'a>, Solver<'a>) {
        let solver = self.solver(family.games(&self.program));
        (
            Subject {
                bound: to.map(integer),
                ..Subject::new(&self.program, family, solver.misere)
            },
            solver,
        )
    }

    /// Reads a user's function of these variables, and adds the definitions that come with it. Errors call it `name`.
    pub(super) fn read_law(
        &mut self,
        name: &str,
        law: &str,
        variables: &[String],
    ) -> Result<Arc<Function>> {
        let text = self.text(name, law);
        lang::law(&mut self.program, &text, variables, &self.budget)
    }

    /// A position, and a solver for it.
    pub(crate) fn position(&self, text: &str) -> Result<(Position, Solver<'_>)> {
        self.written_out(self.formula(text)?)
    }

    /// The tree of a position's text.
    pub(super) fn formula(&self, text: &str) -> Result<Formula> {
        lang::position(&self.program, &self.text("position", text), &self.budget)
    }

    /// The position that a tree gives, and a solver for it.
    pub(super) fn written_out(&self, formula: Formula) -> Result<(Position, Solver<'_>)> {
        let (position, aliases) = Machine::new(&self.program, &self.budget).position(&formula)?;
        drop(formula);
        let mut solver = self.solver(position.iter().map(|term| term.piece.sample().game));
        solver.note_aliases(aliases);
        Ok((self.program.with_runs(position), solver))
    }

    /// The family's members, if they are one line.
    pub(crate) fn only_line(&self, family: &Family, bound: &Int) -> Result<Option<Run>> {
        family.only_line(&mut Machine::new(&self.program, &self.budget), bound)
    }

    /// The family of a request whose variables without a clause end at `to`.
    pub(crate) fn family_to(&self, written: &str, to: Option<&BigUint>) -> Result<Family> {
        let family = self.family(written)?;
        if to.is_some() && family.unbounded.is_none() {
            self.request_warning.get_or_init(
                || "`--to` has no effect, since it bounds only variables with no clause",
            );
        }
        Ok(family)
    }

    /// The one game that the rules' problem plays. An argument that is the same constant in every call is kept.
    fn played_family(&self) -> Result<Option<String>> {
        let program = &self.program;
        let Some(problem) = &program.problem else {
            return Ok(None);
        };
        let [played] = problem.games(program)[..] else {
            return Ok(None);
        };
        let mut calls = Vec::new();
        for root in problem.statements.iter().flat_map(Statement::nodes) {
            root.walk(&mut |node| {
                if node.called_game() == Some(played) {
                    calls.push(node);
                }
            });
        }
        let Game { name, params, .. } = program.game(played);
        let mut constants = Vec::new();
        for place in 0..calls.first().map_or(params.len(), |call| call.args.len()) {
            let mut values = calls
                .iter()
                .map(|call| Machine::closed(program, call.args.get(place)?, &self.budget));
            let first = values.next().flatten();
            constants.push(if values.all(|value| value == first) {
                first
            } else {
                None
            });
        }
        // A family needs a variable. The call of a coin board has only constants.
        if constants.iter().all(Option::is_some) {
            constants.fill(None);
        }
        let mut args = Vec::new();
        for (place, constant) in constants.iter().enumerate() {
            args.push(match constant {
                Some(value) => program.show_value(value, &self.budget)?,
                None => program.variable_name(params, place),
            });
        }
        Ok(Some(format!("{name}({})", text::joined(args, ", "))))
    }

    /// A family, written in full or as a game's name, a code, or nothing.
    pub(crate) fn family(&self, written: &str) -> Result<Family> {
        let program = &self.program;
        let short = written.trim();
        let call = |game: &Game| {
            format!(
                "{}({})",
                game.name,
                text::joined(
                    (0..game.params.len()).map(|slot| program.variable_name(&game.params, slot)),
                    ", "
                )
            )
        };
        let is_code = short.contains('.')
            && !short.contains('(')
            && (!short.contains(' ') || short.contains('{'))
            && short.starts_with(|first: char| ".{*".contains(first) || first.is_ascii_digit());
        let full = match (program.game_named(short), program.user_games()) {
            (Some(game), _) => call(program.game(game)),
            _ if is_code => format!("octal(\"{}\", n)", Code::parse(short)?.spelled()),
            _ if !short.is_empty() => written.to_owned(),
            (_, [only]) => call(only),
            _ if let Some(played) = self.played_family()? => played,
            (_, []) => {
                return Err(Error::input("no family is named")
                    .help("name one, as in `kayles`, or give rules with `-r FILE` or `-e TEXT`"));
            }
            (_, games) => {
                let names = text::joined(games.iter().map(|game| &game.name), ", ");
                return Err(Error::input(
                    "the rules define several games, so the family must be named",
                )
                .help(format!("choose from {names}")));
            }
        };
        if !short.is_empty()
            && full == written
            && short
                .chars()
                .all(|character| character == '_' || character.is_alphanumeric())
            && !program.is_global(short)
        {
            return Err(Error::input(format!(
                "there is no game named `{}`",
                text::shortened(short)
            ))
            .suggest(short, program.global_names()));
        }
        lang::family(program, &self.text("family", &full), &self.budget)
    }
}

/// As [`needed_bound`], but a lone integer may rise until the answer is known.
pub(super) fn open_bound(family: &Family, to: Option<&BigUint>) -> Result<Int> {
    if to.is_none() && family.sorts == [Sort::Integer] {
        Ok(i64::MAX.into())
    } else {
        needed_bound(family, to)
    }
}

/// The last value of the variables that have no clause, which a request for every member needs.
pub(super) fn needed_bound(family: &Family, to: Option<&BigUint>) -> Result<Int> {
    match (to, &family.unbounded) {
        (Some(to), _) => Ok(integer(to)),
        (None, None) => Ok(Int::ZERO),
        (None, Some(name)) => Err(Error::input(format!("`{name}` has no bound")).help(format!(
            "add `--to 100`, or a clause such as `for {name} in 0..=100`"
        ))),
    }
}
