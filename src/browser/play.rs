//! A game against the engine. The page keeps the moves, so each request names the `start` and the `position` reached.

use serde_json::{Value, json};

use super::request::Request;
use crate::base::text;
use crate::query::Time;
use crate::query::play::{Advice, Figure, Match, Menu};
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
    let make = |state: &mut Match, step: Step| {
        let written = state.describe(&step);
        state
            .make(step)
            .map(|()| json!({ "move": written, "after": session.program.show(&state.position) }))
    };
    match request.text("verb") {
        "move" => {
            // The page's list has no numbers, so a typed number must not pick from it.
            let unnumbered = Menu {
                complete: false,
                ..state.menu_up_to(MOST_LISTED)?
            };
            let step = state.read_move(request.text("move").trim(), &unnumbered)?;
            make(&mut state, step)
        }
        "advise" => {
            let (outlook, certainty, step) = match state.advise()? {
                Advice::Win(step, certainty) => ("won", Some(certainty), Some(step)),
                Advice::Lost(certainty) => ("lost", Some(certainty), state.menu()?.steps.pop()),
                Advice::Unknown => ("unknown", None, state.menu()?.steps.pop()),
            };
            Ok(json!({
                "outlook": outlook,
                "certainty": certainty,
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
                "figures": figures.into_iter().take(MOST_FIGURES).map(figure).collect::<Value>(),
                "moves": menu.steps.iter().map(|step| state.describe(step)).collect::<Value>(),
                "isComplete": menu.complete,
            }))
        }
    }
}

fn figure((name, figure): (String, Figure)) -> Value {
    let mut object = json!(figure);
    object["name"] = name.into();
    object
}
