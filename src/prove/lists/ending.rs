//! Shows that play on a list ends: each move lowers one of some measures, and raises none before it.

use super::game::{Game, Variable};
use super::logic::{Join, Term, Terms, is_impossible};
use super::sequence::{Sequence, Symbol};
use crate::base::{Budget, Error, OrLimit, Result, effort};

/// Something of one variable that cannot fall for ever.
#[derive(Clone, Copy)]
enum Measure {
    Size,
    Sum,
    /// Among lists of one length: dictionary order, from the first place for a `sign` of 1, and from the last for -1.
    Order {
        sign: i8,
    },
    /// The same for a word, in which later letters count as less.
    ReverseAlphabet {
        sign: i8,
    },
}

/// How a measure changes in a move.
struct Change {
    falls: Term,
    stays: Term,
}

impl Measure {
    fn all(variable: &Variable) -> Vec<Self> {
        let of_lists = [
            Self::Size,
            Self::Order { sign: 1 },
            Self::Order { sign: -1 },
            Self::Sum,
        ];
        match variable {
            Variable::Integer(_) => vec![Self::Size],
            Variable::Sequence { letters, .. } if letters.is_empty() => of_lists.into(),
            Variable::Sequence { .. } => of_lists
                .into_iter()
                .chain([1, -1].map(|sign| Self::ReverseAlphabet { sign }))
                .collect(),
        }
    }

    fn described(self, name: &str, variable: &Variable) -> String {
        let direction = |sign| {
            if sign > 0 {
                "from its start"
            } else {
                "from its end"
            }
        };
        match (self, variable) {
            (_, Variable::Integer(_)) => name.into(),
            (Self::Size, _) => format!("len({name})"),
            (Self::Sum, _) => format!("the sum of {name}"),
            (Self::Order { sign }, _) => format!("{name} in dictionary order {}", direction(sign)),
            (Self::ReverseAlphabet { sign }, _) => {
                format!("{name} in reverse dictionary order {}", direction(sign))
            }
        }
    }

    fn change(self, from: &Symbol, to: &Symbol, terms: &Terms) -> Result<Change> {
        let of_numbers = |before, after| Change {
            falls: terms.less(after, before),
            stays: terms.equal(after, before),
        };
        if let Symbol::Number(before) = from {
            return Ok(of_numbers(*before, to.number()?));
        }
        let [from, to] = [from.sequence(terms)?, to.sequence(terms)?];
        let sum = |list: &Sequence| list.total(Join::Sum, |item| item, terms);
        let (sign, [low, high]) = match self {
            Self::Size => return Ok(of_numbers(from.length(terms), to.length(terms))),
            Self::Sum => return Ok(of_numbers(sum(&from), sum(&to))),
            // Such a list is a sum of unknown terms in every place, which no proof could follow.
            _ if to.kept.is_some() || to.shuffled.is_some() => {
                return Ok(Change {
                    falls: Term::FALSE,
                    stays: Term::FALSE,
                });
            }
            Self::Order { sign } => (sign, [&to, &from]),
            Self::ReverseAlphabet { sign } => (sign, [&from, &to]),
        };
        let differs = |place| {
            terms.and([
                from.keeps(place, terms),
                !terms.equal(from.at(place, terms), to.at(place, terms)),
            ])
        };
        let first = terms.least(differs, |place| terms.linear([(sign.into(), place)], 0));
        let is_as_long = terms.equal(from.span, to.span);
        Ok(Change {
            falls: terms.and([
                is_as_long,
                differs(first),
                terms.less(low.at(first, terms), high.at(first, terms)),
            ]),
            stays: terms.and([is_as_long, !differs(first)]),
        })
    }
}

/// The measures, in words. It needs that no move leaves the family.
pub(super) fn measures(game: &Game, names: &[String], budget: &Budget) -> Result<Vec<String>> {
    let terms = game.terms;
    let never = |conditions: [Term; 2]| -> Result<bool> {
        let shown = is_impossible(
            terms,
            terms.and(conditions),
            &budget.allowing(effort::READING),
        )
        .or_limit()?;
        budget.spend(0).map(|()| shown == Some(true))
    };
    // For each component of each move: when it is reached with all the measures so far unchanged.
    let mut level: Vec<(Term, &[Symbol])> = Vec::new();
    for form in &game.moves {
        level.extend(
            form.components
                .iter()
                .map(|component| (terms.and([game.is_valid, form.is_legal]), &component[..])),
        );
    }
    let mut unused: Vec<(usize, Measure)> = Vec::new();
    for (place, variable) in game.variables.iter().enumerate() {
        unused.extend(
            Measure::all(variable)
                .into_iter()
                .map(|measure| (place, measure)),
        );
    }
    let mut used = Vec::new();
    let mut next = 0;
    while !level.is_empty() {
        let &(place, measure) = unused
            .get(next)
            .ok_or_else(|| Error::limit("no measure that was tried shows that play ends"))?;
        let mut changes = Vec::new();
        for &(condition, component) in &level {
            let change = measure.change(&game.symbols[place], &component[place], terms)?;
            if !never([condition, !terms.or([change.falls, change.stays])])? {
                break;
            }
            changes.push(change);
        }
        if changes.len() < level.len() {
            next += 1;
            continue;
        }
        let mut can_fall = false;
        let mut still_level = Vec::new();
        for (&(condition, component), change) in level.iter().zip(changes) {
            can_fall |= !never([condition, change.falls])?;
            if !never([condition, change.stays])? {
                still_level.push((terms.and([condition, change.stays]), component));
            }
        }
        if can_fall {
            used.push(measure.described(&names[place], &game.variables[place]));
        }
        level = still_level;
        unused.remove(next);
        next = 0;
    }
    Ok(used)
}
