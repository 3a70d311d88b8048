//! The value of a game whose moves only rule each other out, as emitted programs work it out.
//!
//! Its steps stand for their operations, so this does what `placement_value_of` does in their libraries. The solver has a
//! faster search of its own.

use rustc_hash::FxHashMap;

use super::Value;
use crate::base::mask::Mask;
use crate::base::{Budget, Error, Result, stack};

/// With at most this many links to a move on average, parts are also known by their shapes, since many are then alike.
const MOST_LINKS_FOR_SHAPES: usize = 12;
/// The steps of one lookup in a hash table.
const LOOKUP_STEPS: u64 = 6;

struct Search<'a, const WORDS: usize> {
    ruled_out: Vec<Mask<WORDS>>,
    links: Vec<Mask<WORDS>>,
    by_shape: bool,
    values: FxHashMap<Mask<WORDS>, usize>,
    shapes: FxHashMap<Vec<usize>, usize>,
    budget: &'a Budget,
}

/// `rules_out[a][b]` says whether playing the move `a` rules out the move `b` for good. All are possible at first.
pub(super) fn placement_value(rules_out: &Value, budget: &Budget) -> Result<Value> {
    let row = |row: Value| row.iter()?.map(|entry| entry.bool()).collect();
    let rules_out: Vec<Vec<bool>> = rules_out.iter()?.map(row).collect::<Result<_>>()?;
    if (0..rules_out.len()).any(|a| !rules_out[a][a]) {
        return Err(Error::input("a move can be played again and again"));
    }
    let value = match rules_out.len().div_ceil(64) {
        0..=2 => value::<2>(&rules_out, budget),
        3..=8 => value::<8>(&rules_out, budget),
        9..=64 => value::<64>(&rules_out, budget),
        _ => Err(Error::out_of_memory(
            "there are too many moves to search".into(),
        )),
    };
    value.map(Value::from)
}

fn value<const WORDS: usize>(rules_out: &[Vec<bool>], budget: &Budget) -> Result<usize> {
    let moves = 0..rules_out.len();
    let masks = |holds: &dyn Fn(usize, usize) -> bool| -> Vec<Mask<WORDS>> {
        moves
            .clone()
            .map(|a| moves.clone().filter(|&b| holds(a, b)).collect())
            .collect()
    };
    let links = masks(&|a, b| rules_out[a][b] || rules_out[b][a]);
    let mut search = Search {
        by_shape: links
            .iter()
            .map(|linked| linked.len() as usize)
            .sum::<usize>()
            <= MOST_LINKS_FOR_SHAPES * moves.len(),
        ruled_out: masks(&|a, b| rules_out[a][b]),
        links,
        values: FxHashMap::default(),
        shapes: FxHashMap::default(),
        budget,
    };
    search.value(moves.collect())
}

impl<const WORDS: usize> Search<'_, WORDS> {
    /// The value of the position in which these moves are possible.
    fn value(&mut self, alive: Mask<WORDS>) -> Result<usize> {
        self.budget.spend(LOOKUP_STEPS)?;
        if let Some(&value) = self.values.get(&alive) {
            return Ok(value);
        }
        let rest = self.apart_from_first(alive);
        let value = stack::for_body(|| match rest.is_empty() {
            true => self.connected(alive),
            false => Ok(self.value(alive - rest)? ^ self.value(rest)?),
        })?;
        self.budget.grow_map(&self.values)?;
        self.values.insert(alive, value);
        Ok(value)
    }

    /// The moves that are not linked to the first, even through others.
    fn apart_from_first(&self, alive: Mask<WORDS>) -> Mask<WORDS> {
        let mut frontier: Mask<WORDS> = alive.first().into_iter().collect();
        let mut rest = alive - frontier;
        let mut visits = 0;
        while let Some(a) = frontier.first().filter(|_| !rest.is_empty()) {
            frontier = (frontier - Mask::only(a)) | (self.links[a] & rest);
            rest = rest - frontier;
            visits += 1;
        }
        self.budget
            .count(LOOKUP_STEPS + visits * (3 + WORDS as u64) / 6);
        rest
    }

    /// For each move in turn, the places in the part of those that it rules out.
    fn shape(&self, part: Mask<WORDS>) -> Result<Vec<usize>> {
        let mut places = vec![0; self.links.len()];
        (1..)
            .zip(part.members())
            .for_each(|(place, a)| places[a] = place);
        let mut shape = Vec::new();
        for a in part.members() {
            shape.extend((self.ruled_out[a] & part).members().map(|b| places[b]));
            shape.push(0);
        }
        self.budget
            .spend(2 * LOOKUP_STEPS + shape.len() as u64 * (6 + WORDS as u64) / 16)?;
        Ok(shape)
    }

    fn connected(&mut self, part: Mask<WORDS>) -> Result<usize> {
        let shape = self.by_shape.then(|| self.shape(part)).transpose()?;
        if let Some(&value) = shape.as_ref().and_then(|shape| self.shapes.get(shape)) {
            return Ok(value);
        }
        let mut is_reached = vec![false; part.len() as usize + 1];
        for a in part.members() {
            is_reached[self.value(part - self.ruled_out[a])?] = true;
        }
        let value = is_reached
            .iter()
            .take_while(|&&is_reached| is_reached)
            .count();
        self.shapes.extend(shape.map(|shape| (shape, value)));
        Ok(value)
    }
}
