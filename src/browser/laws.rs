//! Finding, proving and checking laws.

use serde_json::{Value, json};

use super::fault;
use super::request::Request;
use crate::formats::json::{self, Report};
use crate::ir::Sort;
use crate::query::Time;
use crate::{Check, Context, Discovery, Find, Language, Law, Prove, Result};

pub(super) const LANGUAGES: [(&str, Language); 3] = [
    ("cpp", Language::Cpp),
    ("python", Language::Python),
    ("rust", Language::Rust),
];

pub(super) fn find(context: &Context, request: &Request) -> Result<Value> {
    let family = context
        .open(Time::Limited)?
        .family(request.text("family"))?;
    let mut reply = discovered(context.find(&Find {
        winner: request.flag("winner"),
        ..Find::new(request.text("family"))
    })?);
    reply["family"] = family.text().into();
    reply["isSequence"] = (family.sorts == [Sort::Integer] && family.unbounded.is_some()).into();
    Ok(reply)
}

pub(super) fn find_for_input(context: &Context) -> Result<Value> {
    context.find_for_input().map(discovered)
}

fn discovered(discovery: Discovery) -> Value {
    match discovery {
        Discovery::Law(law) => {
            json!({ "answer": law.to_json(), "emitted": emitted(&law), "warnings": law.warnings() })
        }
        Discovery::Nothing(seen) => {
            json!({ "answer": json::no_law(&seen), "emitted": null, "warnings": [] })
        }
    }
}

/// The law's code in each language, or why there is none.
fn emitted(law: &Law) -> Value {
    let emit = |(name, language)| match law.emit(language) {
        Ok(code) => (name, json!({ "code": code })),
        Err(error) => (name, json!({ "fault": fault::describe(&error) })),
    };
    LANGUAGES.into_iter().map(emit).collect()
}

pub(super) fn prove(context: &Context, request: &Request) -> Result<Value> {
    let lean = request.flag("lean");
    let proof = context.prove(&Prove {
        law: Some(request.text("law").into()),
        explain: !lean,
        lean,
        ..Prove::new(request.text("family"))
    })?;
    let code = proof.proved.as_ref().filter(|_| request.flag("emit"));
    Ok(
        json!({ "answer": proof.to_json(), "emitted": code.map(emitted), "warnings": proof.warnings }),
    )
}

/// A blank law stands for the game's own.
pub(super) fn check(context: &Context, request: &Request) -> Result<Value> {
    let law = Some(request.text("law").to_owned()).filter(|law| !law.is_empty());
    let verification = context.check(&Check {
        law,
        ..Check::new(request.text("family"))
    })?;
    Ok(json!({ "answer": verification.to_json(), "warnings": verification.warnings }))
}
