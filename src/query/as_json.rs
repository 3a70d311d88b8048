//! How the fields of reports are serialised, where JSON differs from Rust.
//!
//! A field names one of these types in `#[serde(with = "...")]`. That gives both its JSON and its schema, from which
//! the types of the Python package and of the web page are generated.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::Player;

/// A number of any type, as a decimal string.
pub(super) type Number = As<Decimal>;
pub(super) type OptionalNumber = As<Option<Decimal>>;
pub(super) type Value = As<Written>;
pub(super) type Variables = As<Object<Written>>;
pub(super) type Images = As<Object<String>>;
pub(super) type Options = As<Vec<ValuedOption>>;

/// A type that stands in JSON for a field of type `F`.
pub(crate) trait Encode<F> {
    fn encode(field: &F) -> Self;
}

/// Serialises a field as the `T` that encodes it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub(super) struct As<T>(T);

impl<T: Serialize> As<T> {
    pub(super) fn serialize<F, S: Serializer>(field: &F, serializer: S) -> Result<S::Ok, S::Error>
    where
        T: Encode<F>,
    {
        T::encode(field).serialize(serializer)
    }
}

/// An integer of any size. It is a string because most readers of JSON round large numbers.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Decimal(String);

impl<F: Display> Encode<F> for Decimal {
    fn encode(number: &F) -> Self {
        Self(number.to_string())
    }
}

impl<F: Display> Encode<Option<F>> for Option<Decimal> {
    fn encode(number: &Option<F>) -> Self {
        number.as_ref().map(Decimal::encode)
    }
}

/// A value as the rule language writes it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Written(String);

impl Encode<String> for Written {
    fn encode(value: &String) -> Self {
        Self(value.clone())
    }
}

impl Encode<String> for String {
    fn encode(text: &String) -> Self {
        text.clone()
    }
}

/// Pairs of a key and a value, as an object that keeps their order.
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(inline, with = "std::collections::BTreeMap<String, V>")
)]
pub(super) struct Object<V>(Vec<(String, V)>);

impl<V: Encode<String>> Encode<Vec<(String, String)>> for Object<V> {
    fn encode(pairs: &Vec<(String, String)>) -> Self {
        Self(
            pairs
                .iter()
                .map(|(key, value)| (key.clone(), V::encode(value)))
                .collect(),
        )
    }
}

impl<V: Serialize> Serialize for Object<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// One option of a position, with its value.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ValuedOption {
    position: String,
    value: String,
}

impl Encode<Vec<(String, String)>> for Vec<ValuedOption> {
    fn encode(options: &Vec<(String, String)>) -> Self {
        options
            .iter()
            .cloned()
            .map(|(position, value)| ValuedOption { position, value })
            .collect()
    }
}

pub(super) fn winner_or_draw<S: Serializer>(
    winner: &Option<Player>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match winner {
        Some(player) => player.serialize(serializer),
        None => serializer.serialize_str("draw"),
    }
}
