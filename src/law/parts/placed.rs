//! Laws that add up a value for each run of a letter, or for each place: rows of pins, staircases, coins to turn.

use std::collections::BTreeSet;

use super::{Heap, Part, Parts, Split, of_part};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Binary, ListFunction, Node, Op, Pattern, Value};
use crate::law::samples::{Form, Layout, Table};
use crate::synth::{Data, Fitter, prelude};

/// A line is followed this far, so that three quarters of it show the periods of Kayles and Dawson's game three times.
const LONGEST_LINE: i64 = 400;
/// A place counts if a heap up to this size has a value there.
const PROBED_SIZE: i64 = 4;

/// The law of a game whose table is that of a sum over runs or places, if the parts have laws.
pub(in crate::law) fn sum_of_parts(
    layout: &Layout,
    table: &Table,
    constants: &[i64],
    budget: &Budget,
) -> Result<Option<Node>> {
    let Some(list) = layout.list() else {
        return Ok(None);
    };
    for split in splits(layout, table) {
        let Some(parts) = Parts::fitting(layout, split, table, &budget.allowing(effort::BRIEF))?
        else {
            continue;
        };
        let settings = table.rows.iter().map(|row| &row.0.parameters[..]).collect();
        let mut writer = Writer {
            parts,
            settings,
            constants,
            budget,
        };
        let values = match split {
            Split::Entries => None,
            Split::Runs { letter } => writer.over_runs(&list, letter)?,
            Split::Places { heap, from_end } => writer.over_places(&list, heap, from_end)?,
        };
        if let Some(values) = values {
            return Ok(Some(values.through(ListFunction::NimSum)));
        }
    }
    Ok(None)
}

fn splits(layout: &Layout, table: &Table) -> Vec<Split> {
    let lists = || table.rows.iter().map(|row| &row.0.entries);
    let mut splits = Vec::new();
    let mut heaps = Vec::new();
    match &layout.form {
        Form::Spread(_) => {}
        Form::Word(_, letters) => {
            splits.extend((0..letters.len() as i64).map(|letter| Split::Runs { letter }));
            heaps.extend(
                (0..2)
                    .filter(|_| letters.len() == 2)
                    .map(|blank| Heap::Coin { blank }),
            );
        }
        Form::List(_) => {
            let least = lists().flatten().copied().min().unwrap_or(0);
            let least_gap = lists()
                .flat_map(|list| list.windows(2))
                .map(|pair| pair[1] - pair[0])
                .min();
            heaps.push(Heap::Entry { least });
            heaps.extend(
                least_gap
                    .filter(|&gap| gap >= 0)
                    .map(|least_gap| Heap::Gap { least, least_gap }),
            );
        }
    }
    splits.extend(
        heaps
            .into_iter()
            .flat_map(|heap| [false, true].map(|from_end| Split::Places { heap, from_end })),
    );
    splits
}

struct Writer<'a> {
    parts: Parts<'a>,
    /// The values of the parameters that the table has.
    settings: BTreeSet<&'a [i64]>,
    constants: &'a [i64],
    budget: &'a Budget,
}

/// A function of one number and the parameters, by the values of parts.
type Line<'f> = &'f dyn Fn(&mut Parts, i64, &[i64], &Budget) -> Result<u64>;

fn part(size: i64, place: i64, parameters: &[i64]) -> Part {
    Part {
        size,
        place: place as usize,
        parameters: parameters.into(),
    }
}

/// Whether a heap at this place can have a value.
fn counts(parts: &mut Parts, place: i64, parameters: &[i64], budget: &Budget) -> Result<bool> {
    for size in 1..=PROBED_SIZE.max(parameters.iter().copied().max().unwrap_or(0)) {
        if parts.value(part(size, place, parameters), budget)? != 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The value of a heap at the first place that counts.
fn where_it_counts(
    parts: &mut Parts,
    size: i64,
    parameters: &[i64],
    budget: &Budget,
) -> Result<u64> {
    for place in (0..LONGEST_LINE).filter(|_| size > 0) {
        if counts(parts, place, parameters, budget)? {
            return parts.value(part(size, place, parameters), budget);
        }
    }
    Ok(0)
}

impl Writer<'_> {
    /// The value of each run.
    fn over_runs(&mut self, list: &Node, letter: i64) -> Result<Option<Node>> {
        let length = self.parts.layout.scope.variables().len();
        let run: Line =
            &|parts, size, parameters, budget| parts.value(part(size, 0, parameters), budget);
        let runs = prelude::call("runs_of", vec![list.clone(), letter.into()]);
        let value = self.law("run", Node::slot(length), false, run)?;
        Ok(value.map(|value| Node::each(value, [runs.looped("x", length)])))
    }

    /// The value of each place. Either each token has the value of its place, or the heaps at some places count and all
    /// have one game.
    fn over_places(&mut self, list: &Node, heap: Heap, from_end: bool) -> Result<Option<Node>> {
        let layout = self.parts.layout;
        let [index, gaps] = [0, 1].map(|own| layout.scope.variables().len() + own);
        let at_index = |list: Node| Node::binary(Binary::Index, list, Node::slot(index));
        let length = list.clone().through(ListFunction::Len);
        let mut place = Node::slot(index);
        if from_end {
            place = length.clone() - 1 - place;
        }
        let mut clauses = vec![Node::binary(Binary::Until, 0.into(), length).looped("i", index)];
        let size = match heap {
            Heap::Entry { least } => at_index(list.clone()) - least,
            Heap::Coin { .. } => at_index(list.clone()),
            Heap::Gap { least, least_gap } => {
                let from_start =
                    Node::binary(Binary::Add, Node::table(&[least - least_gap]), list.clone());
                let all = from_start.through(ListFunction::Differences);
                clauses.insert(
                    0,
                    Node::built(Op::Let(Pattern::named("gaps", gaps)), vec![all]),
                );
                at_index(Node::slot(gaps)) - least_gap
            }
        };
        let (condition, value) = if self.is_of_tokens() {
            let token: Line =
                &|parts, place, parameters, budget| parts.value(part(1, place, parameters), budget);
            let condition = match (heap, &layout.form) {
                (Heap::Coin { blank }, Form::Word(word, letters)) => {
                    let face = Value::text(letters[blank as usize ^ 1]);
                    at_index(Node::slot(*word)).equals(Node::constant(face))
                }
                _ => (size % 2).equals(1),
            };
            (Some(condition), self.law("token", place, false, token)?)
        } else {
            let counting: Line = &|parts, place, parameters, budget| {
                counts(parts, place, parameters, budget).map(u64::from)
            };
            (
                self.law("counts", place, true, counting)?,
                self.law("heap", size, false, &where_it_counts)?,
            )
        };
        Ok(condition
            .zip(value)
            .map(|(condition, value)| Node::each(condition.then(value, 0), clauses)))
    }

    /// Whether two tokens at one place cancel, as far as is known.
    fn is_of_tokens(&self) -> bool {
        self.parts
            .known()
            .all(|(part, value)| part.size % 2 == 1 || value == 0)
    }

    /// A line's law at `argument`, if it has one.
    fn law(
        &mut self,
        name: &str,
        argument: Node,
        is_condition: bool,
        line: Line,
    ) -> Result<Option<Node>> {
        let data = self.tabulate(is_condition, line)?;
        let fitter = Fitter {
            constants: self.constants,
            heaps: &[0],
            depth: 0,
        };
        let law = fitter.law(&data, &self.budget.allowing(effort::PATIENT))?;
        Ok(law.map(|law| of_part(law, name, argument, 0, self.parts.layout)))
    }

    /// As much of a line as the effort allows, at each setting of the parameters.
    fn tabulate(&mut self, is_condition: bool, line: Line) -> Result<Data> {
        let allowance = self.budget.allowing(effort::PART);
        let mut rows = Vec::new();
        'numbers: for number in 0..=LONGEST_LINE {
            for &parameters in &self.settings {
                let Some(value) =
                    line(&mut self.parts, number, parameters, &allowance).or_fault()?
                else {
                    break 'numbers;
                };
                rows.push(([&[number], parameters].concat(), value as i64));
            }
        }
        rows.sort_by_key(|row| row.0.iter().copied().max());
        let mut data = Data::new(1 + self.parts.layout.parameters.len(), is_condition);
        rows.iter()
            .for_each(|(point, value)| data.push(point, *value));
        self.budget.spend(0).map(|()| data)
    }
}
