//! A law that was found.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sprague::{BigInt, BigUint, Language, Period, Player};

use crate::{InputError, fields, raised};

#[pyclass(frozen, module = "sprague._native")]
pub(crate) struct Law(pub sprague::Law);

/// The period, the preperiod and the saltus.
pub(crate) fn period(period: Option<Period>) -> [Option<BigUint>; 3] {
    period.map(|found| [found.period, found.preperiod, found.saltus].map(Some)).unwrap_or_default()
}

#[pymethods]
impl Law {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (law, [length, preperiod, saltus]) = (&self.0, period(self.0.period()));
        Ok(fields!(py,
            law: law.text(),
            variables: law.variables(),
            of: if law.is_for_winner() { "winner" } else { "value" },
            certainty: law.certainty().to_string(),
            evidence: law.evidence(),
            period: length,
            preperiod: preperiod,
            saltus: saltus,
            warnings: law.warnings(),
            text: law.to_string(),
        ))
    }

    /// Whether the first player wins, and the value if the law gives it.
    fn at(&self, py: Python<'_>, arguments: Vec<BigInt>) -> PyResult<(bool, Option<BigUint>)> {
        let prediction = py.detach(|| self.0.at(&arguments)).map_err(raised)?;
        Ok((prediction.winner == Player::First, prediction.value.map(|value| value.to_biguint())))
    }

    fn emit(&self, language: &str) -> PyResult<String> {
        let language = match language {
            "cpp" => Language::Cpp,
            "python" => Language::Python,
            "rust" => Language::Rust,
            _ => return Err(InputError::new_err(format!("the language is cpp, python or rust, not `{language}`"))),
        };
        self.0.emit(language).map_err(raised)
    }
}
