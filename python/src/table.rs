//! A table, whose columns cross to Python in one piece.

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyList};
use serde_json::json;
use sprague::formats::rows;

use crate::fields::Fields;

#[pyclass(frozen, module = "sprague._native")]
pub(crate) struct Table(pub sprague::Table);

/// The words in the machine's byte order. A missing one is an `OverflowError`.
fn packed(
    py: Python<'_>,
    words: impl ExactSizeIterator<Item = Option<i64>> + Send,
) -> PyResult<Bound<'_, PyByteArray>> {
    PyByteArray::new_with(py, words.len() * size_of::<i64>(), |bytes| {
        // No other thread can reach the array yet.
        let fill = || {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(words)
                .try_for_each(|(place, word)| word.map(|word| *place = word.to_ne_bytes()))
        };
        py.detach(fill)
            .ok_or_else(|| PyOverflowError::new_err("a value does not fit 64 bits"))
    })
}

#[pymethods]
impl Table {
    fn fields(&self) -> Fields {
        let table = &self.0;
        Fields(json!({
            "variables": table.variables(),
            "of": rows::heading(table),
            "genera": table.genera(),
            "certainty": table.certainty(),
            "warnings": table.warnings(),
        }))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.values().map(|value| value.to_biguint()))
    }

    /// The first rows, with the variables as the language writes them.
    fn rows(&self, py: Python<'_>, count: usize) -> Vec<(Vec<String>, sprague::BigUint)> {
        py.detach(|| {
            self.0
                .rows()
                .take(count)
                .map(|(point, value)| (point, value.to_biguint()))
                .collect()
        })
    }

    fn packed_values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        packed(
            py,
            self.0.values().map(|value| value.to_u64()?.try_into().ok()),
        )
    }

    /// `None` unless the variable is always an integer of 64 bits.
    fn packed_column<'py>(
        &self,
        py: Python<'py>,
        variable: usize,
    ) -> PyResult<Option<Bound<'py, PyByteArray>>> {
        py.detach(|| self.0.column(variable))
            .map(|column| packed(py, column.into_iter().map(Some)))
            .transpose()
    }
}
