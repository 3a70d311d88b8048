//! The requests of the web page, as JSON in and JSON out. It is public only so that `web/wasm` can call it, and is no
//! part of the library's promise. `web/src/engine/protocol.ts` gives each request's fields and reply.
//!
//! Where the command has the same verb, the reply's `answer` is what that prints with `--format json`.

mod fault;
mod laws;
mod outline;
mod play;
mod problems;
mod prose;
mod request;
mod tables;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::formats::json::Report;
use crate::locale::Locale;
use crate::{Context, Error, Progress, Result, Solve};
use request::Request;

/// WebAssembly cannot tell how much stack is left, so a request starts on one whose size is known.
const STACK: usize = 16 << 20;

/// The services that the page provides, since WebAssembly has no clock or output of its own.
#[derive(Clone, Copy)]
pub struct Host {
    /// The time since any fixed moment.
    pub clock: fn() -> Duration,
    /// Receives the progress of long work, as JSON.
    pub progress: fn(&str),
}

/// The reply to a request. If it fails, the reply's only key is `fault`.
pub fn reply(request: &[u8], host: Host) -> String {
    let failed = |error| json!({ "fault": fault::describe(&error) });
    let request = match Request::parse(request) {
        Ok(request) => request,
        Err(error) => return failed(error).to_string(),
    };
    let locale = Locale::named(request.text("locale"));
    stacker::grow(STACK, || {
        let mut reply = answer(&context(&request, host, locale), &request).unwrap_or_else(failed);
        prose::reword(&mut reply, locale);
        reply.to_string()
    })
}

fn context(request: &Request, host: Host, locale: Locale) -> Context {
    let watch = move |progress: &Progress| {
        let total = progress.total.filter(|&total| total < u64::MAX);
        let task = locale.report(progress.task);
        let news =
            json!({ "task": task, "done": progress.done, "total": total, "best": progress.best });
        (host.progress)(&news.to_string());
        ControlFlow::Continue(())
    };
    let mut context = Context::new()
        .rules("rules", request.text("rules"))
        .misere(request.flag("misere"))
        .watch(watch);
    context.limits.clock = Some(Arc::new(host.clock));
    // The user has asked to go on with no time limit.
    if request.flag("patient") {
        context.time(None)
    } else {
        context
    }
}

fn answer(context: &Context, request: &Request) -> Result<Value> {
    match request.text("verb") {
        "library" => outline::library(),
        "outline" => outline::rules(context),
        "table" => tables::table(context, request),
        "options" => tables::options(context, request),
        "find" => laws::find(context, request),
        "findForInput" => laws::find_for_input(context),
        "prove" => laws::prove(context, request),
        "check" => laws::check(context, request),
        "solve" => solve(context, request),
        "scene" | "move" | "advise" => play::answer(context, request),
        "judge" => problems::judge(context, request),
        "generate" => problems::generate(context, request),
        "submit" => problems::submit(context, request),
        "package" => problems::package(context, request),
        verb => Err(Error::input(format!("there is no request named `{verb}`"))),
    }
}

fn solve(context: &Context, request: &Request) -> Result<Value> {
    let solution = context.solve(&Solve {
        explain: true,
        ..Solve::new(request.text("position"))
    })?;
    Ok(json!({
        "answer": solution.to_json(),
        "move": solution.winning_move.as_ref().map(|step| format!("{step:#}")),
        "warnings": solution.warnings,
    }))
}
