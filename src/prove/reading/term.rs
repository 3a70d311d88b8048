//! Integers and truths that depend on variables.
//!
//! Either may be *undefined* in places: where the interpreter would meet a fault, and also wherever this reading cannot
//! follow it. Where one is defined, the interpreter gives exactly its value. A proof needs all to be defined.

use crate::base::{Int, Result};
use crate::ir::Binary;
use crate::prove::automata::{Linear, Set, Space, Var};

/// A term with more cases than this, or a case with more hidden variables, is rewritten with one variable.
const MOST_CASES: usize = 4;
const MOST_HIDDEN: usize = 2;
/// A term is split by its value only if it has at most this many.
pub(super) const MOST_VALUES: i64 = 64;

/// For any values of the visible variables, at most one case holds, and with one choice of its hidden ones.
#[derive(Clone, Default)]
pub(in crate::prove) struct Term {
    pub cases: Vec<Case>,
}

#[derive(Clone)]
pub(in crate::prove) struct Case {
    pub when: Set,
    pub hidden: Vec<Var>,
    pub value: Linear,
}

#[derive(Clone)]
pub(in crate::prove) struct Truth {
    /// It lies within `defined`.
    pub yes: Set,
    pub defined: Set,
}

impl Truth {
    pub(in crate::prove) fn total(yes: Set) -> Self {
        Self {
            yes,
            defined: Set::constant(true),
        }
    }
}

impl Term {
    pub(in crate::prove) fn of(value: impl Into<Linear>) -> Self {
        Self {
            cases: vec![Case {
                when: Set::constant(true),
                hidden: Vec::new(),
                value: value.into(),
            }],
        }
    }

    pub(in crate::prove) fn of_each(vars: &[Var]) -> Vec<Self> {
        vars.iter().map(|&var| Self::of(var)).collect()
    }

    pub(in crate::prove) fn number(value: impl Into<Int>) -> Self {
        Self::of(value.into())
    }

    /// The value of `var`, which the condition must fix wherever it allows one.
    pub(in crate::prove) fn fixed_by(when: Set, var: Var) -> Self {
        let case = (!when.is_empty()).then(|| Case {
            when,
            hidden: vec![var],
            value: var.into(),
        });
        Self {
            cases: case.into_iter().collect(),
        }
    }

    /// Its value, if that is one sum everywhere.
    fn as_linear(&self) -> Option<&Linear> {
        let [only] = &self.cases[..] else { return None };
        (only.when.is_plainly_all() && only.hidden.is_empty()).then_some(&only.value)
    }

    pub(in crate::prove) fn as_constant(&self) -> Option<&Int> {
        self.as_linear()
            .filter(|value| value.terms.is_empty())
            .map(|value| &value.constant)
    }

    /// `factor * self + offset`.
    pub(in crate::prove) fn affine(
        &self,
        factor: impl Into<Int>,
        offset: impl Into<Int>,
    ) -> Result<Self> {
        let factor = factor.into();
        let offset = Linear::from(offset.into());
        let case = |case: &Case| {
            Ok(Case {
                value: offset.plus(&factor, &case.value)?,
                ..case.clone()
            })
        };
        Ok(Self {
            cases: self.cases.iter().map(case).collect::<Result<_>>()?,
        })
    }

    /// `-1 - self`, which is natural exactly where this is not.
    pub(super) fn flipped(&self) -> Result<Self> {
        self.affine(-1, -1)
    }
}

impl Space<'_> {
    /// Where the term is defined and its value passes `test`.
    fn holds(&self, term: &Term, test: impl Fn(&Linear) -> Result<Set>) -> Result<Set> {
        term.cases
            .iter()
            .try_fold(Set::constant(false), |all, case| {
                self.or(
                    &all,
                    &self.exists_both(&case.hidden, &case.when, &test(&case.value)?)?,
                )
            })
    }

    pub(in crate::prove) fn defined(&self, term: &Term) -> Result<Set> {
        self.holds(term, |_| Ok(Set::constant(true)))
    }

    pub(in crate::prove) fn natural(&self, term: &Term) -> Result<Set> {
        self.holds(term, |value| self.is_natural(value))
    }

    pub(in crate::prove) fn positive(&self, term: &Term) -> Result<Set> {
        self.natural(&term.affine(1, -1)?)
    }

    pub(in crate::prove) fn has_value(&self, term: &Term, value: impl Into<Int>) -> Result<Set> {
        self.ordered(term, Binary::Equal, &Term::number(value))
    }

    /// Where `least <= term <= most`.
    pub(in crate::prove) fn between(&self, least: &Term, term: &Term, most: &Term) -> Result<Set> {
        self.and(
            &self.ordered(least, Binary::AtMost, term)?,
            &self.ordered(term, Binary::AtMost, most)?,
        )
    }

    /// Where the term has the value of `var`.
    pub(in crate::prove) fn graph(&self, term: &Term, var: Var) -> Result<Set> {
        self.holds(term, |value| match value.as_var() {
            Some(plain) if plain == var => Ok(Set::constant(true)),
            _ => self.is_zero(&value.minus(&var.into())?),
        })
    }

    /// The term where the condition holds, and undefined elsewhere.
    pub(in crate::prove) fn only(&self, term: &Term, condition: &Set) -> Result<Term> {
        let mut cases = Vec::new();
        for case in &term.cases {
            let when = self.and(&case.when, condition)?;
            cases.extend((!when.is_empty()).then(|| Case {
                when,
                ..case.clone()
            }));
        }
        Ok(Term { cases })
    }

    /// One term from several, of which no two are defined in one place.
    pub(in crate::prove) fn united(&self, terms: impl IntoIterator<Item = Term>) -> Result<Term> {
        let term = Term {
            cases: terms.into_iter().flat_map(|term| term.cases).collect(),
        };
        if term.cases.len() <= MOST_CASES
            && term
                .cases
                .iter()
                .all(|case| case.hidden.len() <= MOST_HIDDEN)
        {
            return Ok(term);
        }
        let size = self.fresh();
        let natural = Term::fixed_by(self.graph(&term, size)?, size);
        let negative = Term::fixed_by(self.graph(&term.flipped()?, size)?, size).flipped()?;
        Ok(Term {
            cases: [natural.cases, negative.cases].concat(),
        })
    }

    /// The cases of `left + factor * right`, however many.
    fn combined(&self, left: &Term, factor: i64, right: &Term) -> Result<Term> {
        let mut cases = Vec::new();
        for one in &left.cases {
            for other in &right.cases {
                let when = self.and(&one.when, &other.when)?;
                let mut hidden = one.hidden.clone();
                hidden.extend(other.hidden.iter().filter(|var| !one.hidden.contains(var)));
                let value = one.value.plus(&factor.into(), &other.value)?;
                cases.extend((!when.is_empty()).then_some(Case {
                    when,
                    hidden,
                    value,
                }));
            }
        }
        Ok(Term { cases })
    }

    /// `left + factor * right`.
    pub(in crate::prove) fn plus(&self, left: &Term, factor: i64, right: &Term) -> Result<Term> {
        self.united([self.combined(left, factor, right)?])
    }

    /// Where both are defined, and a comparison by order holds between them.
    pub(in crate::prove) fn ordered(&self, left: &Term, op: Binary, right: &Term) -> Result<Set> {
        self.holds(&self.combined(left, -1, right)?, |gap| {
            let opposite = Linear::default().minus(gap)?;
            match op {
                Binary::Equal => self.is_zero(gap),
                Binary::NotEqual => self.not(&self.is_zero(gap)?),
                Binary::AtLeast => self.is_natural(gap),
                Binary::Greater => self.is_natural(&gap.shifted(-1)),
                Binary::AtMost => self.is_natural(&opposite),
                Binary::Less => self.is_natural(&opposite.shifted(-1)),
                _ => unreachable!("only comparisons by order come here"),
            }
        })
    }

    pub(in crate::prove) fn compared(
        &self,
        left: &Term,
        op: Binary,
        right: &Term,
    ) -> Result<Truth> {
        let defined = self.and(&self.defined(left)?, &self.defined(right)?)?;
        Ok(Truth {
            yes: self.ordered(left, op, right)?,
            defined,
        })
    }

    pub(in crate::prove) fn no(&self, truth: &Truth) -> Result<Set> {
        self.minus(&truth.defined, &truth.yes)
    }

    pub(in crate::prove) fn chosen(
        &self,
        condition: &Truth,
        yes: &Term,
        no: &Term,
    ) -> Result<Term> {
        self.united([
            self.only(yes, &condition.yes)?,
            self.only(no, &self.no(condition)?)?,
        ])
    }

    /// Where the arguments are natural numbers that meet a condition on `params`.
    pub(in crate::prove) fn applied(
        &self,
        set: &Set,
        params: &[Var],
        args: &[Term],
    ) -> Result<Set> {
        let plain: Vec<Option<Var>> = args.iter().map(|arg| arg.as_linear()?.as_var()).collect();
        let vars: Vec<Var> = plain
            .iter()
            .map(|var| var.unwrap_or_else(|| self.fresh()))
            .collect();
        let mut set = self.renamed(set, params, &vars)?;
        for ((arg, var), _) in args
            .iter()
            .zip(vars)
            .zip(plain)
            .filter(|(_, plain)| plain.is_none())
        {
            set = self.exists_both(&[var], &set, &self.graph(arg, var)?)?;
        }
        Ok(set)
    }

    /// A function of natural numbers. `relation` is given a variable for each argument, and then one for the result.
    pub(in crate::prove) fn function(
        &self,
        args: &[Term],
        relation: impl FnOnce(&[Var]) -> Result<Set>,
    ) -> Result<Term> {
        let vars = self.fresh_vars(args.len() + 1);
        let (params, result) = vars.split_at(args.len());
        Ok(Term::fixed_by(
            self.applied(&relation(&vars)?, params, args)?,
            result[0],
        ))
    }

    /// Each of the term's values with where it has it, if they are few.
    pub(super) fn values(&self, term: &Term) -> Result<Option<Vec<(Int, Set)>>> {
        if let Some(constant) = term.as_constant() {
            return Ok(Some(vec![(constant.clone(), Set::constant(true))]));
        }
        let size = self.fresh();
        let mut values = Vec::new();
        for (is_negative, side) in [(false, term.clone()), (true, term.flipped()?)] {
            let graph = self.graph(&side, size)?;
            let mut sizes = self.onto(&[size], &graph)?;
            if self
                .total(&[size], &sizes, &[])?
                .is_none_or(|count| count > MOST_VALUES)
            {
                return Ok(None);
            }
            while let Some(least) = self.least(size, &sizes)? {
                let point = vec![least.clone()];
                values.push((
                    if is_negative { -&least - 1 } else { least },
                    self.at(&[size], &point, &graph)?,
                ));
                sizes = self.minus(&sizes, &self.points(&[size], &[point])?)?;
            }
        }
        Ok(Some(values))
    }
}
