//! The winning move as a formula by cases.
//!
//! A position that no case covers yet is solved, and `witness` turns its move into formulas. Automata then give exactly
//! the positions at which those formulas make a winning move, and check the condition that is chosen for them. So a
//! strategy is proved as it is built. `guesses` serves rules that have no flat form.

mod condition;
mod guesses;
mod witness;

use fastrand::Rng;

use super::Claims;
use super::automata::{Numeration, Set, Var};
use super::flat::{FlatGame, FlatMove, all, any, evaluate, tidy};
use super::reading::{Frame, Reader, Symbolic, Term};
use crate::base::{Budget, Error, Int, OrLimit, Result, text};
use crate::emit::formula;
use crate::ir::{Binary, Node, Value};
use condition::Sought;
use witness::{Bound, comparisons, witnesses};

/// A strategy with more cases than this is no formula, and neither is a condition with more alternatives.
const MOST_CASES: usize = 96;
const MOST_ALTERNATIVES: usize = 8;
/// How many different winning moves of each kind are tried at one position.
const MOST_SOLUTIONS: usize = 3;
/// Candidates are compared on random positions. Each variable is below one of these, and so many are drawn and kept.
const SCALES: [i64; 4] = [3, 7, 24, 100];
const DRAWN: usize = 6000;
const KEPT: usize = 600;

/// In the rule language: a lost option of every won position that has a move.
pub(crate) enum WinningMove {
    /// One line for each case.
    Formula(String),
    OneOf(Vec<String>),
}

/// What the move must do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    /// From a won position, leave a lost one.
    Win,
    /// Leave any given value that is below the position's.
    Value,
    /// From a lost position, move at all.
    Move,
}

/// Where the condition holds and no earlier one does, the move at this place is made with these numbers for its loops.
#[derive(Clone)]
pub(crate) struct Case {
    pub condition: Node,
    pub form: usize,
    pub loops: Vec<Node>,
}

/// Reads flat expressions as sets of the values of the first slots.
pub(super) struct FlatReader<'a> {
    pub reader: Reader<'a>,
    pub vars: Vec<Var>,
}

impl<'a> FlatReader<'a> {
    pub(super) fn new(claims: &Claims<'a>, slots: usize, budget: &'a Budget) -> Self {
        let reader = Reader::new(claims.program, Vec::new(), Numeration::Base(2), budget);
        Self {
            vars: reader.space.fresh_vars(slots),
            reader,
        }
    }

    fn set_in(&self, condition: &Node, known: &[i64], vars: &[Var]) -> Result<Set> {
        let known = known
            .iter()
            .map(|&number| Symbolic::Known(Value::Int(number.into())));
        let slots = known
            .chain(Symbolic::integers(&Term::of_each(vars)))
            .collect();
        Ok(self
            .reader
            .truth(condition, &Frame::new(slots, 0, None))?
            .yes)
    }

    pub(super) fn set(&self, condition: &Node) -> Result<Set> {
        self.set_in(condition, &[], &self.vars)
    }

    fn first(&self, vars: &[Var], set: &Set) -> Result<Option<Vec<i64>>> {
        let point = self.reader.space.first(vars, set)?;
        Ok(point.and_then(|point| point.iter().map(Int::to_i64).collect()))
    }
}

struct Builder<'a> {
    sets: FlatReader<'a>,
    game: &'a FlatGame,
    /// For each move, that it is legal and meets the aim.
    goals: Vec<Node>,
    /// The positions that no case has taken, and some of them.
    open: Set,
    sample: Vec<Vec<i64>>,
}

fn is_lost(law: Node) -> Node {
    if law.is_boolean() {
        !law
    } else {
        law.equals(0)
    }
}

fn too_long() -> Error {
    Error::limit("the winning move has no short formula")
}

/// That the option of a move meets the aim.
fn goal(
    aim: Aim,
    form: &FlatMove,
    game: &FlatGame,
    games: &[FlatGame],
    misere: bool,
) -> Result<Node> {
    let laws: Vec<Node> = form
        .calls
        .iter()
        .map(|call| call.applied(&games[call.game].law))
        .collect();
    let total = || {
        laws.iter()
            .cloned()
            .reduce(|sum, law| Node::binary(Binary::Xor, sum, law))
            .unwrap_or(0.into())
    };
    match (aim, &laws[..]) {
        (Aim::Move, _) => Ok(Node::truth(true)),
        (Aim::Win, []) => Ok(Node::truth(!misere)),
        (Aim::Win, [law]) => Ok(is_lost(law.clone())),
        _ if laws.iter().any(Node::is_boolean) => Err(Error::limit(
            "a sum needs a law for the value, and not only for the winner",
        )),
        (Aim::Win, _) => Ok(is_lost(total())),
        (Aim::Value, _) => Ok(total().equals(Node::slot(game.target()))),
    }
}

impl Case {
    /// An expression in the variables of the case's move, at the case's numbers for them.
    pub(crate) fn applied(&self, node: &Node, game: &FlatGame) -> Node {
        tidy(&node.substituted(&|slot| self.loops.get(slot.checked_sub(game.first_loop())?)))
    }
}

impl Claims<'_> {
    /// Cases that meet the aim from every position of the slice at `place` that it applies to and that has a move.
    pub(crate) fn cases(
        &self,
        games: &[FlatGame],
        place: usize,
        aim: Aim,
        budget: &Budget,
    ) -> Result<Vec<Case>> {
        let game = &games[place];
        let target = Node::slot(game.target());
        let applies = all([
            game.domain.clone(),
            match aim {
                Aim::Win => all([!is_lost(game.law.clone()), target.equals(0)]),
                Aim::Move => all([is_lost(game.law.clone()), target.equals(0)]),
                Aim::Value => target.below(game.law.clone()),
            },
        ]);
        let sets = FlatReader::new(self, game.first_loop(), budget);
        let legality = |form: &FlatMove| form.legality(game.first_loop(), games);
        let mut movable = Set::constant(!self.misere);
        for form in game.moves.iter().filter(|_| self.misere) {
            let space = &sets.reader.space;
            let loops = space.fresh_vars(form.names.len());
            let legal = sets.set_in(&legality(form), &[], &[&sets.vars[..], &loops].concat())?;
            movable = space.or(&movable, &space.exists(&loops, &legal)?)?;
        }
        let goals = game.moves.iter().map(|form| {
            Ok(all([
                legality(form),
                goal(aim, form, game, games, self.misere)?,
            ]))
        });
        let mut builder = Builder {
            goals: goals.collect::<Result<_>>()?,
            open: sets.set(&applies)?,
            sample: sample(&applies, game, aim),
            sets,
            game,
        };
        let mut cases = Vec::new();
        while let Some(case) = builder.next_case(&movable)? {
            cases.push(case);
            if cases.len() > MOST_CASES {
                return Err(too_long());
            }
        }
        Ok(cases)
    }

    /// The winning move from the first slice. The claims must be proved.
    pub(crate) fn winning_move(&self, budget: &Budget) -> Result<WinningMove> {
        match self.flat(budget) {
            Ok(games) => self.by_cases(&games, budget).map(WinningMove::Formula),
            Err(error) if error.is_obstacle() => {
                let guessed = self
                    .reading(&[], budget, |reader| guesses::options(reader, self))
                    .or_limit()?;
                Ok(
                    match <[String; 1]>::try_from(guessed.flatten().ok_or(error)?) {
                        Ok([option]) => WinningMove::Formula(option),
                        Err(options) => WinningMove::OneOf(options),
                    },
                )
            }
            Err(error) => Err(error),
        }
    }

    fn by_cases(&self, games: &[FlatGame], budget: &Budget) -> Result<String> {
        let game = &games[0];
        let cases = self.cases(games, 0, Aim::Win, budget)?;
        let mut lines = Vec::new();
        for (place, case) in cases.iter().enumerate() {
            let calls = game.moves[case.form].calls.iter().map(|call| {
                let args = call
                    .args
                    .iter()
                    .map(|arg| formula(&case.applied(arg, game), &game.names));
                self.all[call.game]
                    .slice
                    .call(self.program, &args.collect::<Vec<_>>())
            });
            let option = Some(text::joined(calls, " + "))
                .filter(|sum| !sum.is_empty())
                .unwrap_or("end".into());
            lines.push(match place + 1 == cases.len() {
                true => option,
                false => format!("if {} then {option}", formula(&case.condition, &game.names)),
            });
        }
        // With no case, no won position has a move.
        Ok(if lines.is_empty() {
            "end".into()
        } else {
            lines.join("\nelse ")
        })
    }
}

/// Random positions at which the aim applies. The larger come first, since their moves are the more typical.
fn sample(applies: &Node, game: &FlatGame, aim: Aim) -> Vec<Vec<i64>> {
    let mut random = Rng::with_seed(1);
    let mut draw = |slot: usize| {
        let scale = SCALES[random.usize(..SCALES.len())];
        if slot == game.target() && aim != Aim::Value {
            0
        } else {
            random.i64(0..scale)
        }
    };
    let points = (0..DRAWN).map(|_| (0..game.first_loop()).map(&mut draw).collect::<Vec<_>>());
    let mut points: Vec<Vec<i64>> = points
        .filter(|point| evaluate(applies, point) == Some(1))
        .take(KEPT)
        .collect();
    points.sort_by_cached_key(|point| {
        (
            -point
                .iter()
                .map(|number| (number + 1).ilog2() as i64)
                .sum::<i64>(),
            point.clone(),
        )
    });
    points.dedup();
    points
}

impl Builder<'_> {
    /// A member of a subset of the open positions.
    fn seed(&self, set: &Set) -> Result<Option<Vec<i64>>> {
        let FlatReader { reader, vars } = &self.sets;
        if set.is_empty() {
            return Ok(None);
        }
        let point = |numbers: &Vec<i64>| {
            numbers
                .iter()
                .map(|&number| Int::from(number))
                .collect::<Vec<_>>()
        };
        for numbers in &self.sample {
            if reader.space.contains(set, vars, &point(numbers))? {
                return Ok(Some(numbers.clone()));
            }
        }
        self.sets.first(vars, set)?.map(Some).ok_or_else(too_long)
    }

    fn next_case(&mut self, movable: &Set) -> Result<Option<Case>> {
        let space = &self.sets.reader.space;
        let Some(seed) = self.seed(&space.and(&self.open, movable)?)? else {
            return Ok(None);
        };
        let mut case = self.best_at(&seed)?.ok_or_else(too_long)?;
        let works = case.applied(&self.goals[case.form], self.game);
        let cover = self.sets.set(&works)?;
        let failures = space.minus(&self.open, &cover)?;
        let mut alternatives = Vec::new();
        while alternatives.len() < MOST_ALTERNATIVES
            && let Some(seed) = self.seed(&space.and(&self.open, &cover)?)?
        {
            let sought = Sought {
                works: &works,
                failures: &failures,
                seed: &seed,
                sample: &self.sample,
            };
            let (condition, set) = sought
                .condition(self.game, &self.sets)?
                .ok_or_else(too_long)?;
            self.open = space.minus(&self.open, &set)?;
            self.sample
                .retain(|point| evaluate(&condition, point) != Some(1));
            alternatives.push(condition);
        }
        if alternatives.is_empty() {
            return Err(too_long());
        }
        case.condition = any(alternatives);
        Ok(Some(case))
    }

    /// Of the formulas for the winning moves at a position, those that work at most of the sample.
    fn best_at(&self, seed: &[i64]) -> Result<Option<Case>> {
        let space = &self.sets.reader.space;
        let mut candidates = Vec::new();
        for (form, goal) in self.goals.iter().enumerate() {
            let vars = space.fresh_vars(self.game.moves[form].names.len());
            let mut solutions = self.sets.set_in(goal, seed, &vars)?;
            for _ in 0..MOST_SOLUTIONS {
                let Some(loops) = self.sets.first(&vars, &solutions)? else {
                    break;
                };
                let point = [seed, &loops].concat();
                let formulas = [Bound::Plain, Bound::Lower, Bound::Upper]
                    .map(|bound| witnesses(goal, &point, seed.len(), bound));
                let constants = loops.iter().map(|&number| Node::from(number)).collect();
                let case = |loops| Case {
                    condition: Node::truth(true),
                    form,
                    loops,
                };
                candidates.extend(formulas.into_iter().flatten().chain([constants]).map(case));
                let mut branch = Vec::new();
                comparisons(goal, &point, &mut branch);
                solutions = space.minus(
                    &solutions,
                    &self
                        .sets
                        .set_in(&all(branch.into_iter().cloned()), seed, &vars)?,
                )?;
            }
        }
        let mut best = None;
        for case in candidates {
            let works = case.applied(&self.goals[case.form], self.game);
            space
                .budget
                .spend((works.size() * (4 + self.sample.len() / 16)) as u64)?;
            let holds_at = |point: &[i64]| evaluate(&works, point) == Some(1);
            let args = self.game.moves[case.form]
                .calls
                .iter()
                .flat_map(|call| &call.args);
            let size: usize = args.map(|arg| case.applied(arg, self.game).size()).sum();
            let score = (
                self.sample.iter().filter(|point| holds_at(point)).count(),
                std::cmp::Reverse(size),
            );
            if holds_at(seed) && best.as_ref().is_none_or(|(best, _)| score > *best) {
                best = Some((score, case));
            }
        }
        Ok(best.map(|(_, case)| case))
    }
}
