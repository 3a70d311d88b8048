//! Terms that a winning move might choose: the places that the law's folds single out, and the numbers in the law.

use super::game::{Choice, Game, Move};
use super::logic::{Head, Join, Open, Term, Terms};
use super::sequence::Symbol;

/// What a strategy puts for a [`Choice`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guess {
    Number(Term),
    /// The array of a subset.
    Subset(Open),
}

impl Guess {
    /// The term with this guess for the choice.
    pub(super) fn put(self, choice: &Choice, term: Term, terms: &Terms) -> Term {
        match (self, choice) {
            (Self::Number(number), Choice::Number { unknown, .. }) => {
                terms.replaced(term, *unknown, number)
            }
            (Self::Subset(entries), Choice::Subset { array }) => {
                terms.with_array(term, *array, entries)
            }
            _ => unreachable!("a guess has the kind of its choice"),
        }
    }
}

fn folds(term: Term, head: &Head, terms: &Terms) -> Vec<Term> {
    let mut folds = terms.subterms(term, true);
    folds.retain(|&part| terms.form(part).head == *head);
    folds
}

/// The conditions on a place that the folds in a term look for.
fn conditions(term: Term, terms: &Terms) -> Vec<Open> {
    let leasts = folds(term, &Head::Least, terms).into_iter();
    let mut conditions: Vec<Open> = leasts.map(|least| terms.kept_and_key(least)[0]).collect();
    for sum in folds(term, &Head::Total(Join::Sum), terms) {
        conditions.push(terms.open(|place| terms.positive(terms.summand(sum, place))));
        conditions.push(terms.open(|place| terms.is_odd(terms.summand(sum, place))));
    }
    conditions
}

/// The places that the law singles out, and the values by which a xor would reach its target.
fn of_position(game: &Game, lists: &[&Symbol]) -> [Vec<Term>; 2] {
    let terms = game.terms;
    let mut places = Vec::new();
    let mut numbers = Vec::new();
    let target = if game.is_for_winner {
        terms.constant(0)
    } else {
        game.target
    };
    for xor in folds(game.law, &Head::Total(Join::Xor), terms) {
        let place = terms.top_bit(xor, target);
        let summand = terms.summand(xor, place);
        let wanted = terms.xor([summand, xor, target]);
        places.push(place);
        numbers.extend([wanted, terms.subtract(summand, wanted)]);
    }
    places.extend(folds(game.law, &Head::Least, terms));
    for list in lists.iter().filter_map(|list| list.sequence(terms).ok()) {
        let everywhere = terms.open(|place| list.keeps(place, terms));
        let positive = terms.open(|place| terms.positive(list.at(place, terms)));
        for condition in [everywhere, positive]
            .into_iter()
            .chain(conditions(game.law, terms))
        {
            let kept = |place| terms.and([list.keeps(place, terms), terms.at(condition, place)]);
            for sign in [-1, 1] {
                places.push(terms.least(kept, |place| {
                    terms.linear([(sign, list.at(place, terms))], 0)
                }));
                places.push(terms.least(kept, |place| terms.linear([(sign, place)], 0)));
            }
        }
    }
    [places, numbers]
}

/// The entries and totals that a term is made of.
fn numbers_in(term: Term, terms: &Terms) -> Vec<Term> {
    let mut numbers = terms.subterms(term, true);
    numbers.retain(|&part| {
        matches!(
            terms.form(part).head,
            Head::Entry(_) | Head::Total(_) | Head::If
        )
    });
    numbers
}

/// Guesses for one choice of a move, the simplest first. They may mention its earlier choices.
pub(super) fn guesses(game: &Game, form: &Move, choice: usize) -> Vec<Guess> {
    let terms = game.terms;
    let Choice::Number {
        unknown,
        first,
        end,
    } = form.choices[choice]
    else {
        let conditions = conditions(game.law, terms)
            .into_iter()
            .chain([terms.open(|_| Term::TRUE)]);
        let subset = |condition, [inside, outside]: [i128; 2]| {
            terms.open(|place| {
                terms.either(
                    terms.at(condition, place),
                    terms.constant(inside),
                    terms.constant(outside),
                )
            })
        };
        return conditions
            .flat_map(|condition| {
                [[1, 0], [0, 1]].map(|marks| Guess::Subset(subset(condition, marks)))
            })
            .collect();
    };
    let last = terms.shifted(end, -1);
    let lists: Vec<&Symbol> = game
        .symbols
        .iter()
        .filter(|symbol| symbol.number().is_err())
        .collect();
    let [places, mut numbers] = of_position(game, &lists);
    numbers.extend(
        game.symbols
            .iter()
            .filter_map(|symbol| symbol.number().ok()),
    );
    if !game.is_for_winner {
        numbers.extend([game.target, terms.subtract(game.law, game.target)]);
    }
    numbers.extend(numbers_in(game.law, terms));
    if choice + 1 == form.choices.len() {
        numbers.extend(numbers_in(terms.replaced(form.law, unknown, first), terms));
    }
    for list in lists.iter().filter_map(|list| list.sequence(terms).ok()) {
        numbers.extend([
            list.at(terms.shifted(list.span, -2), terms),
            list.mex(terms),
        ]);
    }
    let mut plain = vec![first, last];
    // On small examples a place may pass for an amount, so it is offered only where no entry bounds the choice.
    if numbers_in(terms.subtract(end, first), terms).is_empty() {
        plain.extend(&places);
    }
    plain.extend(numbers.iter().flat_map(|&number| {
        [
            number,
            terms.subtract(last, number),
            terms.subtract(end, number),
        ]
    }));
    let nearby = [0, 1, -1, 2, -2]
        .into_iter()
        .flat_map(|step| plain.iter().map(move |&number| terms.shifted(number, step)));
    nearby.map(Guess::Number).collect()
}
