//! Lemmas about sums and xors over a list: each is its terms at a few places and the rest.

use super::lemmas::{Lemmas, Met, Proposals, distinct};
use super::model::Model;
use super::terms::{Head, Join, Open, Term};

struct Total {
    met: Met,
    summand: Open,
    places: Vec<Met>,
}

pub(super) fn lemmas(lemmas: &mut Lemmas, model: &Model) -> Proposals {
    let terms = lemmas.terms;
    let mut proposals = Vec::new();
    for join in [Join::Sum, Join::Xor] {
        let mut totals = Vec::new();
        for met in lemmas.met(|head| *head == Head::Total(join)) {
            totals.push(Total {
                met,
                summand: Open(terms.form(met.term).args[0]),
                places: lemmas.places(met, model),
            });
        }
        let seams = distinct(
            totals.iter().flat_map(|total| lemmas.seams(total.met)),
            model,
        );
        let zero = terms.constant(0);
        let nothing = Total {
            met: Met {
                term: zero,
                generation: 0,
            },
            summand: Open(zero),
            places: Vec::new(),
        };
        for (place, total) in totals.iter().enumerate() {
            for other in totals[..place].iter().chain([&nothing]) {
                proposals.extend(frame(lemmas, join, [total, other], &seams, model));
            }
            match join {
                Join::Sum => proposals.extend(
                    lower_bound(lemmas, total, model)
                        .into_iter()
                        .chain(odd_term(lemmas, total, model)),
                ),
                Join::Xor => proposals.extend(top_bit(lemmas, total, model)),
            }
        }
    }
    proposals
}

/// That places which ascend in the model are distinct.
fn ascend(lemmas: &Lemmas, places: &[Met]) -> Term {
    let terms = lemmas.terms;
    terms.and(
        places
            .windows(2)
            .map(|pair| terms.less(pair[0].term, pair[1].term)),
    )
}

/// Two totals that differ only at some seams differ by their terms there.
fn frame(
    lemmas: &mut Lemmas,
    join: Join,
    pair: [&Total; 2],
    seams: &[Met],
    model: &Model,
) -> Option<Met> {
    let terms = lemmas.terms;
    let mut differs = |place: &Met| {
        let [left, right] = pair.map(|total| model.value(lemmas.at(total.summand, place.term)));
        left != right
    };
    let touched: Vec<Met> = seams.iter().copied().filter(&mut differs).collect();
    let is_touched = |place: &Met| {
        touched
            .iter()
            .any(|seam| model.value(seam.term) == model.value(place.term))
    };
    if pair
        .iter()
        .flat_map(|total| &total.places)
        .any(|place| !is_touched(place) && differs(place))
    {
        return None;
    }
    let [rest, other_rest] = pair.map(|total| {
        let taken = terms.join(
            join,
            touched
                .iter()
                .map(|seam| lemmas.at(total.summand, seam.term)),
        );
        match join {
            Join::Sum => terms.subtract(total.met.term, taken),
            Join::Xor => terms.xor([total.met.term, taken]),
        }
    });
    let rests_agree = match join {
        Join::Sum => terms.equal(rest, other_rest),
        Join::Xor => terms.equal(
            pair[0].met.term,
            terms.xor([pair[0].met.term, rest, other_rest]),
        ),
    };
    if model.holds(rests_agree) {
        return None;
    }
    let differ_elsewhere = terms.any(|place| {
        let [left, right] = pair.map(|total| terms.at(total.summand, place));
        let apart = touched.iter().map(|seam| !terms.equal(place, seam.term));
        terms.and(apart.chain([!terms.equal(left, right)]))
    });
    let lemma = terms.implies([ascend(lemmas, &touched), !differ_elsewhere], rests_agree);
    Some(Met::lemma(lemma, pair.map(|total| total.met)))
}

/// That no term is negative, unless the model has one.
fn has_natural_terms(lemmas: &mut Lemmas, total: &Total, model: &Model) -> Option<Term> {
    let terms = lemmas.terms;
    let is_refuted = total
        .places
        .iter()
        .any(|place| model.value(lemmas.at(total.summand, place.term)) < 0);
    (!is_refuted).then(|| !terms.any(|place| !terms.natural(terms.at(total.summand, place))))
}

/// A sum of natural numbers is at least the sum of some of them.
fn lower_bound(lemmas: &mut Lemmas, total: &Total, model: &Model) -> Option<Met> {
    let terms = lemmas.terms;
    let mut places = total.places.clone();
    places.sort_by_key(|place| {
        (
            -model.value(lemmas.at(total.summand, place.term)),
            place.generation,
        )
    });
    let mut some = Vec::new();
    let mut sum = terms.constant(0);
    let mut places = places.into_iter();
    while model.value(sum) <= model.value(total.met.term) {
        let place = places.next()?;
        sum = terms.add(sum, lemmas.at(total.summand, place.term));
        some.push(place);
    }
    let some = distinct(some, model);
    let premises = [
        has_natural_terms(lemmas, total, model)?,
        ascend(lemmas, &some),
    ];
    Some(Met::lemma(
        terms.implies(premises, terms.at_most(sum, total.met.term)),
        some.into_iter().chain([total.met]),
    ))
}

/// An odd sum has an odd term. That is said only of a sum whose parity is asked about.
fn odd_term(lemmas: &mut Lemmas, total: &Total, model: &Model) -> Option<Met> {
    let terms = lemmas.terms;
    let halves = lemmas.met(|head| *head == Head::Quotient(2));
    let is_halved = |half: &Met| {
        terms
            .parts(terms.form(half.term).args[0])
            .0
            .contains(&(1, total.met.term))
    };
    if model.value(total.met.term) % 2 == 0
        || !halves.iter().any(is_halved)
        || total
            .places
            .iter()
            .any(|place| model.value(lemmas.at(total.summand, place.term)) % 2 != 0)
    {
        return None;
    }
    let has_odd_term = terms.any(|place| terms.is_odd(terms.at(total.summand, place)));
    Some(Met::lemma(
        terms.implies([terms.is_odd(total.met.term)], has_odd_term),
        [total.met],
    ))
}

/// A xor of natural numbers is natural, and if it is not 0 then one of them has its top bit.
fn top_bit(lemmas: &mut Lemmas, total: &Total, model: &Model) -> Option<Met> {
    let terms = lemmas.terms;
    let xor = total.met.term;
    let lemma = match model.value(xor) {
        0 => return None,
        ..0 => terms.implies(
            [has_natural_terms(lemmas, total, model)?],
            terms.natural(xor),
        ),
        value => {
            let mut summands = total
                .places
                .iter()
                .map(|place| model.value(lemmas.at(total.summand, place.term)));
            if summands.any(|summand| summand ^ value < summand) {
                return None;
            }
            terms.fact(terms.top_bit(xor, terms.constant(0)))
        }
    };
    Some(Met::lemma(lemma, [total.met]))
}
