//! Recognises Nim that is written as one game, with its heaps as the arguments or as the entries of a list.
//!
//! Such a component is unpacked into a sum of Nim heaps, which is solved, and the winning move is packed again.

use super::nim::nim_heap;
use crate::analysis::canonical;
use crate::base::{Budget, Int, Result};
use crate::games::catalogue;
use crate::ir::{
    Binary, Component, GameId, ListFunction, Node, Op, Piece, Position, Program, Term, Value,
};
use crate::solve::misere_state::Piles;
use crate::solve::solver::Solver;
use crate::solve::step::Step;

/// A position with such components replaced by their heaps.
pub(super) struct Unpacked {
    pub position: Position,
    origins: Vec<Origin>,
}

/// The term that a new one comes from, and if it is one of that term's heaps, which.
struct Origin {
    term: usize,
    heap: Option<(Piles, usize)>,
}

impl Piles {
    /// How the game holds its heaps, if the form of its rules shows that it is Nim on several.
    fn of(program: &Program, game: GameId) -> Option<Self> {
        let rules = canonical::rules(program, game).filter(|rules| rules.domain.is_none())?;
        let arity = program.game(game).params.len();
        if let ([only], 1) = (&rules.as_written[..], arity) {
            return lowers_any_entry(only, game).map(|()| Self::Entries);
        }
        let mut lowered: Vec<usize> = rules
            .as_written
            .iter()
            .map(|each| lowered_argument(each, game))
            .collect::<Option<_>>()?;
        lowered.sort_unstable();
        lowered.dedup();
        (arity > 1 && lowered.len() == arity).then_some(Self::Arguments)
    }

    /// The sizes of the heaps. `None` if one is not a natural number, which is then left to the rules.
    fn sizes(self, component: &Component, budget: &Budget) -> Result<Option<Vec<Int>>> {
        let items = match (self, &component.args[0]) {
            (Self::Arguments, _) => component.args.to_vec(),
            (Self::Entries, list @ (Value::List(_) | Value::Range(_))) => list.items(budget)?,
            (Self::Entries, _) => return Ok(None),
        };
        Ok(items
            .iter()
            .map(|item| item.as_int().filter(|size| !size.is_negative()).cloned())
            .collect())
    }

    fn with_size(
        self,
        component: &Component,
        place: usize,
        size: Value,
        budget: &Budget,
    ) -> Result<Component> {
        match self {
            Self::Arguments => Ok(component.with(place, size)),
            Self::Entries => {
                let mut entries = component.args[0].items(budget)?;
                entries[place] = size;
                Ok(component.with(0, Value::list(entries)?))
            }
        }
    }
}

/// The variable of a loop over a range, with the range's first value and the one after its last.
fn half_open(clause: &Node) -> Option<(Node, &Node, Node)> {
    let (variable, range) = clause.simple_loop()?;
    let (op, first, last) = range.sides()?;
    let end = match (op, last.sides()) {
        (Binary::Through, Some((Binary::Subtract, end, one))) if *one == 1.into() => end.clone(),
        (Binary::Through, _) => Node::binary(Binary::Add, last.clone(), 1.into()),
        _ => return None,
    };
    Some((Node::slot(variable), first, end))
}

/// Whether, as the loop runs, `left` is each number below `heap`.
fn leaves_any_less(clause: &Node, heap: &Node, left: &Node) -> bool {
    half_open(clause).is_some_and(|(variable, first, end)| {
        let past_the_heap = Node::binary(Binary::Add, heap.clone(), 1.into());
        let names_the_rest = *first == 0.into() && end == *heap && *left == variable;
        let names_the_take = *first == 1.into()
            && end == past_the_heap
            && *left == Node::binary(Binary::Subtract, heap.clone(), variable);
        names_the_rest || names_the_take
    })
}

/// The argument that a move lowers by any amount, if that is all it does.
fn lowered_argument(each: &Node, game: GameId) -> Option<usize> {
    let ([clause], call) = each.comprehension()? else {
        return None;
    };
    let changed: Vec<usize> = (0..call.args.len())
        .filter(|&slot| !call.args[slot].is_slot(slot))
        .collect();
    let [slot] = changed[..] else { return None };
    (call.called_game() == Some(game)
        && leaves_any_less(clause, &Node::slot(slot), &call.args[slot]))
    .then_some(slot)
}

/// `Some` if the move lowers any one entry of the only argument, by any amount.
fn lowers_any_entry(each: &Node, game: GameId) -> Option<()> {
    let ([places, amounts], call) = each.comprehension()? else {
        return None;
    };
    let (place, first, end) = half_open(places)?;
    let [replacing] = &call.args[..] else {
        return None;
    };
    let [list, replaced, left] = &replacing.args[..] else {
        return None;
    };
    let fits = call.called_game() == Some(game)
        && replacing.op == Op::Function(ListFunction::Replace)
        && list.is_slot(0)
        && *replaced == place
        && *first == 0.into()
        && end == Node::built(Op::Function(ListFunction::Len), vec![list.clone()])
        && leaves_any_less(
            amounts,
            &Node::binary(Binary::Index, list.clone(), place),
            left,
        );
    fits.then_some(())
}

impl Solver<'_> {
    fn piles(&mut self, piece: &Piece) -> Option<Piles> {
        let Piece::One(Component { game, .. }) = piece else {
            return None;
        };
        *self
            .misere_state
            .piles
            .entry(*game)
            .or_insert_with(|| Piles::of(self.program, *game))
    }

    /// `None` if no component holds several heaps of Nim.
    pub(super) fn unpacked(
        &mut self,
        position: &[Term],
        budget: &Budget,
    ) -> Result<Option<Unpacked>> {
        if position
            .iter()
            .all(|term| self.piles(&term.piece).is_none())
        {
            return Ok(None);
        }
        let Some(nim) = catalogue::nim(self.program) else {
            return Ok(None);
        };
        let mut unpacked = Unpacked {
            position: Vec::new(),
            origins: Vec::new(),
        };
        for (term, original) in position.iter().enumerate() {
            let Some(piles) = self.piles(&original.piece) else {
                unpacked.position.push(original.clone());
                unpacked.origins.push(Origin { term, heap: None });
                continue;
            };
            let Some(sizes) = piles.sizes(original.piece.sample(), budget)? else {
                return Ok(None);
            };
            budget.grow(&mut unpacked.position, sizes.len())?;
            for (place, size) in sizes.into_iter().enumerate() {
                unpacked.position.push(Term {
                    copies: original.copies.clone(),
                    piece: Piece::One(nim_heap(nim, size)),
                });
                unpacked.origins.push(Origin {
                    term,
                    heap: Some((piles, place)),
                });
            }
        }
        Ok(Some(unpacked))
    }
}

impl Unpacked {
    /// The same move in the position that was unpacked.
    pub(super) fn packed(&self, step: Step, position: &[Term], budget: &Budget) -> Result<Step> {
        let Origin { term, heap } = self.origins[step.term];
        let Some((piles, place)) = heap else {
            return Ok(Step { term, ..step });
        };
        let from = position[term].piece.sample();
        let size = step
            .to
            .first()
            .map_or(Int::ZERO.into(), |left| left.piece.sample().args[0].clone());
        Ok(Step::new(
            term,
            from.clone(),
            vec![piles.with_size(from, place, size, budget)?.into()],
        ))
    }
}
