//! The fields of a request. One that is missing is empty, or false.

use serde_json::Value;

use crate::base::text;
use crate::{BigUint, Context, Error, ErrorKind, Result};

pub(super) struct Request(Value);

impl Request {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let fields = serde_json::from_slice(bytes);
        fields
            .map(Self)
            .map_err(|error| Error::input(format!("the request cannot be read: {error}")))
    }

    pub(super) fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or("")
    }

    pub(super) fn texts(&self, field: &str) -> impl Iterator<Item = &str> {
        self.0[field]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
    }

    pub(super) fn index(&self, field: &str) -> Option<usize> {
        usize::try_from(self.0[field].as_u64()?).ok()
    }

    pub(super) fn flag(&self, field: &str) -> bool {
        self.0[field] == true
    }

    /// A whole number, written as any expression such as `1e6` or `2**20`, unless the field is blank.
    pub(super) fn natural(&self, field: &str, context: &Context) -> Result<Option<BigUint>> {
        let written = self.text(field).trim();
        if written.is_empty() {
            return Ok(None);
        }
        let invalid = || {
            Error::input(format!(
                "`{}` is not a whole number from 0 up",
                text::shortened(written)
            ))
            .help("write one such as 1000, 1e6 or 2**20")
        };
        let value = context.eval(written).map_err(|error| match error.kind() {
            ErrorKind::Input => invalid(),
            _ => error,
        })?;
        value.parse().map(Some).map_err(|_| invalid())
    }
}
