//! Solves sums over several ranges that are too large to write out.

use super::products::{Product, Rectangles};
use super::{Certainty, Move, Player, Session, Solution, Solve};
use crate::base::{Error, Int, MILLION, OrLimit, Result, text};
use crate::ir::{Binary, Formula, Machine, Node, Op, Pattern};
use crate::lang;
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::prove::{Claims, Region};
use crate::solve::{Grounds, Need, Solved, Solver};

/// A sum that is written out within this effort is solved term by term.
const WRITING_STEPS: u64 = 20 * MILLION;
/// The effort for telling which games a sum holds.
const SURVEYING_STEPS: u64 = 25 * MILLION;

const BY_PATHS: &str = "Each bit of the xor is set if an odd number of components hold it, and automata count those.";
const BY_FACTORS: &str = "The nim product distributes over xor, so the value of a rectangle is the product of the xors \
    of the law's factors along its sides.";

/// A sum that has been added up.
struct Sum {
    total: Nimber,
    grounds: Grounds,
    winning_move: Option<Move>,
    /// How, in words.
    method: &'static str,
}

/// The solution, if the position is such a sum and it is one of products or automata can add it up.
pub(super) fn solve(session: &Session, request: &Solve) -> Result<Option<Solution>> {
    let Session { program, budget, .. } = session;
    // A file may be standard input, which cannot be read a second time.
    if request.position.matches("for").count() < 2 || request.position.contains('@') || request.count || request.all {
        return Ok(None);
    }
    let formula = &lang::position(program, &session.text("position", &request.position), budget)?;
    let written = Machine::new(program, &budget.allowing(WRITING_STEPS)).position(formula).map(drop);
    let whole = Region { formula, clauses: &[], position: &formula.root, slots: &[], bound: None };
    if written.or_limit()?.is_some() {
        return Ok(None);
    }
    if let Some(sum) = of_products(session, request, formula)? {
        return Ok(Some(solution(session, request, sum)));
    }
    let Some((slices, _)) = whole.survey(program, &budget.allowing(SURVEYING_STEPS)).or_limit()? else {
        return Ok(None);
    };
    let mut solver = session.solver(slices.iter().map(|slice| slice.game));
    solver.conjectures = !request.proved;
    let mut grounds = Grounds::default();
    if solver.misere {
        return Ok(None);
    }
    let Some(all) = solver.claims(&slices, Need::Value, &mut grounds, budget)? else { return Ok(None) };
    let claims = Claims { program, misere: false, all: &all };
    let Some(value) = whole.value(&claims, budget).or_limit()? else { return Ok(None) };
    let total = Nimber(value.ok_or_else(|| Error::input("a component of the sum is outside the domain of its game"))?);
    solver.conjectures = true;
    let winning_move = winning_move(&mut solver, formula, &claims, &total, session).or_any_limit()?.flatten();
    Ok(Some(solution(session, request, Sum { total, grounds, winning_move, method: BY_PATHS })))
}

/// The sum, if it is of rectangles of a game whose law is a product.
fn of_products(session: &Session, request: &Solve, formula: &Formula) -> Result<Option<Sum>> {
    let Session { program, budget, .. } = session;
    let read = Rectangles::of(program, formula, &budget.allowing(WRITING_STEPS)).or_limit()?;
    let Some(rectangles) = read.flatten() else { return Ok(None) };
    let mut solver = session.solver(rectangles.games());
    if solver.misere {
        return Ok(None);
    }
    solver.conjectures = !request.proved;
    let mut grounds = Grounds::default();
    let claims = solver.claims(std::slice::from_ref(&rectangles.slice), Need::Value, &mut grounds, budget)?;
    let Some(product) = claims.and_then(|claims| Product::new(session, &rectangles, &claims[0].law)) else {
        return Ok(None);
    };
    let Some(total) = product.value(&mut solver, &mut grounds).or_limit()? else { return Ok(None) };
    // A law is a conjecture before it is proved, so the move may seek one.
    solver.conjectures = true;
    let mut own = Grounds::default();
    let winning_move = product.winning_move(&mut solver, &total, &mut own).or_any_limit()?.flatten();
    let winning_move = winning_move.filter(|_| own.is_proved() || !grounds.is_proved());
    Ok(Some(Sum { total, grounds, winning_move, method: BY_FACTORS }))
}

fn solution(session: &Session, request: &Solve, Sum { total, grounds, winning_move, method }: Sum) -> Solution {
    let explanation = request.explain.then(|| [grounds.proofs(), vec![method.into()]].concat().join("\n\n"));
    let mut notes = grounds.notes(&session.program);
    if winning_move.is_none() && !total.is_zero() {
        notes.push("No move is given: finding or writing one is beyond the limits.".into());
    }
    Solution {
        winner: Player::winner(!total.is_zero()),
        value: Some(total),
        certainty: Certainty::of(&grounds),
        winning_move,
        all_moves: None,
        move_count: None,
        genus: None,
        form: None,
        explanation,
        notes,
        warnings: session.warnings(),
    }
}

/// A move in a term that is one call, or a sum of one call over some ranges.
fn winning_move(
    solver: &mut Solver,
    formula: &Formula,
    claims: &Claims,
    total: &Nimber,
    session: &Session,
) -> Result<Option<Move>> {
    let Session { program, budget, .. } = session;
    let Some(top) = total.top_bit() else { return Ok(None) };
    let root = &formula.root;
    let terms = if root.op == Op::Binary(Binary::Add) { &root.args[..] } else { std::slice::from_ref(root) };
    for (index, term) in terms.iter().enumerate() {
        let each = term.args.first().filter(|_| term.op == Op::Fold(Binary::Add)).and_then(Node::comprehension);
        let (clauses, call) = each.unwrap_or((&[], term));
        let region = Region { formula, clauses, position: call, slots: &[], bound: None };
        let Some(frame) = call.called_game().map(|_| region.holder(claims, top, budget)).transpose()?.flatten() else {
            continue;
        };
        let from = Machine::new(program, budget).position_in(&frame, call)?;
        let Some(point) = claims.all.iter().find_map(|claim| Some((claim, claim.slice.point(from[0].piece.sample())?)))
        else {
            continue;
        };
        let (claim, point) = point;
        let value = Machine::new(program, budget).apply(&claim.law, point.iter().cloned().map(Into::into).collect())?;
        let own = Claims { all: std::slice::from_ref(claim), ..*claims };
        let target: Int = value.int()? ^ &total.0;
        let to = match crate::prove::option(&own, &point, &target, budget).or_limit()?.flatten() {
            Some(to) => to,
            None => {
                let solved = Solved { position: &from, verdict: &Verdict::Value(total.clone()) };
                let mut grounds = Grounds::default();
                let step = solver.winning_step(solved, &mut grounds, budget)?;
                let Some(step) = step.filter(|_| grounds.is_proved()) else { continue };
                step.to
            }
        };
        let mut others = Vec::new();
        for clause in clauses {
            if let Op::For(pattern @ (Pattern::Bind { .. } | Pattern::Tuple(_))) = &clause.op {
                pattern.walk(&mut |name, slot| others.push(format!("{} != {}", name.text, frame[slot])));
            }
        }
        let mut parts: Vec<String> = terms.iter().map(|own| formula.source.at(own.span).to_owned()).collect();
        let to = program.show(&to);
        parts[index] = match parts[index].strip_suffix(')').filter(|_| !others.is_empty()) {
            Some(open) => format!("{open} if {}) + {to}", others.join(" or ")),
            None => to.clone(),
        };
        return Ok(Some(Move::written(program.show(&from), to, text::joined(parts, " + "))));
    }
    Ok(None)
}
