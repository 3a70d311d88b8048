//! The dialogue of a game between the user and the engine.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use super::args::PlayArgs;
use super::language::{localised, localised_error};
use super::output::warn;
use super::progress;
use super::status::{Ending, Failure};
use crate::base::text;
use crate::ir::Position;
use crate::query::Time;
use crate::query::play::{Advice, Match, Menu};
use crate::solve::Step;
use crate::{Certainty, Context, Error, ErrorKind, Result};

const COMMANDS: &str = "Type `hint`, `undo`, `help` or `quit` at any turn.";

pub(super) fn run(context: &Context, args: &PlayArgs, out: &mut impl Write) -> Ending {
    let session = context.open(Time::Limited)?;
    let state = Match::new(context, &session, &args.position)?;
    let result = if state.is_misere() { "wins" } else { "loses" };
    let opening = format!("The player who cannot move {result}. {COMMANDS}");
    writeln!(out, "{}", localised(opening))?;
    Game {
        state,
        earlier: Vec::new(),
        out,
    }
    .play(!args.second)?;
    out.flush()?;
    warn(session.program.warning().map(str::to_owned).as_slice());
    Ok(())
}

struct Game<'g, W> {
    state: Match<'g>,
    /// The position before each of the user's moves.
    earlier: Vec<Position>,
    out: &'g mut W,
}

enum Choice {
    Move(Step),
    Undo(Position),
    Quit,
}

impl<W: Write> Game<'_, W> {
    fn play(&mut self, mut users_turn: bool) -> Ending {
        loop {
            let menu = self.state.menu()?;
            if menu.complete && menu.steps.is_empty() {
                self.show_position()?;
                let stuck = if users_turn {
                    "You cannot move"
                } else {
                    "The engine cannot move"
                };
                let result = if users_turn == self.state.is_misere() {
                    "You win"
                } else {
                    "The engine wins"
                };
                return Ok(self.say(format!("{stuck}. {result}."))?);
            }
            if users_turn || self.earlier.is_empty() {
                self.show_position()?;
            }
            let choice = if users_turn {
                self.users_choice(menu)?
            } else {
                Choice::Move(self.engines_move(menu)?)
            };
            match choice {
                Choice::Move(step) => {
                    let mover = if users_turn { "You" } else { "Engine" };
                    self.say(format!("{mover}: {}", self.describe(&step)))?;
                    if users_turn {
                        self.earlier.push(self.state.position.clone());
                    }
                    self.state.make(step)?;
                    users_turn = !users_turn;
                }
                Choice::Undo(position) => self.state.position = position,
                Choice::Quit => return Ok(self.say("The game is left unfinished.")?),
            }
        }
    }

    fn say(&mut self, words: impl Display) -> io::Result<()> {
        writeln!(self.out, "{}", localised(words))
    }

    fn describe(&self, step: &Step) -> String {
        text::legible(&self.state.describe(step))
    }

    fn advise(&mut self) -> Result<Advice> {
        self.state.advise().inspect(|_| progress::clear())
    }

    /// A winning move if one is found. Otherwise the menu's last, which tends to leave the largest position.
    fn engines_move(&mut self, mut menu: Menu) -> Result<Step, Failure> {
        self.out.flush()?;
        match self.advise()? {
            Advice::Win(step, _) => return Ok(step),
            Advice::Lost(_) => {}
            Advice::Unknown => {
                self.say("The engine cannot find the best move within the limits, and guesses.")?
            }
        }
        Ok(menu
            .steps
            .pop()
            .ok_or_else(|| Error::limit("the engine cannot find any move within the limits"))?)
    }

    fn users_choice(&mut self, mut menu: Menu) -> Result<Choice, Failure> {
        self.show_menu(&menu)?;
        loop {
            let Some(line) = self.read_line()? else {
                return Ok(Choice::Quit);
            };
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(Choice::Quit),
                "undo" | "u" => match self.earlier.pop() {
                    Some(position) => return Ok(Choice::Undo(position)),
                    None => self.say("There is no move of yours to undo.")?,
                },
                "hint" | "h" => self.hint(&mut menu)?,
                "help" | "?" => {
                    self.show_menu(&menu)?;
                    self.say(COMMANDS)?;
                }
                _ => match self.state.read_move(&line, &menu) {
                    Ok(step) => return Ok(Choice::Move(step)),
                    Err(error) if error.kind() == ErrorKind::Interrupted => {
                        return Err(error.into());
                    }
                    Err(error) => {
                        progress::clear();
                        writeln!(
                            self.out,
                            "{}",
                            localised_error(format!("Not played: {error}"))
                        )?;
                    }
                },
            }
        }
    }

    fn hint(&mut self, menu: &mut Menu) -> Ending {
        let doubt = |certainty| {
            if certainty == Certainty::Proved {
                ""
            } else {
                " (conjectured)"
            }
        };
        match self.advise()? {
            Advice::Win(step, certainty) => {
                self.say(format!(
                    "A winning move{}: {}",
                    doubt(certainty),
                    self.describe(&step)
                ))?;
                // The menu must accept the hinted move, which a search through the options might never reach.
                if !menu.complete {
                    menu.steps.push(step);
                }
            }
            Advice::Lost(certainty) => self.say(format!(
                "Every move loses against best play{}.",
                doubt(certainty)
            ))?,
            Advice::Unknown => self.say("No hint can be found within the limits.")?,
        }
        Ok(())
    }

    /// The next line, or `None` at the end of the input. Input that a terminal does not show is echoed.
    fn read_line(&mut self) -> io::Result<Option<String>> {
        write!(self.out, "> ")?;
        self.out.flush()?;
        let mut bytes = Vec::new();
        let ended = io::stdin()
            .lock()
            .take(text::MAX_BYTES as u64)
            .read_until(b'\n', &mut bytes)?
            == 0;
        let line = String::from_utf8_lossy(&bytes)
            .trim_matches(text::is_space)
            .to_owned();
        if ended || !io::stdin().is_terminal() {
            writeln!(self.out, "{}", text::shortened(&line))?;
        }
        Ok((!ended).then_some(line))
    }

    fn show_position(&mut self) -> io::Result<()> {
        progress::clear();
        let (written, pictures) = self.state.show();
        self.say(format!("\nPosition: {written}"))?;
        for (number, picture) in (1..).zip(&pictures) {
            if pictures.len() > 1 {
                self.say(format!("Board {number}:"))?;
            }
            picture
                .iter()
                .try_for_each(|row| writeln!(self.out, "  {row}"))?;
        }
        Ok(())
    }

    fn show_menu(&mut self, menu: &Menu) -> io::Result<()> {
        if menu.complete {
            for (number, step) in (1..).zip(&menu.steps) {
                writeln!(self.out, "{number:>3}. {}", self.describe(step))?;
            }
            return self.say("Pick a move by its number, or type it.");
        }
        match menu.steps.last() {
            Some(step) => self.say(format!("Type a move, such as `{}`.", self.describe(step))),
            None => self.say("Type a move, as `FROM -> TO`."),
        }
    }
}
