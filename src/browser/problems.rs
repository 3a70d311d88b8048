//! The rules' `problem`: the output for an input, a test, a program to submit, and a setter's package.

use serde_json::{Value, json};

use super::laws::LANGUAGES;
use super::request::Request;
use crate::base::text;
use crate::judge::{Generate, Judge, Judged, Package, Size};
use crate::{Context, Error, Result};

pub(super) fn judge(context: &Context, request: &Request) -> Result<Value> {
    let mut output = Vec::new();
    let judged = context.judge(request.text("input").as_bytes(), &mut output, None)?;
    Ok(written(&output, &judged))
}

pub(super) fn generate(context: &Context, request: &Request) -> Result<Value> {
    let seed = request.natural("seed", context)?.unwrap_or_default();
    let seed = u64::try_from(seed).map_err(|_| Error::input("the seed must be less than 2**64"))?;
    let mut wanted = Generate::new(seed);
    if request.flag("isSmall") {
        wanted.size = Size::Small;
    }
    let share = request.text("lost").trim();
    if !share.is_empty() {
        let invalid = |_| {
            Error::input(format!(
                "`{}` is not a share from 0 to 1",
                text::shortened(share)
            ))
        };
        wanted.lost = share.parse().map_err(invalid)?;
    }
    let mut input = Vec::new();
    let judged = context.generate(&wanted, &mut input)?;
    Ok(written(&input, &judged))
}

pub(super) fn submit(context: &Context, request: &Request) -> Result<Value> {
    let wanted = request.text("language");
    let known = LANGUAGES.into_iter().find(|(name, _)| *name == wanted);
    let (_, language) =
        known.ok_or_else(|| Error::input(format!("there is no language named `{wanted}`")))?;
    let submission = context.submission(language)?;
    Ok(written(submission.code.as_bytes(), &submission.judged))
}

pub(super) fn package(context: &Context, request: &Request) -> Result<Value> {
    let mut wanted = Package::new(request.text("name").trim());
    wanted.judge = match request.text("layout") {
        "polygon" => Judge::Polygon,
        "oj" => Judge::Oj,
        _ => Judge::Icpc,
    };
    let package = context.package(&wanted)?;
    Ok(json!({
        "files": package.files,
        "tests": package.tests,
        "certainty": package.judged.certainty,
        "warnings": package.judged.warnings,
    }))
}

fn written(text: &[u8], judged: &Judged) -> Value {
    json!({ "text": String::from_utf8_lossy(text), "certainty": judged.certainty, "warnings": judged.warnings })
}
