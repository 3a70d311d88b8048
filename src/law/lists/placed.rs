//! Laws that add up a value for each run of a letter, or for each place: rows of pins, staircases, coins to turn.

use std::collections::BTreeSet;

use super::parts::{Heap, Part, Parts, Split};
use super::wording::{Draft, ITEM, Names, fresh, variable};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::emit;
use crate::ir::Function;
use crate::law::data::Data;
use crate::law::fit::Fitter;
use crate::law::samples::{Form, Layout, Table};

/// A line is followed this far, so that three quarters of it show the periods of Kayles and Dawson's game three times.
const LONGEST_LINE: i64 = 400;
/// A place counts if a heap up to this size has a value there.
const PROBED_SIZE: i64 = 4;
/// The variables of a comprehension over the places.
const INDEX: &str = "$i";
const GAPS: &str = "$gaps";

/// The law of a game whose table is that of a sum over runs or places, if the parts have laws.
pub(super) fn sum_of_parts(
    layout: &Layout,
    table: &Table,
    constants: &[i64],
    budget: &Budget,
) -> Result<Option<Draft>> {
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
            definitions: Vec::new(),
            budget,
        };
        let body = match split {
            Split::Entries => None,
            Split::Runs { letter } => writer.over_runs(letter)?,
            Split::Places { heap, from_end } => writer.over_places(heap, from_end)?,
        };
        if let Some(body) = body {
            return Ok(Some(Draft {
                definitions: writer.definitions,
                ..Draft::new(body, false)
            }));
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
    definitions: Vec<String>,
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

/// The text of a number less a constant.
fn shifted(text: &str, shift: i64) -> String {
    if shift == 0 {
        text.into()
    } else {
        format!("({text} - {shift})")
    }
}

impl Writer<'_> {
    fn over_runs(&mut self, letter: i64) -> Result<Option<String>> {
        let list = Names::new(self.parts.layout).list;
        let run: Line =
            &|parts, size, parameters, budget| parts.value(part(size, 0, parameters), budget);
        let value = self.call("run", ITEM, false, run)?;
        Ok(value.map(|value| format!("nim_sum({value} for {ITEM} in runs_of({list}, {letter}))")))
    }

    /// Either each token has the value of its place, or the heaps at some places count and all have one game.
    fn over_places(&mut self, heap: Heap, from_end: bool) -> Result<Option<String>> {
        let Names { list, word, .. } = Names::new(self.parts.layout);
        let list = word.as_ref().map_or(&list, |word| &word.0);
        let place = if from_end {
            format!("(len({list}) - 1 - {INDEX})")
        } else {
            INDEX.into()
        };
        let mut clauses = format!("for {INDEX} in 0..<len({list})");
        let size = match heap {
            Heap::Entry { least } => shifted(&format!("{list}[{INDEX}]"), least),
            Heap::Coin { .. } => format!("{list}[{INDEX}]"),
            Heap::Gap { least, least_gap } => {
                clauses = format!(
                    "let {GAPS} = differences([{}] + {list}) {clauses}",
                    least - least_gap
                );
                shifted(&format!("{GAPS}[{INDEX}]"), least_gap)
            }
        };
        let (condition, value) = if self.is_of_tokens() {
            let token: Line =
                &|parts, place, parameters, budget| parts.value(part(1, place, parameters), budget);
            let condition = match (heap, &word) {
                (Heap::Coin { blank }, Some((_, letters))) => {
                    format!("{size} == {}", letters[blank as usize ^ 1])
                }
                _ => format!("{size} % 2 == 1"),
            };
            (Some(condition), self.call("token", &place, false, token)?)
        } else {
            let counting: Line = &|parts, place, parameters, budget| {
                counts(parts, place, parameters, budget).map(u64::from)
            };
            (
                self.call("counts", &place, true, counting)?,
                self.call("heap", &size, false, &where_it_counts)?,
            )
        };
        Ok(condition.zip(value).map(|(condition, value)| {
            format!("nim_sum(if {condition} then {value} else 0 {clauses})")
        }))
    }

    /// Whether two tokens at one place cancel, as far as is known.
    fn is_of_tokens(&self) -> bool {
        self.parts
            .known()
            .all(|(part, value)| part.size % 2 == 1 || value == 0)
    }

    /// The text of a line's law at `argument`, if it has a law. What that calls is defined, under about this name.
    fn call(
        &mut self,
        name: &str,
        argument: &str,
        is_condition: bool,
        line: Line,
    ) -> Result<Option<String>> {
        let layout = self.parts.layout;
        let data = self.tabulate(is_condition, line)?;
        let fitter = Fitter {
            constants: self.constants,
            effort: 0,
        };
        let Some(body) = fitter.law(&data, &self.budget.allowing(effort::PATIENT))? else {
            return Ok(None);
        };
        let parameters = layout
            .parameters
            .iter()
            .map(|&index| layout.subject.family.variables[index].clone());
        let function = Function::built(
            "law",
            [fresh("n", layout)].into_iter().chain(parameters).collect(),
            body,
        );
        let args: Vec<String> = [argument.into()]
            .into_iter()
            .chain(layout.parameters.iter().copied().map(variable))
            .collect();
        let (call, definitions) = emit::call(
            &function,
            &fresh(name, layout),
            &args,
            layout.subject.program,
        );
        self.definitions.extend(definitions);
        Ok(Some(call))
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
