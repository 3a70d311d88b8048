//! Numbers and truths as shared trees, in a form in which equal sums and equal conjunctions are one term.

use std::cell::{Cell, RefCell};
use std::ops::Not;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) type Number = i128;

/// A number or a truth. The lowest bit negates a truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

/// A function of one number: a term with one variable that no fold binds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Open(pub(super) Term);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Join {
    Sum,
    /// Of two's complements, so that it is a group on all integers.
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    /// A multiple of each argument, and a constant.
    Linear(Box<[Number]>, Number),
    Unknown(u32),
    /// The variable of a fold, counted outward from the innermost.
    Bound(u32),
    /// The entry of an unknown array, which has one at every integer.
    Entry(u32),
    If,
    /// By a positive divisor, rounded down.
    Quotient(Number),
    Xor,
    /// Of `[kept, key]`: a kept place with the least key, or any number if none is kept.
    Least,
    /// Of `[kept, item]`, where the kept places are an interval: a place after which the items rise by less than this
    /// much, or any number if there is none.
    Stall(Number),
    /// Of a term that is 0 at all but finitely many places.
    Total(Join),
    /// Of `[kept, key, count, rank]`: the place that has this rank, in one order of the kept places by their keys.
    Place,
    /// Of `[kept, key, count, place]`: the inverse of `Place`.
    Rank,
    /// The argument is not negative.
    Natural,
    And,
}

#[derive(Debug)]
pub(crate) struct Form {
    pub head: Head,
    pub args: Vec<Term>,
    /// How many folds must stand around it to bind its variables.
    pub(super) loose: u32,
    /// The greatest unknown or array in it, or 0.
    pub(super) newest: u32,
}

pub(crate) struct Terms {
    forms: RefCell<Vec<Rc<Form>>>,
    index: RefCell<FxHashMap<(Head, Vec<Term>), Term>>,
    unknowns: Cell<u32>,
    /// For some terms, a theorem about them. The search uses it if it meets the term.
    facts: RefCell<FxHashMap<Term, Term>>,
    /// For some arrays, a truth that holds of every entry.
    pub(super) entry_facts: RefCell<FxHashMap<u32, Open>>,
    has_overflowed: Cell<bool>,
}

impl Term {
    pub(crate) const TRUE: Self = Self(0);
    pub(crate) const FALSE: Self = Self(1);

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    /// Its place in a table that a truth shares with its negation.
    pub(super) fn place(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Term {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Head {
    /// How many of the first arguments see a variable of its own.
    pub(super) fn open_args(&self) -> usize {
        match self {
            Self::Least | Self::Stall(_) | Self::Place | Self::Rank => 2,
            Self::Total(_) => 1,
            _ => 0,
        }
    }
}

impl Form {
    /// Its value from those of its arguments, with 1 and 0 for truths, unless it is an unknown, an entry or a fold.
    pub(super) fn computed(&self, mut value: impl FnMut(Term) -> Number) -> Option<Number> {
        let args = &self.args;
        Some(match &self.head {
            Head::Linear(factors, constant) => {
                let mut sum = *constant;
                for (factor, &arg) in factors.iter().zip(args) {
                    sum = sum.wrapping_add(factor.wrapping_mul(value(arg)));
                }
                sum
            }
            Head::If if value(args[0]) == 1 => value(args[1]),
            Head::If => value(args[2]),
            Head::Quotient(divisor) => value(args[0]).div_euclid(*divisor),
            Head::Xor => args.iter().fold(0, |xor, &arg| xor ^ value(arg)),
            Head::Natural => (value(args[0]) >= 0).into(),
            Head::And => args.iter().all(|&arg| value(arg) == 1).into(),
            _ => return None,
        })
    }
}

impl Terms {
    pub(crate) fn new() -> Self {
        let terms = Self {
            forms: RefCell::default(),
            index: RefCell::default(),
            unknowns: Cell::new(0),
            facts: RefCell::default(),
            entry_facts: RefCell::default(),
            has_overflowed: Cell::new(false),
        };
        terms.shared(Head::And, Vec::new());
        terms
    }

    pub(super) fn count(&self) -> usize {
        self.forms.borrow().len()
    }

    /// Whether some constant did not fit, so that no term can be trusted.
    pub(super) fn has_overflowed(&self) -> bool {
        self.has_overflowed.get()
    }

    pub(crate) fn form(&self, term: Term) -> Rc<Form> {
        self.forms.borrow()[term.place()].clone()
    }

    /// The term with exactly this form.
    pub(super) fn shared(&self, head: Head, args: Vec<Term>) -> Term {
        let mut index = self.index.borrow_mut();
        let key = (head, args);
        if let Some(&term) = index.get(&key) {
            return term;
        }
        let (head, args) = key.clone();
        let mut forms = self.forms.borrow_mut();
        let (mut loose, mut newest) = match head {
            Head::Bound(depth) => (depth + 1, 0),
            Head::Unknown(name) | Head::Entry(name) => (0, name),
            _ => (0, 0),
        };
        for (place, arg) in args.iter().enumerate() {
            let inner = &forms[arg.place()];
            let bound_here = u32::from(place < head.open_args());
            loose = loose.max(inner.loose.saturating_sub(bound_here));
            newest = newest.max(inner.newest);
        }
        let term = Term(2 * forms.len() as u32);
        forms.push(Rc::new(Form {
            head,
            args,
            loose,
            newest,
        }));
        index.insert(key, term);
        term
    }

    /// As [`Terms::shared`], but simplified.
    pub(super) fn rebuilt(&self, head: &Head, args: Vec<Term>) -> Term {
        match head {
            Head::Linear(factors, constant) => {
                self.linear(factors.iter().copied().zip(args), *constant)
            }
            Head::If => self.either(args[0], args[1], args[2]),
            Head::Quotient(divisor) => self.quotient(args[0], *divisor),
            Head::Xor => self.xor(args),
            Head::Natural => self.natural(args[0]),
            Head::And => self.and(args),
            _ => self.shared(head.clone(), args),
        }
    }

    /// A name for a new unknown or array, which is greater than all before it.
    pub(crate) fn new_name(&self) -> u32 {
        self.unknowns.set(self.unknowns.get() + 1);
        self.unknowns.get()
    }

    pub(crate) fn unknown(&self) -> Term {
        self.shared(Head::Unknown(self.new_name()), Vec::new())
    }

    pub(crate) fn entry(&self, array: u32, place: Term) -> Term {
        self.shared(Head::Entry(array), vec![place])
    }

    pub(crate) fn constant(&self, number: Number) -> Term {
        self.shared(Head::Linear([].into(), number), Vec::new())
    }

    pub(crate) fn as_constant(&self, term: Term) -> Option<Number> {
        let (parts, constant) = self.parts(term);
        parts.is_empty().then_some(constant)
    }

    /// A number as multiples of terms that are not sums, and a constant.
    pub(crate) fn parts(&self, term: Term) -> (Vec<(Number, Term)>, Number) {
        let form = self.form(term);
        match &form.head {
            Head::Linear(factors, constant) => (
                factors.iter().copied().zip(form.args.clone()).collect(),
                *constant,
            ),
            _ => (vec![(1, term)], 0),
        }
    }

    fn plus_product(&self, sum: Number, left: Number, right: Number) -> Number {
        let exact = left
            .checked_mul(right)
            .and_then(|product| product.checked_add(sum));
        // Half of the range is kept free, so that negating or adding 1 is always exact.
        let fitting = exact.filter(|number| number.unsigned_abs() < Number::MAX as u128 / 2);
        self.has_overflowed
            .set(self.has_overflowed.get() || fitting.is_none());
        fitting.unwrap_or(0)
    }

    pub(crate) fn linear(
        &self,
        parts: impl IntoIterator<Item = (Number, Term)>,
        mut constant: Number,
    ) -> Term {
        let mut sums = std::collections::BTreeMap::new();
        for (factor, term) in parts {
            let (inner, shift) = self.parts(term);
            constant = self.plus_product(constant, factor, shift);
            for (multiple, atom) in inner {
                let sum = sums.entry(atom).or_insert(0);
                *sum = self.plus_product(*sum, factor, multiple);
            }
        }
        let (atoms, factors): (Vec<Term>, Vec<Number>) =
            sums.into_iter().filter(|&(_, factor)| factor != 0).unzip();
        match (&factors[..], constant) {
            ([1], 0) => atoms[0],
            _ => self.shared(Head::Linear(factors.into(), constant), atoms),
        }
    }

    pub(crate) fn add(&self, left: Term, right: Term) -> Term {
        self.linear([(1, left), (1, right)], 0)
    }

    pub(crate) fn subtract(&self, left: Term, right: Term) -> Term {
        self.linear([(1, left), (-1, right)], 0)
    }

    pub(crate) fn shifted(&self, term: Term, amount: Number) -> Term {
        self.linear([(1, term)], amount)
    }

    pub(crate) fn negative(&self, term: Term) -> Term {
        self.linear([(-1, term)], 0)
    }

    pub(crate) fn quotient(&self, term: Term, divisor: Number) -> Term {
        let (parts, constant) = self.parts(term);
        let scaled = |reduce: fn(Number, Number) -> Number| {
            let parts = parts
                .iter()
                .map(|&(factor, atom)| (reduce(factor, divisor), atom));
            self.linear(parts, reduce(constant, divisor))
        };
        let whole = scaled(Number::div_euclid);
        let rest = scaled(Number::rem_euclid);
        match self.as_constant(rest) {
            Some(_) => whole,
            None => self.add(whole, self.shared(Head::Quotient(divisor), vec![rest])),
        }
    }

    pub(crate) fn remainder(&self, term: Term, divisor: Number) -> Term {
        self.linear([(1, term), (-divisor, self.quotient(term, divisor))], 0)
    }

    /// The terms whose xor it is.
    pub(super) fn xor_parts(&self, term: Term) -> Vec<Term> {
        let form = self.form(term);
        if form.head == Head::Xor {
            form.args.clone()
        } else {
            vec![term]
        }
    }

    pub(crate) fn xor(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut odd = std::collections::BTreeSet::new();
        let mut constant = 0;
        for part in terms.into_iter().flat_map(|term| self.xor_parts(term)) {
            match self.as_constant(part) {
                Some(number) => constant ^= number,
                None if !odd.remove(&part) => _ = odd.insert(part),
                None => {}
            }
        }
        if constant != 0 || odd.is_empty() {
            odd.insert(self.constant(constant));
        }
        match Vec::from_iter(odd) {
            only if only.len() == 1 => only[0],
            parts => self.shared(Head::Xor, parts),
        }
    }

    pub(crate) fn join(&self, join: Join, terms: impl IntoIterator<Item = Term>) -> Term {
        match join {
            Join::Sum => self.linear(terms.into_iter().map(|term| (1, term)), 0),
            Join::Xor => self.xor(terms),
        }
    }

    /// One of two numbers.
    pub(crate) fn either(&self, condition: Term, yes: Term, no: Term) -> Term {
        match condition {
            _ if yes == no => yes,
            Term::TRUE => yes,
            _ if condition.is_negated() => self.either(!condition, no, yes),
            _ => self.shared(Head::If, vec![condition, yes, no]),
        }
    }

    /// One of two truths.
    pub(crate) fn either_truth(&self, condition: Term, yes: Term, no: Term) -> Term {
        self.or([self.and([condition, yes]), self.and([!condition, no])])
    }

    pub(crate) fn min(&self, left: Term, right: Term) -> Term {
        self.either(self.at_most(left, right), left, right)
    }

    pub(crate) fn max(&self, left: Term, right: Term) -> Term {
        self.either(self.at_most(right, left), left, right)
    }

    /// That a number is not negative. It is put in lowest terms, with a positive first factor.
    pub(crate) fn natural(&self, term: Term) -> Term {
        let (parts, constant) = self.parts(term);
        match parts.first() {
            None if constant >= 0 => Term::TRUE,
            None => Term::FALSE,
            Some((first, _)) if *first < 0 => !self.natural(self.linear([(-1, term)], -1)),
            Some(_) => {
                let divisor = parts
                    .iter()
                    .fold(0, |divisor, &(factor, _)| num_integer::gcd(divisor, factor));
                let lowest = parts.iter().map(|&(factor, atom)| (factor / divisor, atom));
                self.shared(
                    Head::Natural,
                    vec![self.linear(lowest, constant.div_euclid(divisor))],
                )
            }
        }
    }

    /// The number that a comparison says is not negative.
    pub(super) fn as_natural(&self, truth: Term) -> Option<Term> {
        let form = self.form(truth);
        match form.head {
            Head::Natural if truth.is_negated() => Some(self.linear([(-1, form.args[0])], -1)),
            Head::Natural => Some(form.args[0]),
            _ => None,
        }
    }

    pub(crate) fn positive(&self, term: Term) -> Term {
        self.natural(self.shifted(term, -1))
    }

    pub(crate) fn at_most(&self, low: Term, high: Term) -> Term {
        self.natural(self.subtract(high, low))
    }

    pub(crate) fn less(&self, low: Term, high: Term) -> Term {
        !self.at_most(high, low)
    }

    pub(crate) fn equal(&self, left: Term, right: Term) -> Term {
        self.and([self.at_most(left, right), self.at_most(right, left)])
    }

    pub(crate) fn is_zero(&self, term: Term) -> Term {
        self.equal(term, self.constant(0))
    }

    pub(crate) fn is_odd(&self, term: Term) -> Term {
        self.positive(self.remainder(term, 2))
    }

    /// That `0 <= place < end`.
    pub(crate) fn is_below(&self, place: Term, end: Term) -> Term {
        self.and([self.natural(place), self.less(place, end)])
    }

    pub(super) fn conjuncts(&self, truth: Term) -> Vec<Term> {
        let form = self.form(truth);
        if form.head == Head::And && !truth.is_negated() {
            form.args.clone()
        } else {
            vec![truth]
        }
    }

    pub(crate) fn and(&self, truths: impl IntoIterator<Item = Term>) -> Term {
        let mut all: Vec<Term> = truths
            .into_iter()
            .flat_map(|truth| self.conjuncts(truth))
            .collect();
        all.sort_unstable();
        all.dedup();
        match all[..] {
            [Term::FALSE, ..] => Term::FALSE,
            [only] => only,
            _ if all.windows(2).any(|pair| pair[0] == !pair[1]) => Term::FALSE,
            _ => self.shared(Head::And, all),
        }
    }

    pub(crate) fn or(&self, truths: impl IntoIterator<Item = Term>) -> Term {
        !self.and(truths.into_iter().map(Not::not))
    }

    pub(crate) fn implies(
        &self,
        premises: impl IntoIterator<Item = Term>,
        conclusion: Term,
    ) -> Term {
        self.or([!self.and(premises), conclusion])
    }

    /// Records a truth that holds whatever the unknowns are.
    pub(crate) fn know(&self, about: Term, theorem: Term) {
        let earlier = self.fact(about);
        self.facts
            .borrow_mut()
            .insert(about, self.and([earlier, theorem]));
    }

    pub(super) fn fact(&self, about: Term) -> Term {
        self.facts
            .borrow()
            .get(&about)
            .copied()
            .unwrap_or(Term::TRUE)
    }

    /// Its parts that have no bound variable, each once, with the inner ones first. Those in the bodies of folds count
    /// only if `enters_folds`.
    pub(crate) fn subterms(&self, root: Term, enters_folds: bool) -> Vec<Term> {
        let mut seen = FxHashSet::default();
        let mut pending = vec![root.plain()];
        let mut closed = Vec::new();
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                let form = self.form(term);
                let skipped = if enters_folds {
                    0
                } else {
                    form.head.open_args()
                };
                pending.extend(form.args[skipped..].iter().map(|arg| arg.plain()));
                if form.loose == 0 {
                    closed.push(term);
                }
            }
        }
        closed.sort_unstable();
        closed
    }

    pub(crate) fn mentions(&self, term: Term, unknown: Term) -> bool {
        self.form(term).newest >= self.form(unknown).newest
            && self.subterms(term, true).contains(&unknown)
    }
}
