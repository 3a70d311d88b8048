//! Emits a law as a self-contained function named `law`, under a header that says for which arguments it is exact.

use std::sync::Arc;

use super::bounds::{Bounds, Interval, Shape};
use super::unit::Unit;
use super::write::{self, Written};
use super::{Language, certainty, under_header};
use crate::base::{Budget, Error, Int, OrLimit, Result, text};
use crate::ir::{Function, Program, Sort};

/// If the request sets no bound, the code is exact for arguments up to `USUAL_REACH`, or as far as integers of
/// `USUAL_BITS` allow.
const USUAL_REACH: i64 = 1_000_000_000_000_000_000;
const USUAL_BITS: u64 = 127;
/// The code is exact for lists and strings up to this length.
const LONGEST_LIST: i64 = 10_000_000;

/// A law, with what its code's header says of it.
pub(crate) struct Subject<'a> {
    pub law: &'a Arc<Function>,
    pub sorts: &'a [Sort],
    /// The definitions that the law calls.
    pub program: &'a Program,
    pub is_for_winner: bool,
    pub is_proved: bool,
    pub evidence: &'a str,
    pub scope: &'a Scope,
}

/// What a law was asked for.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// The conditions on the positions that the law covers, if there are any.
    pub domain: Option<String>,
    /// The largest value of any variable, if they are all bounded.
    pub reach: Option<Int>,
    pub is_misere: bool,
}

/// The function and all that it needs, under a comment on how far to trust it.
pub(crate) fn code(subject: &Subject, language: Language, budget: &Budget) -> Result<String> {
    let (unit, def) = Unit::of_law(subject.law, subject.program, budget)?;
    let written = |numbers: Interval| {
        let length = Interval::new(0, LONGEST_LIST);
        let shape = |sort: &Sort| match sort {
            Sort::Integer => numbers.clone().into(),
            Sort::List => Shape::list(length.clone(), numbers.clone().into()),
            Sort::Word(letters) => Shape::Text {
                length: length.clone(),
                is_ascii: letters.is_ascii(),
            },
        };
        let bounds = Bounds::of_function(
            &unit,
            def,
            subject.sorts.iter().map(shape).collect(),
            budget,
        )?;
        write::law(&unit, &bounds, language, budget)
    };
    let up_to = |reach: &Int| written(Interval::new(0, reach.clone()));
    let (code, range) = if language == Language::Python {
        (
            written(Interval::natural())?,
            "Python's integers are exact at any size".to_owned(),
        )
    } else {
        let reach = reach(subject.scope.reach.as_ref(), &up_to)?;
        (up_to(&reach)?, exactness(subject, &reach))
    };
    let meaning = if subject.scope.is_misere {
        "whether the first player wins under misère play"
    } else if subject.is_for_winner {
        "whether the first player wins"
    } else {
        "the Grundy value"
    };
    let domain = match &subject.scope.domain {
        Some(domain) => format!(" in {domain}. It must not be called for any other position"),
        None => String::new(),
    };
    let lengths = if subject.sorts.iter().all(|sort| *sort == Sort::Integer) {
        String::new()
    } else {
        format!(", with lengths up to {}", short(&LONGEST_LIST.into()))
    };
    let sentences = [
        certainty(subject.is_proved, subject.evidence),
        format!("{range}{lengths}."),
        format!("`law` gives {meaning}{domain}."),
    ];
    Ok(under_header(&sentences, code.parts, language))
}

/// The largest argument for which the code is made exact. It uses 64-bit integers if they cover the bound that was
/// `asked`. Otherwise it uses `USUAL_BITS`, or more if the bound needs them.
fn reach(asked: Option<&Int>, up_to: &dyn Fn(&Int) -> Result<Written>) -> Result<Int> {
    let furthest = |wide_bits: u64| {
        let powers = std::iter::successors(Some(USUAL_REACH), |reach| {
            (*reach > 100).then_some(reach / 10)
        });
        for reach in powers.chain((2..100).rev()).map(Int::from) {
            if up_to(&reach)
                .or_limit()?
                .is_some_and(|code| code.wide_bits <= wide_bits)
            {
                return Ok(reach);
            }
        }
        Ok::<_, Error>(Int::ONE)
    };
    let Some(asked) = asked else {
        return furthest(USUAL_BITS);
    };
    let narrow = furthest(0)?;
    if narrow >= *asked {
        return Ok(narrow);
    }
    let usual = furthest(USUAL_BITS)?;
    Ok(if usual < *asked && up_to(asked).or_limit()?.is_some() {
        asked.clone()
    } else {
        usual
    })
}

/// The sentence that states the range in which the arithmetic is exact.
fn exactness(subject: &Subject, reach: &Int) -> String {
    let named = |(name, sort): (&String, &Sort)| match sort {
        Sort::Integer => Some(name.clone()),
        Sort::List => Some(format!("{name}[i]")),
        Sort::Word(_) => None,
    };
    let names = text::joined(
        subject
            .law
            .params
            .iter()
            .zip(subject.sorts)
            .filter_map(named),
        ", ",
    );
    if names.is_empty() {
        "The arithmetic is exact".into()
    } else {
        format!(
            "The arithmetic is exact for 0 <= {names} <= {}",
            short(reach)
        )
    }
}

/// A number, as a power of ten if it is a large one.
fn short(number: &Int) -> String {
    let digits = number.to_string();
    if digits.len() > 6 && digits.trim_end_matches('0') == "1" {
        format!("10^{}", digits.len() - 1)
    } else {
        digits
    }
}
