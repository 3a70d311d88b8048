//! Finding, proving and checking laws.

use serde_json::{Value, json};

use super::fault;
use super::request::Request;
use crate::formats::json::{self, Report};
use crate::ir::Sort;
use crate::query::Time;
use crate::{Check, Context, Discovery, Find, Language, Prove, Result};

pub(super) const LANGUAGES: [(&str, Language); 3] = [
    ("cpp", Language::Cpp),
    ("python", Language::Python),
    ("rust", Language::Rust),
];

pub(super) fn find(context: &Context, request: &Request) -> Result<Value> {
    let family = context
        .open(Time::Limited)?
        .family(request.text("family"))?;
    let mut reply = match context.find(&Find {
        winner: request.flag("winner"),
        ..Find::new(request.text("family"))
    })? {
        Discovery::Law(law) => {
            let emit = |(name, language)| match law.emit(language) {
                Ok(code) => (name, json!({ "code": code })),
                Err(error) => (name, json!({ "fault": fault::describe(&error) })),
            };
            let code: Value = LANGUAGES.into_iter().map(emit).collect();
            json!({ "answer": law.to_json(), "emitted": code, "warnings": law.warnings() })
        }
        Discovery::Nothing(seen) => {
            json!({ "answer": json::no_law(&seen), "emitted": null, "warnings": [] })
        }
    };
    reply["family"] = family.text().into();
    reply["isSequence"] = (family.sorts == [Sort::Integer] && family.unbounded.is_some()).into();
    Ok(reply)
}

pub(super) fn prove(context: &Context, request: &Request) -> Result<Value> {
    let law = Some(request.text("law").into());
    let proof = context.prove(&Prove {
        law,
        explain: true,
        ..Prove::new(request.text("family"))
    })?;
    Ok(json!({ "answer": proof.to_json(), "warnings": proof.warnings }))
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
