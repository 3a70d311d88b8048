//! Sweeping take-and-break codes for periods.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::as_json::{self, Decimal, Encode};
use super::checkpointing::{Convention, Identity, unusable};
use super::long_tables::{self, Saving};
use super::quotient::{self, Mapped};
use super::{Certainty, Context, Discovery, Find, Period, Session, Time};
use crate::Nimber;
use crate::base::{Budget, Error, Int, Result, Walked, effort, host, text};
use crate::count::each_member;
use crate::games::code_of;
use crate::games::octal::{self, Code, Codes, Heaps, LongTable, Named};
use crate::ir::{Machine, Piece, Term, Value};
use crate::lang;
use crate::law::Want;

/// What is known of one code.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Surveyed {
    /// The code.
    pub code: String,
    /// The period and how far it can be trusted, if one was found.
    #[serde(flatten, with = "as_json::As::<PeriodKeys>")]
    pub period: Option<(Period, Certainty)>,
    /// The largest value among the heaps computed.
    #[serde(with = "as_json::Number")]
    pub max: Nimber,
    /// The last heap with a rare value, if the values split into rare and common.
    #[serde(with = "as_json::OptionalNumber")]
    pub last_rare: Option<u64>,
    /// How many heaps were computed. A proved period ends the work early.
    #[serde(with = "as_json::Number")]
    pub heaps: u64,
    /// Under misère play, the order of the quotient of those heaps. The period is then that of its map.
    #[serde(
        with = "as_json::OptionalNumber",
        skip_serializing_if = "Option::is_none"
    )]
    pub order: Option<usize>,
    /// Under misère play, the size of that quotient's P-portion.
    #[serde(
        with = "as_json::OptionalNumber",
        skip_serializing_if = "Option::is_none"
    )]
    pub lost: Option<usize>,
    /// Why the code's checkpoint was not used, if it was refused.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A code's period in JSON. The keys are null if there is none.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
struct PeriodKeys {
    period: Option<Decimal>,
    preperiod: Option<Decimal>,
    saltus: Option<Decimal>,
    certainty: Option<Certainty>,
}

impl Encode<Option<(Period, Certainty)>> for PeriodKeys {
    fn encode(found: &Option<(Period, Certainty)>) -> Self {
        let (period, certainty) = found.clone().unzip();
        let numbers = period.map(|found| [found.period, found.preperiod, found.saltus].map(Some));
        let [period, preperiod, saltus] =
            numbers.unwrap_or_default().each_ref().map(Encode::encode);
        Self {
            period,
            preperiod,
            saltus,
            certainty,
        }
    }
}

/// The codes in a list of codes and ranges.
///
/// ```
/// assert_eq!(sprague::codes("0.06..=0.10, 4.7")?.len(), 4);
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn codes(list: &str) -> Result<Vec<String>> {
    Ok(octal::codes(list)?
        .into_iter()
        .map(|code| code.name)
        .collect())
}

/// Whether a survey's list is in the rule language, and no list of codes.
pub(crate) fn is_family(list: &str) -> bool {
    let list = list.trim_start();
    let has_call = list.starts_with(char::is_alphabetic) && list.contains('(');
    (list.starts_with('[') || has_call) && octal::codes(list).is_err()
}

impl Session<'_> {
    /// Adds the codes of a family of heap games, or of subtraction games with each set that an expression gives.
    pub(crate) fn family_codes(&self, written: &str, codes: &mut Codes) -> Result<()> {
        let Self {
            program, budget, ..
        } = self;
        let before = codes.len();
        let unfit = |shown: &str| {
            Error::input(format!(
                "{} is no take-and-break game with a code",
                text::shortened(shown)
            ))
            .help(
                "write a family such as `subtract([1, a, b], n) for a in 2..=9 for b in a + 1..=9`",
            )
        };
        if written
            .split('(')
            .next()
            .is_some_and(|name| program.game_named(name.trim()).is_some())
        {
            let family = self.family(written)?;
            // Every heap from 1 lies in the domain of a game with a code.
            let mut lines = FxHashSet::default();
            each_member(program, &family, &Int::ONE, budget, &mut |_, member| {
                let [
                    Term {
                        copies: Int::Small(1),
                        piece: Piece::One(heap),
                    },
                ] = member
                else {
                    return Err(unfit(&program.show(member)).into());
                };
                let [slot] = program.moving(heap.game)[..] else {
                    return Err(unfit(&program.show(member)).into());
                };
                if !lines.insert(heap.with(slot, 0)) {
                    return Ok(());
                }
                let code = code_of(program, heap, slot, budget)?
                    .ok_or_else(|| unfit(&program.show(member)))?;
                Ok(codes.add(Named::by_set(code), budget)?)
            })
            .finished()?;
        } else {
            let formula = lang::expression(
                program,
                &self.text("family", &format!("[{written}]")),
                budget,
            )?;
            let mut sets = Machine::new(program, budget)
                .evaluate(&formula)?
                .items(budget)?;
            if let [only] = &sets[..]
                && only.iter()?.all(|item| !matches!(item, Value::Int(_)))
            {
                sets = only.items(budget)?;
            }
            for set in sets {
                let code = Code::subtraction(&set.ints(budget)?, budget)?;
                codes.add(
                    Named::by_set(code.ok_or_else(|| unfit(&format!("subtract({set}, n)")))?),
                    budget,
                )?;
            }
        }
        if codes.len() == before {
            Err(Error::input("the family has no members"))
        } else {
            Ok(())
        }
    }
}

impl Context {
    /// As [`codes`], but the list may also be a family of games with codes, or of subtraction sets.
    ///
    /// ```
    /// let codes = sprague::Context::new().codes("[1, a] for a in 2..=3")?;
    /// assert_eq!(codes, ["subtract([1, 2])", "subtract([1, 3])"]);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn codes(&self, list: &str) -> Result<Vec<String>> {
        if !is_family(list) {
            return codes(list);
        }
        let mut codes = Codes::default();
        self.open(Time::Unlimited)?.family_codes(list, &mut codes)?;
        Ok((0..)
            .map_while(|index| codes.get(index))
            .map(|code| code.name)
            .collect())
    }

    /// Tabulates one code up to the heap `to`, or until its period is proved. There is no default time limit.
    ///
    /// Under misère play it builds the quotient, and stops at an earlier heap if that takes more than a fixed effort.
    ///
    /// `folder` holds checkpoints, and is created if need be. Under normal play, a finite code that splits a heap in two
    /// resumes from the file `CODE.checkpoint` there, and saves to it as [`Self::summary`] does. A file that is damaged
    /// or holds another table is left as it is, and the code is computed without it, with a warning.
    ///
    /// ```
    /// let kayles = sprague::Context::new().survey("0.77", 1000, None)?;
    /// assert_eq!(kayles.period.unwrap().0.period, 12_u32.into());
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn survey(&self, code: &str, to: u64, folder: Option<&Path>) -> Result<Surveyed> {
        let Ok([Named { name, code }]) = <[Named; 1]>::try_from(octal::codes(code)?) else {
            return Err(
                Error::input("a survey takes one code at a time").help("`codes` splits a list")
            );
        };
        let mut row = Surveyed {
            code: name,
            ..Surveyed::default()
        };
        let budget = &self.budget(Time::Unlimited);
        let table = match self.long_table(&code, to, folder, budget) {
            Err(error) if error.is_unresumable() => {
                let advice = "the file is unchanged, and the code is computed afresh and not saved until it is removed";
                row.warnings.push(format!("{}; {advice}", error.message()));
                self.long_table(&code, to, None, budget)?
            }
            table => table?,
        };
        if let Some(table) = table {
            return Ok(Surveyed {
                period: self.normal_period(&code, table.period(), to)?,
                max: u64::from(table.values().iter().copied().fold(0, Ord::max)).into(),
                last_rare: table.last_rare(),
                heaps: table.values().len() as u64,
                ..row
            });
        }
        let mut heaps = Heaps::new(code.clone());
        if self.misere {
            let context = self.without_rules();
            let session = context.open(Time::Unlimited)?;
            let family = session.family(&family_of(&code))?;
            let Mapped {
                mapping,
                points,
                limit,
            } = quotient::map(
                &session,
                &family,
                &to.into(),
                &budget.allowing(effort::PATIENT),
            )?;
            limit
                .filter(|limit| limit.is_exhaustion() && !limit.is_spent())
                .map_or(Ok(()), Err)?;
            row.period = mapping.period().map(|proved| {
                (
                    Period::plain(proved.period, proved.preperiod),
                    Certainty::Proved,
                )
            });
            row.order = Some(mapping.monoid.order());
            row.lost = Some(mapping.monoid.p_portion().count());
            row.heaps = points.len() as u64;
            heaps.extend(row.heaps, budget)?;
        } else {
            heaps.extend(to.saturating_add(1), budget)?;
            row.period = self.normal_period(&code, heaps.period(), to)?;
            row.heaps = heaps.values().len() as u64;
        }
        Ok(Surveyed {
            max: heaps.values().max(),
            last_rare: heaps.last_rare(),
            ..row
        })
    }

    fn long_table(
        &self,
        code: &Code,
        to: u64,
        folder: Option<&Path>,
        budget: &Budget,
    ) -> Result<Option<LongTable>> {
        if self.misere || !LongTable::suits(code) {
            return Ok(None);
        }
        let length = to.saturating_add(1);
        let Some(folder) = folder else {
            return long_tables::tabulate(code.clone(), length, None, budget);
        };
        let path = &folder.join(format!("{code}.checkpoint"));
        host::create_folder(folder).map_err(|error| unusable(path, error))?;
        let context = self.without_rules();
        let session = context.open(Time::Unlimited)?;
        let family = session.family(&family_of(code))?;
        let line = session.only_line(&family, &to.into())?;
        let identity = Identity::of(
            &session,
            &family,
            line.as_ref(),
            &to.into(),
            Convention::Values,
        );
        long_tables::tabulate(
            code.clone(),
            length,
            Some(Saving {
                path,
                identity,
                first_row: 0,
            }),
            budget,
        )
    }

    fn normal_period(
        &self,
        code: &Code,
        proved: Option<octal::Period>,
        to: u64,
    ) -> Result<Option<(Period, Certainty)>> {
        if proved.is_some() || code.can_prove() {
            return Ok(proved.map(|proved| {
                (
                    Period::plain(proved.period, proved.preperiod),
                    Certainty::Proved,
                )
            }));
        }
        let request = Find {
            to: Some(to.into()),
            ..Find::new(family_of(code))
        };
        Ok(
            match self
                .without_rules()
                .seek(&request, Want::Period, effort::PATIENT)?
            {
                Discovery::Law(law) if !law.is_for_winner() => {
                    law.period().map(|period| (period, law.certainty()))
                }
                _ => None,
            },
        )
    }
}

/// The family of all a code's heaps.
fn family_of(code: &Code) -> String {
    code.as_set()
        .map_or_else(|| code.to_string(), |set| set.replace("])", "], n)"))
}

impl Period {
    pub(super) fn plain(period: usize, preperiod: usize) -> Self {
        Self {
            period: period.into(),
            preperiod: preperiod.into(),
            saltus: 0_u32.into(),
        }
    }
}
