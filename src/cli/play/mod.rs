//! A game between the user and the engine.

mod boards;
mod referee;

use std::io::{self, BufRead, IsTerminal, Read, Write};

use super::args::PlayArgs;
use super::{Failure, Outcome, progress, warn};
use crate::base::{Budget, OrLimit, text};
use crate::lang::{Piece, Position};
use crate::query::Time;
use crate::query::solver::{Need, Solver, Step};
use crate::{Certainty, Context, Error, ErrorKind, Result};
use boards::Surface;
use referee::Referee;

/// With more moves than this there is no list, and the user types one.
const MOST_LISTED: usize = 40;
const MOST_DRAWN_BOARDS: usize = 12;
/// A longer position or move is shown with its middle left out.
const LONGEST_SHOWN: usize = 4000;
const COMMANDS: &str = "Type `hint`, `undo`, `help` or `quit` at any turn.";

pub(super) fn run(context: &Context, args: &PlayArgs, out: &mut impl Write) -> Outcome {
    let session = context.open(Time::Limited)?;
    let (position, solver) = session.position(&args.position)?;
    let ending = if solver.misere { "wins" } else { "loses" };
    writeln!(out, "The player who cannot move {ending}. {COMMANDS}")?;
    Game { context, solver, position, earlier: Vec::new(), out }.play(!args.second)?;
    out.flush()?;
    warn(session.program.warning().map(str::to_owned).as_slice());
    Ok(())
}

struct Game<'g, W> {
    context: &'g Context,
    solver: Solver<'g>,
    position: Position,
    /// The position before each of the user's moves.
    earlier: Vec<Position>,
    out: &'g mut W,
}

/// The first moves of a position.
struct Menu {
    steps: Vec<Step>,
    /// Whether there are no others.
    complete: bool,
}

enum Choice {
    Move(Step),
    Undo(Position),
    Quit,
}

/// What the engine makes of a position.
enum Advice {
    Win(Step, Certainty),
    Lost(Certainty),
    Unknown,
}

impl<W: Write> Game<'_, W> {
    fn play(&mut self, mut users_turn: bool) -> Outcome {
        loop {
            let menu = self.menu()?;
            if menu.complete && menu.steps.is_empty() {
                self.show_position()?;
                let stuck = if users_turn { "You cannot move" } else { "The engine cannot move" };
                let result = if users_turn == self.solver.misere { "You win" } else { "The engine wins" };
                return Ok(writeln!(self.out, "{stuck}. {result}.")?);
            }
            if users_turn || self.earlier.is_empty() {
                self.show_position()?;
            }
            match if users_turn { self.ask(menu)? } else { Choice::Move(self.answer(menu)?) } {
                Choice::Move(step) => {
                    let mover = if users_turn { "You" } else { "Engine" };
                    writeln!(self.out, "{mover}: {}", self.describe(&step))?;
                    self.earlier.extend(users_turn.then(|| self.position.clone()));
                    self.make(step)?;
                    users_turn = !users_turn;
                }
                Choice::Undo(position) => self.position = position,
                Choice::Quit => return Ok(writeln!(self.out, "The game is left unfinished.")?),
            }
        }
    }

    /// Each piece of work has the whole time limit, however long the user has thought.
    fn budget(&self) -> Budget {
        self.context.budget(Time::Limited)
    }

    fn menu(&self) -> Result<Menu> {
        let (budget, mut steps) = (self.budget().slice(referee::SECONDS), Vec::<Step>::new());
        let walk = self.position.iter().enumerate().try_for_each(|(index, term)| {
            Solver::steps(self.solver.program, index, &term.piece, &budget, &mut |step| {
                if !steps.iter().any(|listed| listed.from == step.from && listed.to == step.to) {
                    steps.push(step);
                }
                if steps.len() > MOST_LISTED { Err(Error::stop()) } else { Ok(()) }
            })
        });
        Ok(Menu { complete: Error::stopped(walk).or_limit()? == Some(false), steps })
    }

    /// Plays a move, and clears away the heaps that it leaves with no moves.
    fn make(&mut self, mut step: Step) -> Result<()> {
        let budget = self.budget().slice(referee::SECONDS);
        let (mut referee, mut kept) = (Referee::new(&self.solver, &budget), Vec::new());
        for term in step.to {
            let spent = match &term.piece {
                Piece::One(heap) if Surface::of(&self.solver, &term.piece).is_none() => {
                    referee.is_spent(heap).or_limit()?
                }
                _ => None,
            };
            kept.extend((spent != Some(true)).then_some(term));
        }
        step.to = kept;
        self.position = step.after(&self.position);
        Ok(())
    }

    fn advise(&mut self) -> Result<Advice> {
        let budget = self.budget();
        let advice = match self.solver.position(&self.position, Need::Winner, &budget).or_limit()? {
            Some(known) if known.first_wins() => {
                let step = self.solver.try_winning_step(&self.position, &known, &budget)?;
                step.map_or(Advice::Unknown, |step| Advice::Win(step, known.basis.certainty()))
            }
            Some(known) => Advice::Lost(known.basis.certainty()),
            None => Advice::Unknown,
        };
        progress::clear();
        Ok(advice)
    }

    /// The engine's move. With no win in sight it takes a late one from the menu, which tends to leave the most.
    fn answer(&mut self, mut menu: Menu) -> Result<Step, Failure> {
        self.out.flush()?;
        match self.advise()? {
            Advice::Win(step, _) => return Ok(step),
            Advice::Lost(_) => {}
            Advice::Unknown => {
                writeln!(self.out, "The engine cannot find the best move within the limits, and guesses.")?
            }
        }
        Ok(menu.steps.pop().ok_or_else(|| Error::limit("the engine cannot find any move within the limits"))?)
    }

    fn ask(&mut self, mut menu: Menu) -> Result<Choice, Failure> {
        self.show_menu(&menu)?;
        loop {
            let Some(line) = self.read_line()? else { return Ok(Choice::Quit) };
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(Choice::Quit),
                "undo" | "u" => match self.earlier.pop() {
                    Some(position) => return Ok(Choice::Undo(position)),
                    None => writeln!(self.out, "There is no move of yours to undo.")?,
                },
                "hint" | "h" => self.hint(&mut menu)?,
                "help" | "?" => {
                    self.show_menu(&menu)?;
                    writeln!(self.out, "{COMMANDS}")?;
                }
                _ => match self.read_move(&line, &menu) {
                    Ok(step) => return Ok(Choice::Move(step)),
                    Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error.into()),
                    Err(error) => {
                        progress::clear();
                        writeln!(self.out, "Not played: {error}")?;
                    }
                },
            }
        }
    }

    fn hint(&mut self, menu: &mut Menu) -> Outcome {
        let doubt = |certainty| if certainty == Certainty::Proved { "" } else { " (conjectured)" };
        match self.advise()? {
            Advice::Win(step, certainty) => {
                writeln!(self.out, "A winning move{}: {}", doubt(certainty), self.describe(&step))?;
                // The move is known to be legal, even if a search of the rules would never come to it.
                menu.steps.extend((!menu.complete).then_some(step));
            }
            Advice::Lost(certainty) => writeln!(self.out, "Every move loses against best play{}.", doubt(certainty))?,
            Advice::Unknown => writeln!(self.out, "No hint can be found within the limits.")?,
        }
        Ok(())
    }

    fn read_move(&self, line: &str, menu: &Menu) -> Result<Step> {
        if menu.complete && line.bytes().all(|byte| byte.is_ascii_digit()) {
            let picked = line.parse::<usize>().ok().and_then(|number| menu.steps.get(number.checked_sub(1)?));
            let unlisted = || Error::input(format!("the moves are numbered from 1 to {}", menu.steps.len()));
            return picked.cloned().ok_or_else(unlisted);
        }
        if let Some(step) = menu.steps.iter().find(|step| self.describe(step) == line) {
            return Ok(step.clone());
        }
        let budget = self.budget().slice(referee::SECONDS);
        let mut referee = Referee::new(&self.solver, &budget);
        match boards::Cells::parse(line) {
            Some(cells) if self.surfaces().next().is_some() => {
                cells.step(&self.surfaces().collect::<Vec<_>>(), &mut referee)
            }
            _ => referee.typed(line, &self.position, &menu.steps),
        }
    }

    /// The next line, or `None` at the end of the input. Input that a terminal does not show is echoed.
    fn read_line(&mut self) -> io::Result<Option<String>> {
        write!(self.out, "> ")?;
        self.out.flush()?;
        let mut bytes = Vec::new();
        let ended = io::stdin().lock().take(text::MAX_BYTES as u64).read_until(b'\n', &mut bytes)? == 0;
        let line = String::from_utf8_lossy(&bytes).trim_matches(text::is_space).to_owned();
        if ended || !io::stdin().is_terminal() {
            writeln!(self.out, "{}", text::shortened(&line))?;
        }
        Ok((!ended).then_some(line))
    }

    /// The position's boards, each with the index of its term.
    fn surfaces(&self) -> impl Iterator<Item = (usize, Surface)> {
        self.position
            .iter()
            .enumerate()
            .filter_map(|(index, term)| Some((index, Surface::of(&self.solver, &term.piece)?)))
    }

    /// The move as it can be typed.
    fn describe(&self, step: &Step) -> String {
        let program = self.solver.program;
        match Surface::of(&self.solver, &step.from).and_then(|surface| surface.describe(step, &self.solver)) {
            Some(cells) if self.surfaces().nth(1).is_none() => cells,
            Some(cells) => format!("{}: {cells}", self.surfaces().take_while(|&(term, _)| term <= step.term).count()),
            None => format!("{} -> {}", program.show_piece(&step.from), program.show(&step.to)),
        }
    }

    fn show_position(&mut self) -> io::Result<()> {
        progress::clear();
        let surfaces: Vec<_> = self.surfaces().take(MOST_DRAWN_BOARDS).collect();
        let written = self.solver.program.show(&self.position);
        let all_drawn = surfaces.len() == self.position.len();
        writeln!(self.out, "\nPosition: {}", if all_drawn { text::shortened(&written) } else { legible(written) })?;
        for (number, (_, surface)) in (1..).zip(&surfaces) {
            if surfaces.len() > 1 {
                writeln!(self.out, "Board {number}:")?;
            }
            surface.picture().iter().try_for_each(|row| writeln!(self.out, "  {row}"))?;
        }
        Ok(())
    }

    fn show_menu(&mut self, menu: &Menu) -> io::Result<()> {
        if menu.complete {
            for (number, step) in (1..).zip(&menu.steps) {
                writeln!(self.out, "{number:>3}. {}", legible(self.describe(step)))?;
            }
            return writeln!(self.out, "Pick a move by its number, or type it.");
        }
        match menu.steps.last() {
            Some(step) => writeln!(self.out, "Type a move, such as `{}`.", legible(self.describe(step))),
            None => writeln!(self.out, "Type a move, as `FROM -> TO`."),
        }
    }
}

fn legible(written: String) -> String {
    if written.len() <= LONGEST_SHOWN { written } else { text::shortened(&written) }
}
