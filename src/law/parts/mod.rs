//! Games on lists and words that are really sums: the ways to split a position, and the values of the parts.

mod heaps;
mod placed;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::base::{Budget, Error, OrLimit, Result, Walked};
use crate::ir::{Function, Machine, Node};
use crate::law::samples::{Layout, Sample, Table};
use crate::nimber::{Mex, Nimber};
pub(super) use heaps::sum_of_heaps;
pub(super) use placed::sum_of_parts;

/// The table must hold this many positions of several parts with a value other than 0.
const LEAST_SUMS: usize = 30;

#[derive(Clone, Copy)]
enum Split {
    /// Each entry is a heap.
    Entries,
    /// Each longest run of one letter is a heap.
    Runs { letter: i64 },
    /// Each place holds a heap, whose game depends on the place.
    Places { heap: Heap, from_end: bool },
}

/// What the heap at a place is.
#[derive(Clone, Copy)]
enum Heap {
    /// The entry, less the least that there can be.
    Entry { least: i64 },
    /// The gap below the entry in a rising list, less the least gap. The first entry is at least `least`.
    Gap { least: i64, least_gap: i64 },
    /// One token, unless a word of two letters has this one there.
    Coin { blank: i64 },
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    size: i64,
    place: usize,
    parameters: SmallVec<[i64; 2]>,
}

impl Heap {
    fn size(self, entries: &[i64], index: usize) -> i64 {
        match self {
            Self::Gap { least_gap, .. } if index > 0 => {
                entries[index] - entries[index - 1] - least_gap
            }
            Self::Entry { least } | Self::Gap { least, .. } => entries[index] - least,
            Self::Coin { blank } => entries[index] ^ blank,
        }
    }

    /// The entries at which the heaps have these sizes.
    fn entries(self, sizes: Vec<i64>) -> Vec<i64> {
        let mut before = None;
        let entry = |size: i64| match self {
            Self::Entry { least } => least + size,
            Self::Gap { least, least_gap } => {
                *before.insert(before.map_or(least, |last| last + least_gap) + size)
            }
            Self::Coin { blank } => blank ^ size,
        };
        sizes.into_iter().map(entry).collect()
    }
}

impl Split {
    fn parts(self, sample: &Sample) -> Vec<Part> {
        let entries = &sample.entries;
        let part = |size, place| Part {
            size,
            place,
            parameters: sample.parameters[..].into(),
        };
        match self {
            Self::Entries => entries.iter().map(|&entry| part(entry, 0)).collect(),
            Self::Runs { letter } => entries
                .chunk_by(i64::eq)
                .filter(|run| run[0] == letter)
                .map(|run| part(run.len() as i64, 0))
                .collect(),
            Self::Places { heap, from_end } => {
                let place = |index: usize| {
                    if from_end {
                        entries.len() - 1 - index
                    } else {
                        index
                    }
                };
                let heaps = (0..entries.len()).map(|index| (heap.size(entries, index), index));
                heaps
                    .filter(|&(size, _)| size != 0)
                    .map(|(size, index)| part(size, place(index)))
                    .collect()
            }
        }
    }

    /// The shortest position that has only this part.
    fn alone(self, part: &Part) -> Sample {
        let entries = match self {
            Self::Entries => vec![part.size],
            Self::Runs { letter } => vec![letter; part.size as usize],
            Self::Places { heap, from_end } => {
                let mut sizes = vec![0; part.place + 1];
                sizes[if from_end { 0 } else { part.place }] = part.size;
                heap.entries(sizes)
            }
        };
        Sample {
            entries,
            parameters: part.parameters.to_vec(),
        }
    }
}

/// The values of single parts, on the supposition that the parts of a position are played apart. That makes a table of
/// parts as cheap as one of heaps, though their options are lists.
struct Parts<'a> {
    layout: &'a Layout<'a>,
    split: Split,
    known: FxHashMap<Part, u64>,
}

/// A law of one number and the family's parameters, at `argument`. Unless it is short, it is called by `name`.
fn of_part(law: Node, name: &str, argument: Node, place: usize, layout: &Layout) -> Node {
    /// A law with more nodes than this reads better as a definition.
    const LONGEST_INLINED: usize = 8;
    let variables = layout.scope.variables();
    let mut params: Vec<String> = layout
        .parameters
        .iter()
        .map(|&at| variables[at].clone())
        .collect();
    let mut args: Vec<Node> = layout.parameters.iter().copied().map(Node::slot).collect();
    let own = ["n", "m", "h", "size"]
        .into_iter()
        .find(|own| !params.iter().any(|param| param == own));
    params.insert(place, own.unwrap_or("own_size").into());
    args.insert(place, argument);
    if law.size() <= LONGEST_INLINED && !law.recurs() {
        law.with(&args)
    } else {
        Node::apply(Function::built(name, params, law), args)
    }
}

fn unfit() -> Error {
    Error::limit("the game is not a sum of such parts")
}

impl<'a> Parts<'a> {
    /// The parts under a split, if every value in the table is their sum.
    fn fitting(
        layout: &'a Layout,
        split: Split,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut parts = Self {
            layout,
            split,
            known: FxHashMap::default(),
        };
        let mut sums = 0;
        for (sample, value) in &table.rows {
            let summands = split.parts(sample);
            sums += usize::from(summands.len() > 1 && *value > 0);
            let sum = summands.into_iter().try_fold(0, |sum, part| {
                parts.value(part, budget).map(|value| sum ^ value)
            });
            if sum.or_fault()? != Some(*value as u64) {
                return Ok(None);
            }
        }
        Ok((sums >= LEAST_SUMS).then_some(parts))
    }

    /// The parts that have been valued so far.
    fn known(&self) -> impl Iterator<Item = (&Part, u64)> {
        self.known.iter().map(|(part, &value)| (part, value))
    }

    fn value(&mut self, part: Part, budget: &Budget) -> Result<u64> {
        let mut pending = vec![part.clone()];
        let mut opened = FxHashSet::default();
        while let Some(top) = pending.last().cloned() {
            if self.known.contains_key(&top) {
                pending.pop();
                continue;
            }
            let before = pending.len();
            let value = self.mex(&top, &mut pending, budget)?;
            if pending.len() == before {
                self.known.insert(top, value);
            } else if !opened.insert(top) {
                return Err(unfit());
            }
        }
        Ok(self.known[&part])
    }

    /// The part's value, unless its options have parts that are not known. Those are added to `missing`.
    fn mex(&self, part: &Part, missing: &mut Vec<Part>, budget: &Budget) -> Result<u64> {
        let layout = self.layout;
        let sample = Some(self.split.alone(part))
            .filter(|sample| layout.holds(sample))
            .ok_or_else(unfit)?;
        let from = layout
            .scope
            .component_at(&layout.values(&sample)?)
            .ok_or_else(unfit)?;
        let mut mex = Mex::default();
        Machine::new(layout.subject.program, budget)
            .options(&from, &mut |option| {
                let mut sum = 0;
                for component in option
                    .iter()
                    .filter(|term| term.copies.is_odd())
                    .flat_map(|term| term.piece.components())
                {
                    let sample = layout
                        .scope
                        .values(&component)
                        .and_then(|values| layout.sample(&values));
                    let sample = sample.ok_or_else(unfit)?;
                    budget.spend(sample.entries.len() as u64 / 2)?;
                    for summand in self.split.parts(&sample) {
                        budget.spend(8)?;
                        budget.grow(missing, 1)?;
                        match self.known.get(&summand) {
                            Some(value) => sum ^= value,
                            None => missing.push(summand),
                        }
                    }
                }
                mex.insert(&sum.into());
                Ok(())
            })
            .finished()?;
        Ok(Nimber::from(mex.least()).0.saturate())
    }
}
