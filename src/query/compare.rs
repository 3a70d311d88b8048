//! Tells whether two positions are equal in every sum, or finds the first point at which two families differ.

use std::fmt;

use num_bigint::BigUint;
use serde::Serialize;

use super::as_json::{self, Decimal, Encode};
use super::context::open_bound;
use super::report::lines;
use super::{Certainty, Context, Player, Session, Time};
use crate::Nimber;
use crate::base::{Error, ErrorKind, Halt, Int, Result, Walked, stop_if, text};
use crate::count::each_member;
use crate::ir::{Binary, Family, GameId, Machine, Op, Piece, Position, Run, Term, Value};
use crate::solve::{Grounds, Solver, Witness};

/// Periods are looked for after this many members, and whenever that number has doubled.
const FIRST_LOOK: u64 = 64;

/// A request to compare two positions, or two families member by member.
///
/// ```
/// use sprague::{Compare, Context};
///
/// let request = Compare::new("kayles(4)", "nim(2) + nim(3)");
/// assert!(Context::new().compare(&request)?.is_equal());
/// assert!(!Context::new().misere(true).compare(&request)?.is_equal());
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compare {
    /// A position, a position with variables, a game's name or a code.
    pub left: String,
    /// Another. Variables are matched by name if both have the same ones, and else in order.
    pub right: String,
    /// The last value of the variables that have no clause. Without it, one variable rises until the answer is known.
    pub to: Option<BigUint>,
}

impl Compare {
    /// A request with no bound.
    pub fn new(left: impl Into<String>, right: impl Into<String>) -> Self {
        Self {
            left: left.into(),
            right: right.into(),
            to: None,
        }
    }
}

/// The answer to a [`Compare`]. It displays as the command prints it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Comparison {
    /// How far the answer can be trusted.
    pub certainty: Certainty,
    /// The first difference, if there is one.
    #[serde(flatten, with = "as_json::As::<DifferenceKeys>")]
    pub difference: Option<Difference>,
    /// How far two families were compared, what a conjecture rests on, and what is assumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How two positions differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// For families, each variable and its value.
    pub at: Vec<(String, String)>,
    /// Under normal play, the left and the right value.
    pub values: Option<[Nimber; 2]>,
    /// Under misère play, a position that tells them apart, and who wins the left and the right beside it.
    pub witness: Option<(String, [Player; 2])>,
}

/// A difference in JSON. The keys are null where they do not apply.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
struct DifferenceKeys {
    at: Option<as_json::Object<as_json::Written>>,
    values: Option<(Decimal, Decimal)>,
    witness: Option<String>,
    winners: Option<(Player, Player)>,
}

impl Encode<Option<Difference>> for DifferenceKeys {
    fn encode(difference: &Option<Difference>) -> Self {
        let Some(Difference {
            at,
            values,
            witness,
        }) = difference
        else {
            return Self::default();
        };
        let (witness, winners) = witness.clone().unzip();
        Self {
            at: (!at.is_empty()).then(|| Encode::encode(at)),
            values: values
                .as_ref()
                .map(|values| values.each_ref().map(Decimal::encode).into()),
            witness,
            winners: winners.map(Into::into),
        }
    }
}

impl Comparison {
    /// Whether there is no difference.
    pub fn is_equal(&self) -> bool {
        self.difference.is_none()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.difference {
            None => write!(f, "Equal ({}).", self.certainty)?,
            Some(Difference {
                at,
                values,
                witness,
            }) => {
                let place = text::joined(
                    at.iter().map(|(name, value)| format!("{name} = {value}")),
                    ", ",
                );
                write!(
                    f,
                    "Not equal{}{place} ({}).",
                    if at.is_empty() { "" } else { " at " },
                    self.certainty
                )?;
                if let Some([left, right]) = values {
                    write!(f, "\nThe values are {left} and {right}.")?;
                }
                if let Some((witness, [left, right])) = witness {
                    let setting = if witness == "end" {
                        "Alone".into()
                    } else {
                        format!("Beside {}", text::legible(witness))
                    };
                    write!(
                        f,
                        "\n{setting}, the {left} player wins the left one, and the {right} the right one."
                    )?;
                }
            }
        }
        lines(f, "", &self.notes)
    }
}

impl Context {
    /// Compares values, or under misère play canonical forms.
    pub fn compare(&self, request: &Compare) -> Result<Comparison> {
        let session = self.open(Time::Limited)?;
        let sides = [
            Side::read(&session, &request.left)?,
            Side::read(&session, &request.right)?,
        ];
        let solver = session.solver(sides.iter().flat_map(|side| side.games(&session)));
        let mut comparer = Comparer {
            session: &session,
            solver,
            grounds: Grounds::default(),
            notes: Vec::new(),
        };
        let difference = match &sides {
            [Side::Position(left), Side::Position(right)] => comparer.positions([left, right])?,
            _ => comparer.families(&sides, request.to.as_ref())?,
        };
        Ok(Comparison {
            difference,
            certainty: Certainty::of(&comparer.grounds),
            notes: [comparer.notes, comparer.grounds.notes(&session.program)].concat(),
            warnings: session.warnings(),
        })
    }
}

enum Side {
    Position(Position),
    Family(Family),
}

impl Side {
    fn read(session: &Session, written: &str) -> Result<Self> {
        match session.position(written) {
            Ok((position, _)) => Ok(Self::Position(position)),
            Err(error) if error.kind() != ErrorKind::Input => Err(error),
            Err(error) => match session.family(written)? {
                family if family.variables.is_empty() => Err(error),
                family => Ok(Self::Family(family)),
            },
        }
    }

    fn games(&self, session: &Session) -> Vec<GameId> {
        match self {
            Self::Position(position) => position
                .iter()
                .map(|term| term.piece.sample().game)
                .collect(),
            Self::Family(family) => family.games(&session.program),
        }
    }

    fn family(&self) -> Option<&Family> {
        if let Self::Family(family) = self {
            Some(family)
        } else {
            None
        }
    }

    /// Its member at a point of the family `leader`, if it has one there.
    fn at(
        &self,
        machine: &mut Machine,
        leader: &Family,
        point: &[Value],
    ) -> Result<Option<Position>> {
        let family = match self {
            Self::Position(position) => return Ok(Some(position.clone())),
            Self::Family(family) => family,
        };
        let named =
            |name| Some(point[leader.variables.iter().position(|other| other == name)?].clone());
        let by_name: Option<Vec<Value>> = family.variables.iter().map(named).collect();
        family.at_values(machine, by_name.unwrap_or_else(|| point.to_vec()))
    }
}

struct Comparer<'s> {
    session: &'s Session<'s>,
    solver: Solver<'s>,
    grounds: Grounds,
    notes: Vec<String>,
}

impl Comparer<'_> {
    fn positions(&mut self, pair: [&[Term]; 2]) -> Result<Option<Difference>> {
        let budget = &self.session.budget;
        let solver = self.solver.playing(&pair.concat());
        let mut difference = Difference {
            at: Vec::new(),
            values: None,
            witness: None,
        };
        if solver.misere {
            let Some(Witness {
                position,
                left_loses,
            }) = solver.witness(pair, budget)?
            else {
                return Ok(None);
            };
            difference.witness = Some((
                self.session.program.show(&position),
                [!left_loses, left_loses].map(Player::winner),
            ));
        } else {
            let [left, right] = pair.map(|position| {
                solver
                    .value(position, budget)
                    .map(|value| value.on(&mut self.grounds))
            });
            let values = [left?, right?];
            if values[0] == values[1] {
                return Ok(None);
            }
            difference.values = Some(values);
        }
        Ok(Some(difference))
    }

    /// Compares the two at each point where both have a member, in the order of one that has bounds if either has.
    fn families(&mut self, sides: &[Side; 2], to: Option<&BigUint>) -> Result<Option<Difference>> {
        let Session {
            program, budget, ..
        } = self.session;
        let families = || {
            sides
                .iter()
                .enumerate()
                .filter_map(|(place, side)| Some((place, side.family()?)))
        };
        let Some((place, leader)) = families().min_by_key(|(_, family)| family.unbounded.is_some())
        else {
            return Ok(None);
        };
        if families().any(|(_, family)| family.variables.len() != leader.variables.len()) {
            return Err(Error::input(
                "the two families have different numbers of variables",
            ));
        }
        let bound = open_bound(leader, to)?;
        let mut machine = Machine::new(program, budget);
        let mut compared = 0_u64;
        let mut difference = None;
        let mut for_ever = None;
        let walk = each_member(program, leader, &bound, budget, &mut |point, member| {
            let Some(other) = sides[1 - place].at(&mut machine, leader, point)? else {
                return Ok(());
            };
            let pair = if place == 0 {
                [member, &other]
            } else {
                [&other[..], member]
            };
            budget.report("comparing", compared, None);
            if let Some(found) = self.positions(pair)? {
                let at = leader
                    .variables
                    .iter()
                    .cloned()
                    .zip(point.iter().map(Value::to_string))
                    .collect();
                difference = Some(Difference { at, ..found });
                return Err(Halt::Stopped);
            }
            compared += 1;
            let is_due = compared >= FIRST_LOOK && compared.is_power_of_two();
            if is_due && self.have_one_code(sides, pair, leader, point)? {
                for_ever = Some("by their common code");
            } else if is_due && self.repeat_for_ever(sides, pair, point, compared)? {
                for_ever = Some("by their proved periods");
            }
            stop_if(for_ever.is_some())
        });
        let agreeing = text::counted(compared, "member");
        walk.stopped().map_err(|error| {
            error.help_if_exhausted(&format!("they agree on the first {agreeing}"))
        })?;
        match (&difference, for_ever) {
            (Some(_), _) => {}
            _ if compared == 0 => {
                return Err(Error::input("the two families have no point in common"));
            }
            (None, Some(why)) => self.notes.push(format!(
                "They agree on the first {agreeing}, and {why} on all."
            )),
            (None, None) => self.notes.push(format!("They agree on {agreeing}.")),
        }
        Ok(difference)
    }

    /// Whether two families run along the same heaps of one code. Affine sizes that agree twice always do.
    fn have_one_code(
        &mut self,
        sides: &[Side; 2],
        last: [&[Term]; 2],
        leader: &Family,
        point: &[Value],
    ) -> Result<bool> {
        let Session {
            program, budget, ..
        } = self.session;
        let is_line = |(side, member): (&Side, &[Term])| {
            let line = side
                .family()
                .and_then(|family| line_through(family, member));
            line.is_some_and(|line| program.moving(line.template.game) == [line.slot])
        };
        if !sides.iter().zip(last).all(is_line) || !self.solver.are_one_heap(last, budget)? {
            return Ok(false);
        }
        let before = [Value::from(point[0].int()? - 1)];
        let [left, right] = sides
            .each_ref()
            .map(|side| side.at(&mut Machine::new(program, budget), leader, &before));
        let Some((left, right)) = left?.zip(right?) else {
            return Ok(false);
        };
        self.solver.are_one_heap([&left, &right], budget)
    }

    /// Whether proved periods show that two families agree for ever, if they have on `compared` members up to `last`.
    fn repeat_for_ever(
        &mut self,
        sides: &[Side; 2],
        last: [&[Term]; 2],
        point: &[Value],
        compared: u64,
    ) -> Result<bool> {
        let Session {
            program, budget, ..
        } = self.session;
        if self.solver.misere {
            return Ok(false);
        }
        let mut preperiod = 0;
        let mut period = 1_u64;
        for (side, member) in sides.iter().zip(last) {
            let Some(family) = side.family() else {
                continue;
            };
            let Some(line) = line_through(family, member) else {
                return Ok(false);
            };
            let Some(proved) = self.solver.period(&line, budget)? else {
                return Ok(false);
            };
            // Heaps that fall would come back into the preperiod.
            let before = family.at(&mut Machine::new(program, budget), &[point[0].int()? - 1])?;
            let heap = |position: &[Term]| {
                position
                    .first()
                    .map(|term| term.piece.sample().args[line.slot].clone())
            };
            if before.is_none_or(|before| heap(&before) >= heap(member)) {
                return Ok(false);
            }
            preperiod = preperiod.max(proved.preperiod as u64);
            period = period.saturating_mul(
                proved.period as u64 / num_integer::gcd(period, proved.period as u64),
            );
        }
        Ok(compared >= preperiod.saturating_add(period))
    }
}

/// The line up to `member`, if the family is one call in which one argument is affine in the only variable, which runs
/// over a range, and no other argument moves.
fn line_through(family: &Family, member: &[Term]) -> Option<Run> {
    let ([clause], call) = family.root().clauses() else {
        return None;
    };
    let (variable, source) = clause.simple_loop()?;
    let [
        Term {
            piece: Piece::One(component),
            ..
        },
    ] = member
    else {
        return None;
    };
    let mut moving = (0..call.args.len()).filter(|&slot| call.args[slot].mentions(variable));
    let slot = moving
        .next()
        .filter(|&slot| moving.next().is_none() && call.args[slot].is_affine_in(variable))?;
    let is_range = matches!(
        source.op,
        Op::Unbounded | Op::Binary(Binary::Through | Binary::Until)
    );
    let count = component.args.get(slot)?.as_int()? + 1;
    let run = Run {
        template: component.clone(),
        slot,
        first: Int::ZERO,
        step: Int::ONE,
        count,
    };
    (is_range && call.called_game().is_some()).then_some(run)
}
