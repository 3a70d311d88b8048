//! A report on its way to Python, where `sprague/_report.py` gives it its class.

use std::fmt::Display;

use pyo3::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use sprague::formats::json::Report;

/// The keys that the command prints with `--format json`, and any that only Python has. It arrives as a dictionary.
pub(crate) struct Fields(pub Value);

impl Fields {
    /// The keys of a report, with its warnings and the text that the command prints for it.
    pub(crate) fn new(report: &(impl Report + Display), warnings: &[String]) -> Self {
        Self(report.to_json())
            .with("text", report.to_string())
            .with("warnings", warnings)
    }

    pub(crate) fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.0[key] = json!(value);
        self
    }
}

impl<'py> IntoPyObject<'py> for Fields {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.import("json")?
            .call_method1("loads", (self.0.to_string(),))
    }
}
