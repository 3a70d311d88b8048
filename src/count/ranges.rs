//! Adds up sums over several ranges that are too large to write out, by the factors of a law or by automata.

use super::rectangles::{Product, Rectangles, WrittenMove};
use super::summands::{Summand, loop_count, summands};
use crate::base::{Budget, Error, Int, OrLimit, Result, effort, text};
use crate::ir::{Binary, Formula, Machine, Node, Op, Piece, Program, Term};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::prove::{self, Claims, Region};
use crate::solve::{Grounds, Need, Solved, Solver};

const BY_PATHS: &str =
    "Each bit of the xor is set if an odd number of components hold it, and automata count those.";
const BY_FACTORS: &str = "The nim product distributes over xor, so the value of a rectangle is the product of the xors \
    of the law's factors along its sides.";

/// A sum that has been added up.
pub(crate) struct RangeSum {
    pub total: Nimber,
    pub grounds: Grounds,
    pub winning_move: Option<WrittenMove>,
    /// How it was added up, in words.
    pub method: &'static str,
}

/// The value and a winning move under normal play, if the position is such a sum and either way can add it up.
pub(crate) fn range_sum(
    program: &Program,
    formula: &Formula,
    may_conjecture: bool,
    budget: &Budget,
) -> Result<Option<RangeSum>> {
    // The solver keeps a sum over one range whole.
    if loop_count(program, &formula.root) < 2 {
        return Ok(None);
    }
    if Machine::new(program, &budget.allowing(effort::PASSING))
        .position(formula)
        .or_limit()?
        .is_some()
    {
        return Ok(None);
    }
    let solver = &mut Solver::as_declared(program, program.games_in(&formula.root));
    if solver.misere {
        return Ok(None);
    }
    solver.conjectures = may_conjecture;
    let Some(summands) =
        summands(program, formula, &budget.allowing(effort::PASSING)).or_limit()?
    else {
        return Ok(None);
    };
    match by_factors(solver, &summands, budget)? {
        Some(sum) => Ok(Some(sum)),
        None => by_paths(solver, formula, &summands, budget),
    }
}

/// The sum, if it is of rectangles of a game whose law is a nim product.
fn by_factors(
    solver: &mut Solver,
    summands: &[Summand],
    budget: &Budget,
) -> Result<Option<RangeSum>> {
    let program = solver.program;
    let read = Rectangles::of(program, summands, &budget.allowing(effort::PASSING)).or_limit()?;
    let Some(rectangles) = read.flatten() else {
        return Ok(None);
    };
    let mut grounds = Grounds::default();
    let claims = solver.claims(
        std::slice::from_ref(&rectangles.slice),
        Need::Value,
        &mut grounds,
        budget,
    )?;
    let Some(product) =
        claims.and_then(|claims| Product::new(program, &rectangles, &claims[0].law, budget))
    else {
        return Ok(None);
    };
    let Some(total) = product.value(solver, &mut grounds).or_limit()? else {
        return Ok(None);
    };
    // A law is a conjecture before it is proved, so the move may seek one.
    solver.conjectures = true;
    let mut move_grounds = Grounds::default();
    let mut winning_move = product
        .winning_move(solver, &total, &mut move_grounds)
        .or_any_limit()?
        .flatten();
    if grounds.is_proved() && !move_grounds.is_proved() {
        winning_move = None;
    }
    Ok(Some(RangeSum {
        total,
        grounds,
        winning_move,
        method: BY_FACTORS,
    }))
}

fn by_paths(
    solver: &mut Solver,
    formula: &Formula,
    summands: &[Summand],
    budget: &Budget,
) -> Result<Option<RangeSum>> {
    let program = solver.program;
    let whole = Region {
        formula,
        clauses: &[],
        position: &formula.root,
        slots: &[],
        bound: None,
    };
    let Some((slices, _)) = whole
        .survey(program, &budget.allowing(effort::PASSING))
        .or_limit()?
    else {
        return Ok(None);
    };
    let mut grounds = Grounds::default();
    let Some(all) = solver.claims(&slices, Need::Value, &mut grounds, budget)? else {
        return Ok(None);
    };
    let claims = Claims {
        program,
        misere: false,
        all: &all,
    };
    let Some(value) = whole.value(&claims, budget).or_limit()? else {
        return Ok(None);
    };
    let total =
        Nimber(value.ok_or_else(|| {
            Error::input("a component of the sum is outside the domain of its game")
        })?);
    solver.conjectures = true;
    let winning_move = winning_move(solver, summands, &claims, &total, budget)
        .or_any_limit()?
        .flatten();
    Ok(Some(RangeSum {
        total,
        grounds,
        winning_move,
        method: BY_PATHS,
    }))
}

/// A move in a summand that is one component, or a sum of one component over some ranges.
fn winning_move(
    solver: &mut Solver,
    summands: &[Summand],
    claims: &Claims,
    total: &Nimber,
    budget: &Budget,
) -> Result<Option<WrittenMove>> {
    let program = solver.program;
    let Some(top) = total.top_bit() else {
        return Ok(None);
    };
    for (index, Summand { formula, .. }) in summands.iter().enumerate() {
        let (clauses, body) = match (&formula.root.op, &formula.root.args[..]) {
            (Op::Fold(Binary::Add), [list]) if let Some(parts) = list.comprehension() => parts,
            _ => (&[][..], &formula.root),
        };
        if body.called_game().is_none() && loop_count(program, body) > 0 {
            continue;
        }
        let region = Region {
            formula,
            clauses,
            position: body,
            slots: &[],
            bound: None,
        };
        let Some(frame) = region.holder(claims, top, budget)? else {
            continue;
        };
        let from = Machine::new(program, budget).position_in(&frame, body)?;
        let Some(to) = option_in(solver, &from, claims, total, budget)? else {
            continue;
        };
        let to = program.show(&to);

        // The summand stays, with a condition that leaves out the component that was moved in.
        let mut differences = Vec::new();
        for Node { op, .. } in clauses {
            if let Op::For(pattern) = op {
                pattern.walk(&mut |name, slot| {
                    differences.push(format!("{} != {}", name.text, frame[slot]))
                });
            }
        }
        let mut parts: Vec<String> = summands
            .iter()
            .map(|summand| summand.text.clone())
            .collect();
        parts[index] = match parts[index].strip_suffix(')') {
            Some(open) if !differences.is_empty() => {
                format!("{open} if {}) + {to}", differences.join(" or "))
            }
            _ => to.clone(),
        };
        return Ok(Some(WrittenMove {
            from: program.show(&from),
            to,
            after: text::joined(parts, " + "),
        }));
    }
    Ok(None)
}

/// An option of `from` that changes its value by `total`, if `from` is one component and the option can be proved right.
fn option_in(
    solver: &mut Solver,
    from: &[Term],
    claims: &Claims,
    total: &Nimber,
    budget: &Budget,
) -> Result<Option<Vec<Term>>> {
    let [
        Term {
            copies: Int::Small(1),
            piece: Piece::One(component),
        },
    ] = from
    else {
        return Ok(None);
    };
    let Some((claim, point)) = claims
        .all
        .iter()
        .find_map(|claim| Some((claim, claim.slice.point(component)?)))
    else {
        return Ok(None);
    };
    let args = point.iter().cloned().map(Into::into).collect();
    let target = Machine::new(solver.program, budget)
        .apply(&claim.law, args)?
        .int()?
        ^ &total.0;
    let alone = Claims {
        all: std::slice::from_ref(claim),
        ..*claims
    };
    if let Some(option) = prove::option(&alone, &point, &target, budget)
        .or_limit()?
        .flatten()
    {
        return Ok(Some(option));
    }
    let solved = Solved {
        position: from,
        verdict: &Verdict::Value(total.clone()),
    };
    let mut grounds = Grounds::default();
    let step = solver.winning_step(solved, &mut grounds, budget)?;
    Ok(if grounds.is_proved() {
        step.map(|step| step.to)
    } else {
        None
    })
}
