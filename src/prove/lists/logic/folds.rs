//! Terms that bind a variable, and putting terms in the place of variables.

use rustc_hash::FxHashMap;

use super::terms::{Form, Head, Join, Number, Open, Term, Terms};

/// A fold over this many places or fewer is written out.
const MOST_WRITTEN_OUT: Number = 8;

/// Where a fold's body reads an array or a sorted list: at `slope * variable + offset`, with a slope of 1 or -1.
pub(super) struct Access {
    pub head: Head,
    /// The arguments before the place.
    pub leading: Vec<Term>,
    slope: Number,
    offset: Term,
}

/// What a rewriting does with a part, which stands inside so many folds.
type Rule<'r> = dyn Fn(Term, &Form, u32) -> Option<Term> + 'r;

impl Access {
    /// The variable at which it reads this place.
    pub(super) fn variable_for(&self, place: Term, terms: &Terms) -> Term {
        terms.linear([(self.slope, place), (-self.slope, self.offset)], 0)
    }
}

impl Terms {
    fn rewritten(&self, term: Term, rule: &Rule) -> Term {
        self.rewritten_at(term, 0, rule, &mut FxHashMap::default())
    }

    fn rewritten_at(
        &self,
        term: Term,
        depth: u32,
        rule: &Rule,
        done: &mut FxHashMap<(Term, u32), Term>,
    ) -> Term {
        if term.is_negated() {
            return !self.rewritten_at(!term, depth, rule, done);
        }
        let form = self.form(term);
        if let Some(result) = rule(term, &form, depth).or_else(|| done.get(&(term, depth)).copied())
        {
            return result;
        }
        let mut args = Vec::with_capacity(form.args.len());
        for (place, &arg) in form.args.iter().enumerate() {
            let inner = depth + u32::from(place < form.head.open_args());
            args.push(self.rewritten_at(arg, inner, rule, done));
        }
        let result = self.rebuilt(&form.head, args);
        done.insert((term, depth), result);
        result
    }

    /// The function that gives `body` at `unknown`.
    pub(crate) fn closed_over(&self, body: Term, unknown: Term) -> Open {
        let name = self.form(unknown).newest;
        Open(
            self.rewritten(body, &|term, form, depth| match term == unknown {
                true => Some(self.shared(Head::Bound(depth), Vec::new())),
                false => (form.newest < name).then_some(term),
            }),
        )
    }

    pub(crate) fn open(&self, body: impl FnOnce(Term) -> Term) -> Open {
        let unknown = self.unknown();
        self.closed_over(body(unknown), unknown)
    }

    pub(crate) fn at(&self, Open(body): Open, argument: Term) -> Term {
        self.rewritten(body, &|term, form, depth| match form.head {
            _ if form.loose <= depth => Some(term),
            Head::Bound(_) => Some(self.moved_inside(argument, depth)),
            _ => None,
        })
    }

    /// The same term, to stand inside some more folds.
    fn moved_inside(&self, term: Term, folds: u32) -> Term {
        self.rewritten(term, &|term, form, depth| match form.head {
            _ if form.loose <= depth => Some(term),
            Head::Bound(outward) => Some(self.shared(Head::Bound(outward + folds), Vec::new())),
            _ => None,
        })
    }

    /// The term with `new` for each `old`, where neither has a bound variable.
    pub(crate) fn replaced(&self, term: Term, old: Term, new: Term) -> Term {
        let name = self.form(old).newest;
        self.rewritten(term, &|part, form, _| match part == old {
            true => Some(new),
            false => (form.newest < name).then_some(part),
        })
    }

    /// The term with a function in the place of an array.
    pub(crate) fn with_array(&self, term: Term, array: u32, entries: Open) -> Term {
        self.rewritten(term, &|part, form, _| match form.head {
            _ if form.newest < array => Some(part),
            Head::Entry(name) if name == array => {
                Some(self.at(entries, self.with_array(form.args[0], array, entries)))
            }
            _ => None,
        })
    }

    /// A new array, all of whose entries meet a condition that some number meets.
    pub(crate) fn array(&self, condition: impl FnOnce(Term) -> Term) -> u32 {
        let condition = self.open(condition);
        let name = self.new_name();
        self.entry_facts.borrow_mut().insert(name, condition);
        name
    }

    /// The slope and the offset of a number that moves by 1 or -1 with an unknown.
    fn as_line(&self, term: Term, unknown: Term) -> Option<(Number, Term)> {
        let (parts, _) = self.parts(term);
        let &(slope, _) = parts.iter().find(|&&(_, atom)| atom == unknown)?;
        let offset = self.linear([(1, term), (-slope, unknown)], 0);
        (slope.abs() == 1 && !self.mentions(offset, unknown)).then_some((slope, offset))
    }

    pub(super) fn accesses(&self, body: Term, unknown: Term) -> Vec<Access> {
        let mut accesses = Vec::new();
        for part in self.subterms(body, true) {
            let form = self.form(part);
            if matches!(form.head, Head::Entry(_) | Head::Place)
                && let Some((&place, leading)) = form.args.split_last()
                && let Some((slope, offset)) = self.as_line(place, unknown)
            {
                accesses.push(Access {
                    head: form.head.clone(),
                    leading: leading.to_vec(),
                    slope,
                    offset,
                });
            }
        }
        accesses
    }

    /// The places on both sides of each comparison of the unknown with something fixed.
    pub(super) fn seams(&self, body: Term, unknown: Term) -> Vec<Term> {
        let mut seams = Vec::new();
        for part in self.subterms(body, true) {
            if let Some((slope, offset)) = self
                .as_natural(part)
                .and_then(|number| self.as_line(number, unknown))
            {
                seams.extend([0, -slope].map(|step| self.linear([(-slope, offset)], step)));
            }
        }
        seams
    }

    /// The only places at which a condition can hold, if its bounds leave few.
    fn few_places(&self, condition: Term, unknown: Term) -> Option<Vec<Term>> {
        if condition == Term::FALSE {
            return Some(Vec::new());
        }
        let conjuncts = self.conjuncts(condition).into_iter();
        let bounds: Vec<_> = conjuncts
            .filter_map(|truth| self.as_line(self.as_natural(truth)?, unknown))
            .collect();
        let mut narrowest: Option<(Number, Term)> = None;
        for &(_, below) in bounds.iter().filter(|(slope, _)| *slope == 1) {
            for &(_, last) in bounds.iter().filter(|(slope, _)| *slope == -1) {
                if let Some(width) = self.as_constant(self.add(last, below))
                    && width < narrowest.map_or(MOST_WRITTEN_OUT, |(least, _)| least)
                {
                    narrowest = Some((width, self.negative(below)));
                }
            }
        }
        let (width, first) = narrowest?;
        Some((0..=width).map(|step| self.shifted(first, step)).collect())
    }

    /// A kept place with the least key. Only finitely many may be kept, unless the key is constant.
    pub(crate) fn least(
        &self,
        kept: impl FnOnce(Term) -> Term,
        key: impl FnOnce(Term) -> Term,
    ) -> Term {
        self.shared(Head::Least, vec![self.open(kept).0, self.open(key).0])
    }

    /// A number at which a condition holds, if there is one.
    pub(crate) fn witness(&self, condition: impl FnOnce(Term) -> Term) -> Term {
        self.least(condition, |_| self.constant(0))
    }

    pub(crate) fn any(&self, condition: impl FnOnce(Term) -> Term) -> Term {
        let unknown = self.unknown();
        let body = condition(unknown);
        let at = |place| self.replaced(body, unknown, place);
        match self.few_places(body, unknown) {
            Some(places) => self.or(places.into_iter().map(at)),
            None => at(self.witness(at)),
        }
    }

    /// That the items at the places from 0 to before `end` rise by at least `gap` at each step.
    pub(crate) fn rises(&self, item: Open, end: Term, gap: Number) -> Term {
        let kept = self.open(|place| self.is_below(place, end));
        !self.stalls_at(
            kept,
            item,
            gap,
            self.shared(Head::Stall(gap), vec![kept.0, item.0]),
        )
    }

    pub(super) fn stalls_at(&self, kept: Open, item: Open, gap: Number, place: Term) -> Term {
        let next = self.shifted(place, 1);
        let is_short = self.less(self.at(item, next), self.shifted(self.at(item, place), gap));
        self.and([self.at(kept, place), self.at(kept, next), is_short])
    }

    /// The place that has a rank when the `count` kept places are sorted by their keys.
    pub(crate) fn place_of_rank(&self, kept: Open, key: Open, count: Term, rank: Term) -> Term {
        self.shared(Head::Place, vec![kept.0, key.0, count, rank])
    }

    /// The sum or the xor of some values, at the finitely many places that are kept.
    ///
    /// Its variable is moved to be the place in the array that it reads, so that two totals over the same entries agree
    /// place by place.
    pub(crate) fn total(
        &self,
        join: Join,
        kept: impl FnOnce(Term) -> Term,
        value: impl FnOnce(Term) -> Term,
    ) -> Term {
        let zero = self.constant(0);
        let unknown = self.unknown();
        let mut pending = vec![(kept(unknown), value(unknown))];
        let mut single = Vec::new();
        let mut aligned = Vec::new();
        while let Some((kept, value)) = pending.pop() {
            let body = self.either(kept, value, zero);
            if let Some(places) = self.few_places(kept, unknown) {
                single.extend(
                    places
                        .into_iter()
                        .map(|place| self.replaced(body, unknown, place)),
                );
            } else if let Some(joint) = self.joint(body, unknown) {
                for (side, truth) in [(joint, Term::TRUE), (!joint, Term::FALSE)] {
                    let [kept, value] = [kept, value].map(|part| self.replaced(part, joint, truth));
                    pending.push((self.and([kept, side]), value));
                }
            } else {
                let last = self
                    .accesses(body, unknown)
                    .into_iter()
                    .reduce(|last, next| {
                        let is_later =
                            self.as_constant(self.subtract(next.offset, last.offset)) > Some(0);
                        if is_later { next } else { last }
                    });
                let variable = last.map_or(unknown, |access| access.variable_for(unknown, self));
                aligned.push(self.replaced(body, unknown, variable));
            }
        }
        let body = self.join(join, aligned);
        if body != zero {
            single.push(self.shared(Head::Total(join), vec![self.closed_over(body, unknown).0]));
        }
        self.join(join, single)
    }

    /// A comparison of the unknown at which a body passes from one stretch of entries to another.
    fn joint(&self, body: Term, unknown: Term) -> Option<Term> {
        self.subterms(body, false).into_iter().find_map(|part| {
            let form = self.form(part);
            let (Head::If, &[condition, yes, no]) = (&form.head, &form.args[..]) else {
                return None;
            };
            self.as_line(self.as_natural(condition)?, unknown)?;
            [yes, no]
                .into_iter()
                .all(|side| !self.accesses(side, unknown).is_empty())
                .then_some(condition)
        })
    }

    /// The term of a total at a place.
    pub(crate) fn summand(&self, total: Term, place: Term) -> Term {
        self.at(Open(self.form(total).args[0]), place)
    }

    /// Bouton's lemma: if a xor is above a natural `target`, then one of its terms falls when it makes up the difference.
    pub(crate) fn top_bit(&self, total: Term, target: Term) -> Term {
        let falls = |place| {
            let summand = self.summand(total, place);
            self.less(self.xor([summand, total, target]), summand)
        };
        let place = self.witness(falls);
        self.know(
            place,
            self.implies([self.is_below(target, total)], falls(place)),
        );
        place
    }

    /// The parts of a `Least` as functions: what it keeps, and its key.
    pub(crate) fn kept_and_key(&self, least: Term) -> [Open; 2] {
        let form = self.form(least);
        [Open(form.args[0]), Open(form.args[1])]
    }
}
