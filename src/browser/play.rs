//! A game against the engine. The page keeps the moves, so each request names the `start` and the `position` reached.

use serde_json::{Value, json};

use super::request::Request;
use crate::base::{OrLimit, text};
use crate::query::play::{Advice, Match, Menu};
use crate::query::{Session, Time};
use crate::solve::Step;
use crate::{Context, Result};

/// The page draws this many heaps or boards of a position, and lists this many moves.
const MOST_FIGURES: usize = 24;
const MOST_LISTED: usize = 300;

pub(super) fn answer(context: &Context, request: &Request) -> Result<Value> {
    let session = context.open(Time::Limited)?;
    // The start decides who wins at the end, when no game is left to declare misère play.
    let is_misere = Match::new(context, &session, request.text("start"))?.is_misere();
    let context = &context.clone().misere(is_misere);
    let session = context.open(Time::Limited)?;
    let mut state = Match::new(context, &session, request.text("position"))?;
    state.spread_copies();
    let make = |state: &mut Match, step: Step| {
        let written = state.describe(&step);
        state
            .make(step)
            .map(|()| json!({ "move": written, "after": session.program.show(&state.position) }))
    };
    match request.text("verb") {
        "move" => {
            let mut step = read_move(&state, request.text("move"))?;
            if let Some(term) = request.index("term") {
                step = state.preferring(step, term);
            }
            make(&mut state, step)
        }
        "advise" => {
            let mut state = with_latest_move(context, &session, request, &state)?.unwrap_or(state);
            let (outlook, certainty, step) = match state.advise()? {
                Advice::Win(step, certainty) => ("won", Some(certainty), Some(step)),
                Advice::Lost(certainty) => ("lost", Some(certainty), state.menu()?.steps.pop()),
                Advice::Unknown => ("unknown", None, state.menu()?.steps.pop()),
            };
            Ok(json!({
                "outlook": outlook,
                "certainty": certainty,
                "term": step.as_ref().map(|step| step.term),
                "turn": step.map(|step| make(&mut state, step)).transpose()?,
            }))
        }
        _ => {
            let menu = state.menu_up_to(MOST_LISTED)?;
            let figures = state.figures(MOST_FIGURES + 1)?;
            Ok(json!({
                "position": text::legible(&session.program.show(&state.position)),
                "misere": is_misere,
                "isDrawnWhole": figures.len() <= MOST_FIGURES,
                "figures": figures[..figures.len().min(MOST_FIGURES)],
                "moves": menu.steps.iter().map(|step| state.describe(step)).collect::<Value>(),
                "isComplete": menu.complete,
            }))
        }
    }
}

fn read_move(state: &Match, written: &str) -> Result<Step> {
    // The page's list has no numbers, so a typed number must not pick from it.
    let unnumbered = Menu {
        complete: false,
        ..state.menu_up_to(MOST_LISTED)?
    };
    state.read_move(written.trim(), &unnumbered)
}

/// The same sum, reached by playing the `latest` move from the position `before` it. The engine may answer by copying that.
fn with_latest_move<'m>(
    context: &'m Context,
    session: &'m Session,
    request: &Request,
    reached: &Match,
) -> Result<Option<Match<'m>>> {
    if reached.position.len() < 2 || request.text("latest").is_empty() {
        return Ok(None);
    }
    let mut state = Match::new(context, session, request.text("before"))?;
    state.spread_copies();
    let Some(step) = read_move(&state, request.text("latest")).or_fault()? else {
        return Ok(None);
    };
    let terms = 0..state.position.len();
    let before = state.position.clone();
    for term in terms {
        state.make(state.preferring(step.clone(), term))?;
        if state.position == reached.position {
            return Ok(Some(state));
        }
        state.position.clone_from(&before);
    }
    Ok(None)
}
