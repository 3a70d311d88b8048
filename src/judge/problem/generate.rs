//! Generates valid inputs, a case at a time, with a chosen share of lost positions. It uses rejection sampling, and
//! repairs a draft that breaks a promise or has the wrong winner where it can.

use super::draft::{Choices, Draft, Style, Token};
use super::fit::Fit;
use super::losing;
use super::referee::Referee;
use super::reorder::Order;
use super::run::limits;
use super::section::{Attempt, Sampler, Section};
use super::shuffle::shuffle;
use super::totals::{Amounts, Caps, Spread};
use crate::base::{Error, Int, MILLION, Result, text};
use crate::ir::{Binary, Machine, Node, Problem, Statement, Value};
use crate::solve::Need;

/// The cases of a large input hold about this many numbers and letters at most, unless their range asks for more.
const LARGEST_INPUT: usize = 1 << 21;
/// How many cases a large input has if it does not state their number.
const CASES_UNTIL_END: i64 = 100;
const MOST_SMALL_CASES: u32 = 4;
/// The search for a valid case turns to small ones after drawing this many numbers and letters, and gives up after this
/// many drafts.
const DRAWING_WEIGHT: usize = 1 << 23;
const MOST_DRAFTS: u32 = 4000;
/// How many valid cases are tried for the wanted winner.
const MOST_TRIES: u32 = 40;
/// The tries also end once their cases hold this many numbers and letters, so that large cases get few.
const TRYING_WEIGHT: usize = DRAWING_WEIGHT / 8;
/// Small numbers may be unable to keep a promise, so their reach grows by one after this many invalid drafts.
const DRAFTS_AT_EACH_REACH: u32 = 16;
/// After this many cases in a row miss the wanted winner, it is assumed to be out of reach, and each later case gets
/// only one try.
const MOST_MISSES_IN_A_ROW: u32 = 64;
/// Searches for a lost position near a won one are abandoned once the failed ones have taken this many steps.
const MOST_WASTED_STEPS: u64 = 40 * MILLION;
/// If no large case has the wanted winner, smaller ones are drawn. Their reach starts at this many bits and halves.
const SMALLER_REACH_BITS: u32 = 10;
const DRAWS_AT_EACH_REACH: usize = 12;
/// If no large case can be made valid, small ones are drawn with at most this reach.
const FALLBACK_REACH: u32 = 60;
/// How many of the smallest cases are drawn, to learn the least that a case adds to a `total`.
const SMALLEST_CASES: u32 = 12;
/// How many numbers and words of a closing line are chosen. Any more are the simplest that they can be.
const LONGEST_CLOSING: usize = 16;
/// The one round in which a closing line of the largest numbers is tried. It comes late, since that line may be long.
const LARGE_CLOSING_ROUND: u32 = 400;

/// The whole input, or one case: a section, and any cases after it.
#[derive(Clone, Copy)]
struct Case<'a> {
    statements: &'a [Statement],
    /// How many `cases` lie around it.
    depth: usize,
    is_lost: Option<bool>,
    /// Whether no case follows that could spend what it leaves of a `total`.
    is_last: bool,
}

pub(super) struct Generator<'a, 's> {
    pub problem: &'a Problem,
    pub referee: &'a Referee<'s>,
    pub random: fastrand::Rng,
    pub style: Style,
    /// The share of lost positions, or `None` to leave the winners to chance.
    pub lost_share: Option<f64>,
    pub most_cases: u64,
    /// How many positions did not get the winner that was wanted.
    pub missed: u64,
    /// The current run of misses, for positions that should be won and for those that should be lost.
    misses_in_a_row: [u32; 2],
    /// The steps that have gone on searches for a lost position near a won one, and found none.
    wasted_steps: u64,
    pub spread: Spread,
    /// The latest caps that were found for the section at each depth of `cases`.
    fits: Vec<Option<Fit>>,
    /// The caps under which sections are now drawn.
    caps: Caps,
}

impl<'a, 's> Generator<'a, 's> {
    pub(super) fn new(referee: &'a Referee<'s>, style: Style, seed: u64) -> Self {
        Self {
            problem: referee.problem,
            referee,
            random: fastrand::Rng::with_seed(seed),
            style,
            lost_share: None,
            most_cases: u64::MAX,
            missed: 0,
            misses_in_a_row: [0; 2],
            wasted_steps: 0,
            spread: if seed.is_multiple_of(2) {
                Spread::FewLarge
            } else {
                Spread::ManySmall
            },
            fits: Vec::new(),
            caps: Caps::default(),
        }
    }

    /// A whole input. Only its tokens and its text are kept.
    pub(super) fn input(&mut self) -> Result<Draft> {
        let Self {
            problem, referee, ..
        } = *self;
        let mut input = Draft::default();
        let is_lost = self.wanted_losses(1)[0];
        self.fits.clear();
        let whole = Case {
            statements: &problem.statements,
            depth: 0,
            is_lost,
            is_last: true,
        };
        referee.with_machine(|machine| {
            self.sections(whole, &Amounts::bounds(problem), machine, &mut input)
        })?;
        Ok(input)
    }

    /// Decides at random which of `count` positions should be lost. Each is `None` if any winner will do.
    fn wanted_losses(&mut self, count: u64) -> Vec<Option<bool>> {
        let lost = self
            .lost_share
            .map(|share| (share * count as f64 + self.random.f64()) as u64);
        let mut wanted_losses: Vec<_> = (0..count)
            .map(|index| lost.map(|lost| index < lost))
            .collect();
        shuffle(&mut wanted_losses, &mut self.random);
        wanted_losses
    }

    /// Appends a case to the input, with all the cases nested in it, and returns the unspent part of its allowance.
    fn sections(
        &mut self,
        case: Case,
        allowance: &Amounts,
        machine: &mut Machine,
        input: &mut Draft,
    ) -> Result<Amounts> {
        let problem = self.problem;
        let head = section_of(case.statements);
        let sampler = &mut Sampler {
            problem,
            statements: head,
            machine,
            allowance,
        };
        self.fit_caps(sampler, case)?;
        let section = self.wanted(sampler, case.is_lost)?;
        let mut left = allowance.minus(&section.draft.spent);
        append(input, section.draft);
        let [Statement::Cases { range, counter }, rest @ ..] = &case.statements[head.len()..]
        else {
            return Ok(left);
        };
        let inner = Case {
            statements: rest,
            depth: case.depth + 1,
            is_lost: None,
            is_last: true,
        };
        machine.set(counter.slot, 1.into());
        let least = self.least_cost(inner, &left, machine)?;
        let count = self.case_count(range.as_ref(), inner, &left, &least, machine)?;
        if range.is_some() {
            append(
                input,
                Draft {
                    tokens: vec![Token::Integer(count.into())],
                    text: format!("{count}\n"),
                    ..Draft::default()
                },
            );
        }
        for (number, is_lost) in (1_u64..).zip(self.wanted_losses(count)) {
            machine.set(counter.slot, number.into());
            let share = left.share(count - number + 1, &least, self.spread);
            let unspent = self.sections(
                Case {
                    is_lost,
                    is_last: number == count,
                    ..inner
                },
                &share,
                machine,
                input,
            )?;
            left = left.minus(&share.minus(&unspent));
        }
        if range.is_none() {
            let sampler = &mut Sampler {
                problem,
                statements: section_of(rest),
                machine,
                allowance: &left,
            };
            append(input, self.closing(sampler)?);
        }
        Ok(left)
    }

    /// Sets the caps that keep the sampler's section to its allowance.
    fn fit_caps(&mut self, sampler: &mut Sampler, case: Case) -> Result<()> {
        if !has_total(sampler.statements) {
            self.caps = Caps::default();
            return Ok(());
        }
        self.fits.resize(self.fits.len().max(case.depth + 1), None);
        let fit = match self.fits[case.depth].take() {
            Some(fit) if fit.suits(sampler.allowance) && !case.is_last => fit,
            _ => Fit::new(sampler, self.style, self.random.u64(..))?,
        };
        self.caps = fit.caps.clone();
        self.caps.fills = case.is_last || self.spread == Spread::FewLarge;
        self.fits[case.depth] = Some(fit);
        Ok(())
    }

    /// The least that a case is seen to add to each `total`.
    fn least_cost(
        &mut self,
        case: Case,
        allowance: &Amounts,
        machine: &mut Machine,
    ) -> Result<Amounts> {
        if !has_total(case.statements) {
            return Ok(allowance.minus(allowance));
        }
        let mut smallest = Generator::new(self.referee, Style::Small(0), self.random.u64(..));
        smallest.most_cases = 1;
        let mut least = allowance.clone();
        for _ in 0..SMALLEST_CASES {
            let unspent = smallest.sections(case, allowance, machine, &mut Draft::default())?;
            least = least.least(&allowance.minus(&unspent));
        }
        Ok(least)
    }

    /// How many cases to make, each of which adds at least `least_cost` to the totals.
    fn case_count(
        &mut self,
        range: Option<&Node>,
        case: Case,
        allowance: &Amounts,
        least_cost: &Amounts,
        machine: &mut Machine,
    ) -> Result<u64> {
        let allowed = match range {
            Some(range) => {
                limits(machine, range).map_err(|error| error.within(&self.problem.source))?
            }
            None => Value::range(Int::ONE, &(CASES_UNTIL_END + 1).into()),
        };
        let least = Binary::Min
            .fold(&allowed, machine.budget)?
            .int()?
            .clone()
            .max(Int::ZERO);
        let most = Binary::Max.fold(&allowed, machine.budget)?.int()?.clone();
        let affordable = allowance
            .cases_paid(least_cost)
            .min(self.most_cases)
            .min(most.clone().max(Int::ONE).saturate());
        let wanted = match self.style {
            Style::Small(_) => self.random.u32(1..=MOST_SMALL_CASES).into(),
            _ if affordable <= 1 => 1,
            _ => {
                let statements = section_of(case.statements);
                let share = match self.spread {
                    Spread::FewLarge => allowance.clone(),
                    Spread::ManySmall => allowance.share(affordable, least_cost, self.spread),
                };
                let sampler = &mut Sampler {
                    problem: self.problem,
                    statements,
                    machine,
                    allowance: &share,
                };
                self.fit_caps(sampler, case)?;
                let probe = self.valid(sampler)?.draft;
                let is_nested = statements.len() < case.statements.len() || case.depth > 1;
                let room = LARGEST_INPUT / (probe.weight() + 1);
                let room = if is_nested { room.isqrt() / 4 } else { room }.max(1) as u64;
                // A last, smaller case takes what the full ones leave, if that is enough for it.
                room.min(
                    allowance
                        .minus(least_cost)
                        .cases_paid(&probe.spent)
                        .saturating_add(1),
                )
            }
        };
        let count = Int::from(wanted.min(affordable))
            .min(most.clone())
            .max(least.clone());
        let count = if Binary::In
            .apply(&count.clone().into(), &allowed, machine.budget)?
            .bool()?
        {
            count
        } else {
            least
        };
        machine
            .budget
            .reserve(count.saturate(), size_of::<Token>())?;
        Ok(count.saturate())
    }

    /// A valid section with the wanted winner, if one is found. The machine is left with its values.
    fn wanted(&mut self, sampler: &mut Sampler, is_lost: Option<bool>) -> Result<Section> {
        let mut weight = 0;
        for tries in 1.. {
            let section = self.valid(sampler)?;
            let Some((position, is_lost)) = section.played.as_ref().zip(is_lost) else {
                return Ok(section);
            };
            let verdict = self
                .referee
                .verdict(position, Need::Winner)
                .map_err(|error| section.draft.blame(error))?;
            let side = usize::from(is_lost);
            if verdict.first_wins() != is_lost {
                self.misses_in_a_row[side] = 0;
                return Ok(section);
            }
            if self.misses_in_a_row[side] >= MOST_MISSES_IN_A_ROW {
                self.missed += 1;
                return Ok(section);
            }
            weight += section.draft.weight();
            let is_last = tries == MOST_TRIES || weight > TRYING_WEIGHT;
            let mut found = None;
            if is_lost && !self.referee.is_loopy && self.wasted_steps < MOST_WASTED_STEPS {
                let start = sampler.machine.budget.steps();
                found = losing::near(&section, is_last, sampler, self.referee, &mut self.random)
                    .map_err(|error| section.draft.blame(error))?;
                if found.is_none() {
                    self.wasted_steps += sampler.machine.budget.steps() - start;
                }
            }
            if found.is_none() && is_last && self.style == Style::Large {
                found = self.among_smaller(sampler, is_lost)?;
            }
            if let Some(found) = found {
                self.misses_in_a_row[side] = 0;
                return Ok(found);
            }
            if is_last {
                self.misses_in_a_row[side] += 1;
                self.missed += 1;
                return Ok(sampler.replay(&section.draft.tokens)?.unwrap_or(section));
            }
        }
        unreachable!("the last try returns")
    }

    /// Looks for the wanted winner among ever smaller sections, since lost positions are usually denser among small
    /// ones.
    fn among_smaller(&mut self, sampler: &mut Sampler, is_lost: bool) -> Result<Option<Section>> {
        let style = self.style;
        for reach in (1..=SMALLER_REACH_BITS)
            .rev()
            .flat_map(|bits| [1 << bits; DRAWS_AT_EACH_REACH])
        {
            self.style = Style::Small(reach);
            let section = self.valid(sampler);
            self.style = style;
            let section = section?;
            let Some(position) = &section.played else {
                break;
            };
            let verdict = self
                .referee
                .verdict(position, Need::Winner)
                .map_err(|error| section.draft.blame(error))?;
            if verdict.first_wins() != is_lost {
                return Ok(Some(section));
            }
        }
        Ok(None)
    }

    /// Draws sections until one is valid, as it is or rearranged. If that takes long, it turns to simpler styles.
    fn valid(&mut self, sampler: &mut Sampler) -> Result<Section> {
        let mut weight = 0;
        let mut last_fault = None;
        for round in 0..MOST_DRAFTS {
            let style = match self.style {
                Style::Small(reach) => Style::Small(reach + round / DRAFTS_AT_EACH_REACH),
                Style::Example { .. } if round < DRAFTS_AT_EACH_REACH => self.style,
                Style::Example { .. } => {
                    return Err(Error::limit("no valid input of this size was found"));
                }
                Style::Corner(_) | Style::Pinned { .. } if round > 0 => {
                    Style::Small(2 + round / DRAFTS_AT_EACH_REACH)
                }
                _ if weight > DRAWING_WEIGHT || round > MOST_DRAFTS / 2 => {
                    Style::Small(FALLBACK_REACH >> (round % 5))
                }
                _ if round > 0 => Style::Large,
                style => style,
            };
            // A count at its cap may break a promise, such as that it is even.
            let caps = if style == self.style || style == Style::Large {
                self.caps.lowered(round)
            } else {
                Caps::default()
            };
            let (draft, _) =
                match sampler.attempt(Choices::Drawn(style, &mut self.random), &caps)? {
                    Attempt::Valid(section) => return Ok(section),
                    Attempt::Closing(_) => continue,
                    Attempt::Invalid(draft, error) => &*last_fault.insert((draft, error)),
                };
            for order in [
                Order::Rising,
                Order::Distinct,
                Order::Falling,
                Order::WithinPasses,
                Order::Smaller,
            ] {
                weight += draft.weight();
                if let Some(section) = sampler.replay(&order.of(draft, &mut self.random))? {
                    return Ok(section);
                }
            }
        }
        let Some((draft, fault)) = last_fault else {
            return Err(Error::limit(
                "no valid input was found, since every one meets a `stop`",
            ));
        };
        let message = format!(
            "no valid input was found; of the last one, {}",
            text::shortened(fault.message())
        );
        let error = Error::limit(message).at_place_of(&fault);
        Err(draft
            .blame(error)
            .help("state limits as ranges where you can, as in `read l in 1..=n, r in l..=n`"))
    }

    /// The closing line, such as `0 0`, or nothing if the cases have no `stop`.
    fn closing(&mut self, sampler: &mut Sampler) -> Result<Draft> {
        if !sampler
            .statements
            .iter()
            .any(|statement| matches!(statement, Statement::Stop(_)))
        {
            return Ok(Draft::default());
        }
        let token = |value: &Value| match value {
            Value::Int(number) => Ok(Token::Integer(number.clone())),
            word => word.str().map(|word| Token::Word(word.into())),
        };
        let named: Vec<Token> = self
            .problem
            .closing
            .values
            .iter()
            .map(token)
            .collect::<Result<_>>()?;
        for round in 0..MOST_DRAFTS {
            // First each value that the `stop` names fills the whole line. Then mixtures of those values alternate with
            // random lines.
            let line: Vec<Token> = match named.get(round as usize) {
                Some(token) => vec![token.clone(); LONGEST_CLOSING],
                None if named.is_empty() || round % 2 == 0 => Vec::new(),
                None => (0..LONGEST_CLOSING)
                    .map(|_| named[self.random.u32(..named.len() as u32) as usize].clone())
                    .collect(),
            };
            let choices = match round {
                _ if !line.is_empty() => Choices::Given(line.iter()),
                LARGE_CLOSING_ROUND => Choices::Drawn(Style::Extreme(false), &mut self.random),
                _ => Choices::Drawn(Style::Small(round % 3), &mut self.random),
            };
            if let Attempt::Closing(draft) = sampler.attempt(choices, &Caps::default())? {
                return Ok(draft);
            }
        }
        Ok(Draft::default())
    }
}

/// The statements before the next `cases`.
fn section_of(statements: &[Statement]) -> &[Statement] {
    statements
        .split(Statement::is_cases)
        .next()
        .unwrap_or_default()
}

fn has_total(statements: &[Statement]) -> bool {
    statements
        .iter()
        .any(|statement| matches!(statement, Statement::Total { .. }))
}

fn append(input: &mut Draft, part: Draft) {
    input.tokens.extend(part.tokens);
    input.text.push_str(&part.text);
}
