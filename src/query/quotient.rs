//! The misère quotient of a family.

use std::fmt;

use num_bigint::BigUint;
use serde::Serialize;

use super::as_json::{self, Decimal, Encode};
use super::context::open_bound;
use super::{Certainty, Context, Period, Session, Time};
use crate::base::{Budget, Error, ErrorKind, Int, OrLimit, Result, Walked, stop_if, text};
use crate::count::each_member;
use crate::ir::Family;
use crate::misere::Presentation;
use crate::solve::Mapping;

/// Text is wrapped to this width.
const WIDTH: usize = 100;

/// A request for the misère quotient of a family's members, and of all that play reaches from them.
///
/// ```
/// use sprague::{Context, Divide};
///
/// let quotient = Context::new().quotient(&Divide::new("0.123"))?;
/// assert_eq!((quotient.order, quotient.p_portion.len()), (20, 5));
/// assert_eq!(quotient.period.unwrap().period, 5_u32.into());
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Divide {
    /// A position with variables, a game's name, a code, or nothing if the rules define one game.
    pub family: String,
    /// The last value of the variables that have no clause. Without it, one variable rises until a period is proved.
    pub to: Option<BigUint>,
}

impl Divide {
    /// A request with no bound.
    pub fn new(family: impl Into<String>) -> Self {
        Self {
            family: family.into(),
            ..Self::default()
        }
    }
}

/// The answer to a [`Divide`]. It displays as the command prints it. An element is a word such as `ab^2`, or `1`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Quotient {
    /// The number of elements.
    #[serde(with = "as_json::Number")]
    pub order: usize,
    /// The period of the map, if one is proved. Without it the quotient is only that of the members in `map`.
    #[serde(flatten, with = "as_json::As::<PeriodKeys>")]
    pub period: Option<Period>,
    /// Always `Proved`, since the quotient has passed a checker.
    pub certainty: Certainty,
    /// The letters that words are made of.
    pub generators: Vec<String>,
    /// Such as `b^3 = b`. Used from left to right, they turn any word into the name of its element.
    pub relations: Vec<String>,
    /// The images of the positions that the player to move loses.
    pub p_portion: Vec<String>,
    /// Each member's variables, and its image. With a period, the heaps from 0 to the end of the first period.
    #[serde(with = "as_json::Images")]
    pub map: Vec<(String, String)>,
    /// The limit that ended the work before the last member, if one did.
    #[serde(skip)]
    pub limit: Option<Error>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A quotient's period in JSON. The keys are null if there is none.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
struct PeriodKeys {
    period: Option<Decimal>,
    preperiod: Option<Decimal>,
}

impl Encode<Option<Period>> for PeriodKeys {
    fn encode(found: &Option<Period>) -> Self {
        Self {
            period: found.as_ref().map(|found| Decimal::encode(&found.period)),
            preperiod: found
                .as_ref()
                .map(|found| Decimal::encode(&found.preperiod)),
        }
    }
}

impl Context {
    /// Finds and certifies a misère quotient. At a limit it gives the quotient of the members before that, if any.
    pub fn quotient(&self, request: &Divide) -> Result<Quotient> {
        let session = self.open(Time::Limited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        let bound = open_bound(&family, request.to.as_ref())?;
        let Mapped {
            mapping,
            mut points,
            limit,
        } = map(&session, &family, &bound, &session.budget)?;
        if points.is_empty() {
            return Err(limit.unwrap_or_else(|| Error::input("the family has no members")));
        }
        let monoid = &*mapping.monoid;
        let presentation = Presentation::new(monoid);
        let mut images = mapping.images.clone();
        if let Some(first_period) = mapping.first_period() {
            points = (0..first_period.len())
                .map(|heap| heap.to_string())
                .collect();
            images = first_period;
        }
        Ok(Quotient {
            order: monoid.order(),
            generators: presentation.generators(),
            relations: presentation.relations(),
            p_portion: presentation.p_portion(),
            map: points
                .into_iter()
                .zip(images.into_iter().map(|image| presentation.name(image)))
                .collect(),
            period: mapping
                .period()
                .map(|period| Period::plain(period.period, period.preperiod)),
            certainty: Certainty::Proved,
            limit,
            warnings: session.warnings(),
        })
    }
}

pub(super) struct Mapped<'s> {
    pub mapping: Mapping<'s>,
    /// The variables of each member that has an image.
    pub points: Vec<String>,
    pub limit: Option<Error>,
}

/// Maps the members in order, until they end, a period is proved or a limit is reached.
pub(super) fn map<'s>(
    session: &'s Session,
    family: &Family,
    bound: &Int,
    budget: &Budget,
) -> Result<Mapped<'s>> {
    // A line lists every smaller heap too, and play need not reach them all.
    let line = session
        .only_line(family, bound)?
        .filter(|run| run.first <= 1 && run.step == 1);
    let mut mapping = session.solver([]).mapping(line.as_ref(), budget)?;
    let mut points = Vec::new();
    let walk = each_member(
        &session.program,
        family,
        bound,
        budget,
        &mut |point, member| {
            budget.grow(&mut points, 1)?;
            mapping.add(member, budget)?;
            points.push(text::joined(point, ", "));
            stop_if(mapping.period().is_some())
        },
    );
    let limit = match walk.stopped() {
        Err(error) if error.kind() == ErrorKind::Limit => Some(error),
        Ok(false) => mapping.finish(budget).or_any_limit().map(|_| None)?,
        stopped => stopped.map(|_| None)?,
    };
    Ok(Mapped {
        mapping,
        points,
        limit,
    })
}

/// Writes a labelled list, over as many lines as it takes.
fn wrapped(
    f: &mut fmt::Formatter<'_>,
    head: &str,
    items: impl IntoIterator<Item = String>,
    tail: &str,
) -> fmt::Result {
    let mut line = head.to_owned();
    let mut items = items.into_iter().peekable();
    while let Some(item) = items.next() {
        if line.len() + item.len() > WIDTH {
            write!(f, "\n{}", line.trim_end())?;
            line = " ".repeat(head.len());
        }
        line += &item;
        // An item that ends in a space brings its own separator.
        if items.peek().is_some() && !item.ends_with(' ') {
            line += ", ";
        }
    }
    write!(f, "\n{line}{tail}")
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.period.is_some() {
            "Quotient"
        } else {
            "Partial quotient"
        };
        write!(
            f,
            "{kind} of order {}, with {} in P ({}).",
            self.order,
            self.p_portion.len(),
            self.certainty
        )?;
        if let Some(Period {
            period, preperiod, ..
        }) = &self.period
        {
            write!(
                f,
                "\nThe map has the period {period} from heap {preperiod}."
            )?;
        }
        let mut generators = self.generators.clone();
        if let Some(last) = generators.last_mut() {
            *last += " | ";
        }
        wrapped(
            f,
            "Q = <",
            generators.into_iter().chain(self.relations.iter().cloned()),
            ">",
        )?;
        wrapped(f, "P = {", self.p_portion.iter().cloned(), "}")?;
        let shown = |(point, image): &(String, String)| match point.contains(',')
            && !point.starts_with('[')
        {
            _ if point.is_empty() => image.clone(),
            true => format!("({point}): {image}"),
            false => format!("{point}: {image}"),
        };
        wrapped(f, "Map: ", self.map.iter().map(shown), "")
    }
}
