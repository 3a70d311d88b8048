//! Reports as JSON. Every number is a decimal string, except in `cells`.
//!
//! A report's fields are serialised as its struct declares them. This module puts in front of them the keys that are
//! computed, such as `holds`. Where a field is named here too, that only fixes its place among the keys.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::query::as_json::{Decimal, Encode};
use crate::{
    Certainty, Comparison, Law, Outcome, Period, Proof, Quotient, Solution, Summary, Surveyed,
    Tally, Verification, Verified,
};

/// The answer to a request.
pub trait Report: Serialize {
    /// The object that the command prints with `--format json`.
    fn to_json(&self) -> Value {
        json!(self)
    }
}

impl Report for Law {}
impl Report for Outcome {}
impl Report for Solution {}
impl Report for Surveyed {}
impl Report for Tally {}

/// What a law gives.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Quantity {
    Value,
    Winner,
}

impl Quantity {
    fn new(is_winner: bool) -> Self {
        if is_winner { Self::Winner } else { Self::Value }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct LawKeys {
    law: String,
    of: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<String>,
    certainty: Certainty,
    evidence: String,
    #[serde(flatten)]
    period: Option<Period>,
}

impl Serialize for Law {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        LawKeys {
            law: self.text(),
            of: Quantity::new(self.is_for_winner()),
            lost: self.lost(),
            certainty: self.certainty(),
            evidence: self.evidence(),
            period: self.period(),
        }
        .serialize(serializer)
    }
}

/// The answer of `find` when no law fits. `seen` describes the table.
pub(crate) fn no_law(seen: &str) -> Value {
    json!({ "law": null, "of": null, "certainty": null, "seen": seen })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ProofKeys<'a> {
    holds: Option<bool>,
    certainty: Option<Certainty>,
    law: Option<&'a str>,
    of: Option<Quantity>,
    #[serde(flatten)]
    fields: &'a Proof,
}

impl Report for Proof {
    fn to_json(&self) -> Value {
        json!(ProofKeys {
            holds: self.holds(),
            certainty: self.method.is_some().then_some(Certainty::Proved),
            law: self.law.as_deref(),
            of: self
                .law
                .is_some()
                .then_some(Quantity::new(self.is_for_winner)),
            fields: self,
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct CheckKeys<'a, T> {
    holds: bool,
    #[serde(flatten)]
    fields: &'a T,
}

impl Report for Verification {
    fn to_json(&self) -> Value {
        json!(CheckKeys {
            holds: self.holds(),
            fields: self
        })
    }
}

impl Report for Verified {
    fn to_json(&self) -> Value {
        json!(CheckKeys {
            holds: self.mismatch.is_none(),
            fields: self
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ComparisonKeys<'a> {
    equal: bool,
    #[serde(flatten)]
    fields: &'a Comparison,
}

impl Report for Comparison {
    fn to_json(&self) -> Value {
        json!(ComparisonKeys {
            equal: self.is_equal(),
            fields: self
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct QuotientKeys<'a> {
    order: Decimal,
    lost: Decimal,
    #[serde(flatten)]
    fields: &'a Quotient,
}

impl Report for Quotient {
    fn to_json(&self) -> Value {
        json!(QuotientKeys {
            order: Decimal::encode(&self.order),
            lost: Decimal::encode(&self.p_portion.len()),
            fields: self,
        })
    }
}

pub(crate) fn summary(summary: &Summary, certainty: Certainty) -> Value {
    let mut object = json!(summary);
    object["certainty"] = json!(certainty);
    object
}

/// The keys and values of an object that has only strings and nulls. A null is empty.
pub(crate) fn cells(object: &Value) -> impl Iterator<Item = (&str, &str)> {
    object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.as_str(), value.as_str().unwrap_or("")))
}
