//! The value of a game whose moves only rule each other out, as emitted programs work it out.
//!
//! Its steps stand for their operations, so this follows the function `placement_value` of their libraries line for line.

use rustc_hash::FxHashMap;

use super::Value;
use crate::base::{Budget, Error, Result, stack};

/// With at most this many links to a move on average, parts are known by their shapes, since many are then alike.
const MOST_LINKS_FOR_SHAPES: usize = 12;
/// How many moves or links are looked at in a step, and the steps for a lookup with its allocations.
const LOOKS_IN_A_STEP: usize = 8;
const LOOKUP_STEPS: u64 = 8;

/// The least value that is not ruled out, and whether that is the value.
#[derive(Clone, Copy, Default)]
struct Known {
    least: usize,
    is_exact: bool,
}

struct Search<'a> {
    rules_out: Vec<Vec<bool>>,
    links: Vec<Vec<usize>>,
    by_shape: bool,
    /// Each move's place in the part in hand, from 1, or 0 if it is not there.
    places: Vec<usize>,
    numbers: FxHashMap<Vec<usize>, usize>,
    known: Vec<Known>,
    budget: &'a Budget,
}

/// `rules_out[a][b]` says whether playing the move `a` rules out the move `b` for good. All are possible at first.
pub(super) fn placement_value(rules_out: &Value, budget: &Budget) -> Result<Value> {
    let row = |row: Value| row.iter()?.map(|entry| entry.bool()).collect();
    let rules_out: Vec<Vec<bool>> = rules_out.iter()?.map(row).collect::<Result<_>>()?;
    let count = rules_out.len();
    if (0..count).any(|a| !rules_out[a][a]) {
        return Err(Error::input("a move can be played again and again"));
    }
    let linked = |a: usize| {
        (0..count)
            .filter(|&b| rules_out[a][b] || rules_out[b][a])
            .collect()
    };
    let links: Vec<Vec<usize>> = (0..count).map(linked).collect();
    let mut search = Search {
        by_shape: links.iter().map(Vec::len).sum::<usize>() <= MOST_LINKS_FOR_SHAPES * count,
        rules_out,
        links,
        places: vec![0; count],
        numbers: FxHashMap::default(),
        known: Vec::new(),
        budget,
    };
    let mut value = 0;
    for part in search.parts((0..count).collect())? {
        value ^= search.least(&part, usize::MAX)?;
    }
    Ok(value.into())
}

impl Search<'_> {
    /// The connected parts of some moves, from the smallest.
    fn parts(&mut self, moves: Vec<usize>) -> Result<Vec<Vec<usize>>> {
        let mut looks = 3 * moves.len();
        moves.iter().for_each(|&a| self.places[a] = 1);
        let mut left = moves.len();
        let mut parts = Vec::new();
        for &start in &moves {
            if self.places[start] != 1 {
                continue;
            }
            let mut reached = vec![start];
            self.places[start] = 2 + parts.len();
            let mut done = 0;
            while done < reached.len() && reached.len() < left {
                looks += self.links[reached[done]].len();
                for &b in &self.links[reached[done]] {
                    if self.places[b] == 1 {
                        self.places[b] = 2 + parts.len();
                        reached.push(b);
                    }
                }
                done += 1;
            }
            left -= reached.len();
            parts.push(Vec::new());
        }
        for a in moves {
            parts[std::mem::take(&mut self.places[a]) - 2].push(a);
        }
        parts.sort_by_key(Vec::len);
        self.budget
            .spend(LOOKUP_STEPS + (looks / LOOKS_IN_A_STEP) as u64)?;
        Ok(parts)
    }

    fn number(&mut self, part: &[usize]) -> Result<usize> {
        let mut key = Vec::new();
        if self.by_shape {
            (1..)
                .zip(part)
                .for_each(|(place, &a)| self.places[a] = place);
            for &a in part {
                let spoilt = self.links[a]
                    .iter()
                    .filter(|&&b| self.places[b] > 0 && self.rules_out[a][b]);
                key.extend(spoilt.map(|&b| self.places[b]));
                key.push(0);
            }
            part.iter().for_each(|&a| self.places[a] = 0);
        } else {
            key.extend(part);
        }
        self.budget
            .spend(LOOKUP_STEPS + (2 * key.len() / LOOKS_IN_A_STEP) as u64)?;
        self.budget.grow_map(&self.numbers)?;
        let number = *self.numbers.entry(key).or_insert(self.known.len());
        self.known.resize(self.numbers.len(), Known::default());
        Ok(number)
    }

    /// The value of a part if that is at most `most`, and else some greater number.
    fn least(&mut self, part: &[usize], most: usize) -> Result<usize> {
        let number = self.number(part)?;
        while let Known {
            least,
            is_exact: false,
        } = self.known[number]
            && least <= most
        {
            let is_exact = !stack::for_body(|| self.has_option(part, least))?;
            self.known[number] = Known {
                least: least + usize::from(!is_exact),
                is_exact,
            };
        }
        Ok(self.known[number].least)
    }

    fn has_option(&mut self, part: &[usize], target: usize) -> Result<bool> {
        for &a in part {
            let mut parts = self.parts(
                part.iter()
                    .copied()
                    .filter(|&b| !self.rules_out[a][b])
                    .collect(),
            )?;
            let largest = parts.pop().unwrap_or_default();
            let mut wanted = target;
            for other in parts {
                wanted ^= self.least(&other, usize::MAX)?;
            }
            if self.least(&largest, wanted)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
