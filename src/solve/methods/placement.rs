//! The search of a board's independent parts, for rules whose moves only take elements or fill cells.

use super::descent::descend;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::exact::Placement;
use crate::ir::{Component, Position, Program, Value};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounded, Reason};
use crate::solve::method::{Method, Need, Outlook, Progress, Reached, Setting, SolverContext};

const BY_PARTS: Reason = Reason::Theorem("a search of the board's independent parts");
const BY_PAIRING: Reason = Reason::Theorem("copying each move under a symmetry of the board");
/// Rules that were no placement game on this many boards are not read again.
const MOST_REFUSALS: u32 = 2;

struct Parts<'p> {
    program: &'p Program,
    moving: Vec<usize>,
    /// The latest board.
    placement: Option<Placement>,
    refusals: u32,
    /// The position in which a pairing was last sought, and the option that leaves one.
    paired: Option<(Component, Option<Position>)>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting { program, game, .. } = *setting;
    let applies = !setting.misere
        && program.game(game).written().is_some()
        && program.callees(game) == [game];
    applies.then(|| {
        Box::new(Parts {
            program,
            moving: setting.moving.clone(),
            placement: None,
            refusals: 0,
            paired: None,
        }) as _
    })
}

impl Method for Parts<'_> {
    fn advance(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        let located = |placement: &Option<Placement>| placement.as_ref()?.locate(component);
        if located(&self.placement).is_none() {
            // A caller who allows less than a glance is sampling positions, and reading the rules would take all of that.
            if self.refusals == MOST_REFUSALS
                || turn.steps_left() < effort::GLANCE
                || !Placement::may_apply(self.program, component, &self.moving)
            {
                return Ok(Progress::Declined(None));
            }
            // A small board, or one more in a table, is solved sooner than the rules are read for it.
            let by_rules = turn.attempt(effort::SAMPLE, |budget| {
                descend(self.program, component, context, budget)
            });
            if let Some(value) = by_rules? {
                return Ok(Progress::Found(Answer::valued(value, Reason::Rules)));
            }
            self.placement = Placement::new(self.program, component, turn)?;
            self.refusals += u32::from(self.placement.is_none());
        }
        let (Some(position), Some(placement)) = (located(&self.placement), &mut self.placement)
        else {
            return Ok(Progress::Declined(None));
        };
        let searched = |placement: &mut Placement, budget: &Budget| {
            let verdict = match need {
                Need::Winner if !placement.is_lost(&position, budget)? => Verdict::Winner(true),
                _ => Verdict::Value(placement.value(&position, budget)?.into()),
            };
            Ok(Progress::Found(Grounded::by(verdict, BY_PARTS)))
        };
        if self
            .paired
            .as_ref()
            .is_none_or(|(tried, _)| tried != component)
        {
            if let Some(found) = searched(placement, &turn.apart(effort::READING)).or_limit()? {
                return Ok(found);
            }
            if placement.pairs_off(&position, turn)? {
                return Ok(Progress::Found(Answer::valued(Nimber::ZERO, BY_PAIRING)));
            }
            self.paired = Some((
                component.clone(),
                placement.paired_option(self.program, component, turn)?,
            ));
        }
        let by_pairing = Progress::Found(Grounded::by(Verdict::Winner(true), BY_PAIRING));
        match (need, &self.paired) {
            (Need::Winner, Some((_, Some(_)))) => Ok(by_pairing),
            (Need::Either, Some((_, Some(_)))) if turn.has_usual_time() => {
                Ok(searched(placement, &turn.apart(effort::PATIENT))
                    .or_limit()?
                    .unwrap_or(by_pairing))
            }
            _ => searched(placement, turn),
        }
    }

    /// A law can speak of a row of cells, but not of the parts of a grid or a graph.
    fn outlook(&self, component: &Component, _: &mut dyn SolverContext) -> Outlook {
        match self.placement {
            Some(_) if component.args.iter().any(Value::is_nested) => Outlook::Alone,
            _ => Outlook::Fair,
        }
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let option = match &mut self.placement {
            _ if let Some((paired, Some(option))) = &self.paired
                && paired == from
                && target.is_zero() =>
            {
                Some(option.clone())
            }
            Some(placement) if placement.locate(from).is_some() => {
                placement.option(self.program, from, target.0.saturate(), budget)?
            }
            _ => None,
        };
        Ok(option.map_or(Reached::Unknown, Reached::Option))
    }
}
