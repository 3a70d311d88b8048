//! Solving one position.

use std::fmt;

use num_bigint::BigUint;
use serde::Serialize;

use super::as_json;
use super::explain::explain;
use super::genus::Genera;
use super::report::{lines, natural};
use super::{Certainty, Context, Player, Session, Time};
use crate::Nimber;
use crate::base::{Budget, Error, Int, OrLimit, Result, Walked, effort, stop_if, text};
use crate::count::{RangeSum, WrittenMove, range_sum};
use crate::games::catalogue;
use crate::ir::{Piece, Program, Term};
use crate::solve::{Grounds, Need, Solved, Solver, Step};

/// The list of all winning moves stops at this many moves, or this many bytes.
const MOST_LISTED: usize = 100_000;
const MOST_LISTED_BYTES: usize = 64 << 20;
/// Larger boards are not drawn.
const MOST_DRAWN: usize = 100;
/// The note for a won position whose move is missing.
pub(super) const NO_MOVE: &str = "No move is given: finding or writing one is beyond the limits.";

/// A request for the winner, the value and a winning move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solve {
    /// The position, in the rule language.
    pub position: String,
    /// Ask only who wins, and how. That is often far quicker than the value.
    pub winner: bool,
    /// List every winning move.
    pub all: bool,
    /// Count the winning moves.
    pub count: bool,
    /// In lists and counts, merge the moves in a component that leave the same components.
    pub distinct: bool,
    /// Show the work.
    pub explain: bool,
    /// Reach the limit sooner than rest on a conjecture.
    pub proved: bool,
    /// Give the genus too.
    pub genus: bool,
    /// Give the misère canonical form too.
    pub form: bool,
}

impl Solve {
    /// A request with every option off.
    pub fn new(position: impl Into<String>) -> Self {
        Self {
            position: position.into(),
            ..Self::default()
        }
    }
}

/// The answer to a [`Solve`]. It displays as the command prints it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Solution {
    /// Who wins with best play.
    pub winner: Player,
    /// The Grundy value, unless only the winner is known or was asked for.
    #[serde(with = "as_json::OptionalNumber")]
    pub value: Option<Nimber>,
    /// How far the answer can be trusted.
    pub certainty: Certainty,
    /// A winning move. If the first player wins and there is none, `notes` says why.
    #[serde(rename = "move")]
    pub winning_move: Option<Move>,
    /// With [`Solve::count`], how many moves win.
    #[serde(
        rename = "winning_moves",
        with = "as_json::OptionalNumber",
        skip_serializing_if = "Option::is_none"
    )]
    pub move_count: Option<BigUint>,
    /// With [`Solve::all`], the winning moves.
    #[serde(rename = "moves", skip_serializing_if = "Option::is_none")]
    pub all_moves: Option<Vec<Move>>,
    /// With [`Solve::genus`], such as `4^146`: the normal value, and the misère values beside no, one, two and more Nim
    /// heaps of 2, up to the two that repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub genus: Option<String>,
    /// With [`Solve::form`], the form. Nim heaps are `0`, `*1`, `*2` and so on, and any other form lists its options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// With [`Solve::explain`], the work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// What a conjecture rests on, what is assumed, and why anything is missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A move. Its positions are written in the rule language, and can be solved in turn.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Move {
    /// The component moved in.
    pub from: String,
    /// What the move leaves of it.
    pub to: String,
    /// The whole position after the move.
    pub after: String,
    /// On a coin board, the row and column of each coin turned, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<(usize, usize)>>,
    /// The move in a line.
    #[serde(skip)]
    headline: String,
    /// The board before and after, side by side.
    #[serde(skip)]
    picture: Vec<String>,
}

impl Move {
    fn written(WrittenMove { from, to, after }: WrittenMove) -> Self {
        let headline = format!("{} -> {}", text::legible(&from), text::legible(&to));
        Self {
            from,
            to,
            after,
            cells: None,
            headline,
            picture: Vec::new(),
        }
    }

    pub(crate) fn new(program: &Program, position: &[Term], step: &Step) -> Self {
        let from = program.show_piece(&step.from);
        let mut shown = Self::written(WrittenMove {
            from,
            to: program.show(&step.to),
            after: program.show(&step.after(position)),
        });
        if let Some(cells) = &step.cells {
            let turned = text::joined(
                cells
                    .iter()
                    .map(|[row, column]| format!("({row},{column})")),
                " ",
            );
            shown.headline = format!("turn {}", text::legible(&turned));
            if position.len() > 1 {
                shown.headline += &format!(" in {}", text::shortened(&shown.from));
            }
            shown.cells = Some(cells.iter().map(|&cell| cell.into()).collect());
        } else if let run @ Piece::Run(_) = &position[step.term].piece {
            shown.headline += &format!(", a heap of {}", text::legible(&program.show_piece(run)));
        }
        if let [only] = &step.to[..]
            && !matches!(&step.from, Piece::Board(board) if board.coins.rows.max(board.coins.columns) > MOST_DRAWN)
            && let Some(before) = catalogue::drawing(program, &step.from)
            && let Some(after) = catalogue::drawing(program, &only.piece)
        {
            shown.picture = side_by_side(&before, &after);
        }
        shown
    }
}

fn side_by_side(before: &[String], after: &[String]) -> Vec<String> {
    let height = before.len().max(after.len());
    let width = before
        .iter()
        .map(|row| row.chars().count())
        .max()
        .unwrap_or(0);
    let row = |index: usize| {
        let [left, right] = [before, after].map(|rows| rows.get(index).map_or("", String::as_str));
        format!(
            "{left:width$}  {}  {right}",
            if index == height / 2 { "->" } else { "  " }
        )
        .trim_end()
        .to_owned()
    };
    (0..height).map(row).collect()
}

/// A very long position is shown with its middle left out. The alternate form, `{:#}`, adds a picture of the board before and after.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)?;
        if f.alternate() {
            lines(f, "  ", &self.picture)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let player = if self.winner == Player::First {
            "First"
        } else {
            "Second"
        };
        match &self.value {
            Some(value) => write!(
                f,
                "{player} player wins (value {value}, {}).",
                self.certainty
            )?,
            None => write!(f, "{player} player wins ({}).", self.certainty)?,
        }
        match (&self.all_moves, &self.winning_move) {
            (Some(moves), _) if !moves.is_empty() => lines(f, "Move: ", moves)?,
            (_, Some(one)) => write!(f, "\nMove: {one:#}")?,
            _ => {}
        }
        lines(f, "Winning moves: ", &self.move_count)?;
        lines(f, "Genus: ", &self.genus)?;
        lines(f, "Form: ", &self.form)?;
        lines(f, "", &self.notes)?;
        lines(f, "\n", &self.explanation)
    }
}

/// Solves a position of the catalogue's games, under the default limits.
///
/// ```
/// let solution = sprague::solve("quarry(2, 1) + quarry(3, 2)")?;
/// assert_eq!(solution.value, Some(5.into()));
/// assert_eq!(solution.winning_move.unwrap().to, "nim(1)");
///
/// let solution = sprague::solve(r#"tails(block, "HHH/TTH")"#)?;
/// assert_eq!(solution.winning_move.unwrap().cells, Some(vec![(2, 1), (2, 2)]));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn solve(position: &str) -> Result<Solution> {
    Context::new().solve(&Solve::new(position))
}

impl Context {
    /// Finds the winner, the value and a winning move.
    pub fn solve(&self, request: &Solve) -> Result<Solution> {
        let session = self.open(Time::Limited)?;
        let formula = session.formula(&request.position)?;
        let needs_components =
            self.misere || request.genus || request.form || request.count || request.all;
        if !needs_components
            && let Some(sum) =
                range_sum(&session.program, &formula, !request.proved, &session.budget)?
        {
            return Ok(range_solution(&session, request, sum));
        }
        let (position, mut solver) = session.written_out(formula)?;
        // A law is a conjecture before it is proved, so where one might be proved, laws are sought as ever.
        if request.proved && solver.may_prove(&position, &session.budget)? {
            match solution(&session, &position, &mut solver, request) {
                Ok(solution) if solution.certainty == Certainty::Proved => return Ok(solution),
                Err(error) if error.ends_request() => return Err(error),
                _ => {}
            }
        }
        solver.conjectures = !request.proved;
        solution(&session, &position, &mut solver, request)
    }
}

fn solution(
    session: &Session,
    position: &[Term],
    solver: &mut Solver,
    request: &Solve,
) -> Result<Solution> {
    let budget = &session.budget;
    let mut grounds = Grounds::default();
    let need = if request.winner {
        Need::Winner
    } else {
        Need::Either
    };
    let answer = solver
        .position(position, need, budget)
        .map_err(|error| match request.proved {
            true => error.help_if_exhausted("without `--proved`, a conjectured law may answer"),
            false => error,
        });
    let verdict = answer?.on(&mut grounds);
    let verdict_grounds = grounds.clone();
    let solved = Solved {
        position,
        verdict: &verdict,
    };
    let step = verdict.first_wins().then(|| {
        solver
            .winning_step(solved, &mut grounds, budget)
            .or_any_limit()
    });
    let step = step.transpose()?.flatten();
    let mut notes = missing(
        solver,
        solved,
        need,
        &verdict_grounds,
        step.as_ref().map(Option::is_some),
        budget,
    );
    let step = step.flatten();
    let counted = request
        .count
        .then(|| solver.count_winning_steps(solved, request.distinct, &mut grounds, budget));
    let counted = counted.transpose().map_err(while_trying_moves)?;
    let listed = request.all.then(|| {
        all_moves(
            solver,
            solved,
            request.distinct,
            &mut grounds,
            budget,
            &mut notes,
        )
    });
    let listed = listed.transpose().map_err(while_trying_moves)?;
    let explanation = request
        .explain
        .then(|| explain(solver, solved, &verdict_grounds, step.as_ref(), budget));
    Ok(Solution {
        winner: Player::winner(verdict.first_wins()),
        value: verdict.value().filter(|_| !request.winner).cloned(),
        certainty: Certainty::of(&grounds),
        winning_move: step.map(|step| Move::new(&session.program, position, &step)),
        all_moves: listed,
        move_count: counted.as_ref().map(natural),
        genus: request
            .genus
            .then(|| Genera::new(session).of(position).map(|genus| genus.text))
            .transpose()?,
        form: request
            .form
            .then(|| solver.form(position, budget))
            .transpose()?,
        explanation: explanation.transpose()?,
        notes: [grounds.notes(&session.program), notes].concat(),
        warnings: session.warnings(),
    })
}

fn range_solution(session: &Session, request: &Solve, sum: RangeSum) -> Solution {
    let RangeSum {
        total,
        grounds,
        winning_move,
        method,
    } = sum;
    let mut notes = grounds.notes(&session.program);
    if winning_move.is_none() && !total.is_zero() {
        notes.push(NO_MOVE.into());
    }
    Solution {
        winner: Player::winner(!total.is_zero()),
        value: (!request.winner).then_some(total),
        certainty: Certainty::of(&grounds),
        winning_move: winning_move.map(Move::written),
        all_moves: None,
        move_count: None,
        genus: None,
        form: None,
        explanation: request.explain.then(|| {
            [grounds.proofs(), vec![method.into()]]
                .concat()
                .join("\n\n")
        }),
        notes,
        warnings: session.warnings(),
    }
}

fn while_trying_moves(error: Error) -> Error {
    error
        .help_if_exhausted("listing or counting the winning moves tries every move: the winner alone was found in time")
}

/// Why the value or the move is missing. `has_move` is `None` if none was sought, or if a limit ended the search.
fn missing(
    solver: &Solver,
    solved: Solved,
    need: Need,
    grounds: &Grounds,
    has_move: Option<bool>,
    budget: &Budget,
) -> Vec<String> {
    let mut notes = Vec::new();
    let lacks_value = need != Need::Winner && solved.verdict.value().is_none();
    if grounds.is_proved() && lacks_value && !solver.misere {
        notes.push(format!(
            "Only the winner is known, by {}.",
            grounds.method()
        ));
    }
    if solved.verdict.first_wins() && has_move != Some(true) {
        notes.push(String::from(match has_move {
            Some(_)
                if solver.misere
                    && solver.is_over(solved.position, &budget.allowing(effort::GLANCE)) =>
            {
                "No move is possible, which wins in misère play."
            }
            Some(_) if !grounds.is_proved() => {
                "No move is given: neither inverting the law nor a scan of the options found one."
            }
            _ => NO_MOVE,
        }));
    }
    notes
}

fn all_moves(
    solver: &mut Solver,
    solved: Solved,
    distinct: bool,
    grounds: &mut Grounds,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<Vec<Move>> {
    let position = solved.position;
    let shown = solver.program.show(position).len();
    let most = MOST_LISTED.min(1 + MOST_LISTED_BYTES / (64 + 3 * shown));
    let mut steps = Vec::new();
    let walk = solver.winning_steps(solved, distinct, grounds, budget, &mut |step, _: &Int| {
        stop_if(steps.len() == most)?;
        steps.push(step);
        Ok(())
    });
    if walk.stopped()? {
        notes.push(format!(
            "The list stops after {}; `--count` counts them all.",
            text::counted(most, "move")
        ));
    }
    steps
        .iter()
        .map(|step| {
            budget
                .spend(1 + shown as u64 / 4)
                .map(|()| Move::new(solver.program, position, step))
        })
        .collect()
}
