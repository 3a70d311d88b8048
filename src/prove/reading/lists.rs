//! Functions of lists whose length is the same at every position, such as `nim_sum(sorted([a, b, c, d]))`.

use super::expression::LONGEST_LISTED;
use super::{Frame, Reader, Symbolic, Term, Truth};
use crate::base::Result;
use crate::ir::{Binary, ListFunction, Node, Op, Value};
use crate::prove::automata::Set;

/// Sorting takes a number of comparisons that grows as the square of the length, and each is an automaton.
const LONGEST_SORTED: usize = 6;

impl Reader<'_> {
    /// The items of a comprehension, each with where it is present. `None` if a loop has no fixed length or may fault.
    fn optional_items(&self, each: &Node, frame: &Frame) -> Result<Option<Vec<(Symbolic, Set)>>> {
        let (clauses, body) = each.clauses();
        let walk = self.walk(clauses, body, frame, &Set::constant(true))?;
        if !walk.faults.is_empty() || walk.passes.iter().any(|pass| !pass.loops.is_empty()) {
            return Ok(None);
        }
        walk.passes
            .into_iter()
            .map(|pass| Ok(Some((self.value(body, &pass.frame)?, pass.when))))
            .collect()
    }

    /// A comprehension whose clauses make the same passes everywhere.
    pub(super) fn listed(&self, each: &Node, frame: &Frame) -> Result<Option<Symbolic>> {
        let mut items = Vec::new();
        for (item, is_present) in self.optional_items(each, frame)?.unwrap_or_default() {
            if !self.space.is_all(&is_present)? {
                return Ok(None);
            }
            items.push(item);
        }
        Ok((!items.is_empty()).then_some(Symbolic::List(items)))
    }

    /// The items of a list for a sum or a xor, with 0 for each that a condition leaves out.
    fn summands(&self, list: &Node, frame: &Frame) -> Result<Option<Vec<Symbolic>>> {
        if list.op != Op::Each {
            return Ok(self.value(list, frame)?.items(LONGEST_LISTED));
        }
        let Some(items) = self.optional_items(list, frame)? else {
            return Ok(None);
        };
        let summand = |(item, is_present): (Symbolic, Set)| {
            let Some(term) = self.plain(&item)? else {
                return Ok(None);
            };
            Ok(Some(Symbolic::Int(self.space.chosen(
                &Truth::total(is_present),
                &term,
                &Term::number(0),
            )?)))
        };
        items.into_iter().map(summand).collect()
    }

    /// A fold or a function of a list, whose other arguments are `rest`.
    pub(super) fn of_list(
        &self,
        op: &Op,
        list: &Node,
        rest: &[Node],
        frame: &Frame,
    ) -> Result<Option<Symbolic>> {
        use ListFunction::{Count, Differences, Len, NimSum, Reversed, Sorted};
        let from_zero = |op, items: Vec<Symbolic>| {
            self.folded(op, [vec![Symbolic::Known(0.into())], items].concat())
        };
        if matches!(op, Op::Fold(Binary::Add) | Op::Function(NimSum)) {
            let Some(items) = self.summands(list, frame)? else {
                return Ok(None);
            };
            if *op != Op::Function(NimSum) {
                return from_zero(Binary::Add, items);
            }
            let natural = |item: &Symbolic| {
                self.plain(item)?
                    .map(|term| self.natural_part(&term))
                    .transpose()
            };
            let terms: Option<Vec<Term>> = items.iter().map(natural).collect::<Result<_>>()?;
            return terms.map_or(Ok(None), |terms| {
                from_zero(Binary::Xor, terms.into_iter().map(Symbolic::Int).collect())
            });
        }
        if !matches!(
            op,
            Op::Fold(Binary::Min | Binary::Max)
                | Op::Function(Count | Differences | Len | Reversed | Sorted)
        ) {
            return Ok(None);
        }
        let Some(mut items) = self.value(list, frame)?.items(LONGEST_LISTED) else {
            return Ok(None);
        };
        match (op, rest) {
            (&Op::Fold(op), []) => self.folded(op, items),
            (Op::Function(Len), []) => self.only(
                Symbolic::Known(items.len().into()),
                &self.all_defined(&items)?,
            ),
            (Op::Function(Reversed), []) => {
                Ok(Some(Symbolic::List(items.into_iter().rev().collect())))
            }
            (Op::Function(Differences), []) if items.len() > 1 => {
                let gaps = items
                    .windows(2)
                    .map(|pair| self.joined(&pair[1], Binary::Subtract, &pair[0]));
                Ok(gaps.collect::<Result<Option<_>>>()?.map(Symbolic::List))
            }
            (Op::Function(Sorted), []) if items.len() <= LONGEST_SORTED => {
                for place in (1..items.len()).flat_map(|end| (1..=end).rev()) {
                    let [low, high] = [Binary::Min, Binary::Max]
                        .map(|op| self.joined(&items[place - 1], op, &items[place]));
                    let Some(pair) = low?.zip(high?) else {
                        return Ok(None);
                    };
                    (items[place - 1], items[place]) = pair;
                }
                Ok(Some(Symbolic::List(items)))
            }
            (Op::Function(Count), [sought]) if !items.is_empty() => {
                let sought = self.value(sought, frame)?;
                let hit = |item: &Symbolic| {
                    let Some(is_hit) = self.compared(item, Binary::Equal, &sought)? else {
                        return Ok(None);
                    };
                    Ok(Some(Symbolic::Int(self.space.chosen(
                        &is_hit,
                        &Term::number(1),
                        &Term::number(0),
                    )?)))
                };
                items
                    .iter()
                    .map(hit)
                    .collect::<Result<Option<_>>>()?
                    .map_or(Ok(None), |hits| from_zero(Binary::Add, hits))
            }
            _ => Ok(None),
        }
    }

    /// A range whose ends come out the same everywhere.
    pub(super) fn constant_range(
        &self,
        first: &Symbolic,
        op: Binary,
        end: &Symbolic,
    ) -> Result<Option<Symbolic>> {
        let Some((first, end)) = self.plain(first)?.zip(self.plain(end)?) else {
            return Ok(None);
        };
        let Some((first, end)) = first.as_constant().zip(end.as_constant()) else {
            return Ok(None);
        };
        Ok(Some(Symbolic::Known(Value::range(
            first.clone(),
            &(end + i64::from(op == Binary::Through)),
        ))))
    }

    /// The items at a range of places, which must lie inside the list.
    pub(super) fn sliced(&self, list: &Symbolic, places: &Value) -> Result<Option<Symbolic>> {
        let (Some(items), Value::Range(range)) = (list.items(LONGEST_LISTED), places) else {
            return Ok(None);
        };
        let [first, last] = range.ends().map(|end| end.to_usize());
        let part = first
            .zip(last)
            .and_then(|(first, last)| items.get(first..=last));
        match part.filter(|part| range.step == 1 && range.length > 0 && !part.is_empty()) {
            Some(part) => self.only(Symbolic::List(part.to_vec()), &self.all_defined(&items)?),
            None => Ok(None),
        }
    }
}
