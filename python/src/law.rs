//! A law that was found.

use std::sync::Arc;

use pyo3::prelude::*;
use sprague::{Argument, BigInt, BigUint, Context, Language, Player};

use crate::fields::Fields;
use crate::{InputError, raised, signals};

#[pyclass(frozen, module = "sprague._native")]
pub(crate) struct Law(pub sprague::Law);

/// A value of one of a law's variables.
#[derive(FromPyObject)]
enum Given {
    Integer(BigInt),
    Word(String),
    List(Vec<BigInt>),
}

impl From<Given> for Argument {
    fn from(given: Given) -> Self {
        match given {
            Given::Integer(integer) => Self::Integer(integer),
            Given::Word(word) => Self::Word(word),
            Given::List(entries) => Self::List(entries),
        }
    }
}

pub(crate) fn language(name: &str) -> PyResult<Language> {
    match name {
        "cpp" => Ok(Language::Cpp),
        "python" => Ok(Language::Python),
        "rust" => Ok(Language::Rust),
        _ => Err(InputError::new_err(format!(
            "the language is cpp, python or rust, not `{name}`"
        ))),
    }
}

#[pymethods]
impl Law {
    /// A law that can only be called, from the text of one that was found.
    #[new]
    fn new(py: Python<'_>, text: &str, variables: Vec<String>, winner: bool) -> PyResult<Self> {
        py.detach(|| sprague::Law::from_text(text, variables, winner))
            .map(Self)
            .map_err(raised)
    }

    fn fields(&self) -> Fields {
        Fields::new(&self.0, self.0.warnings()).with("variables", self.0.variables())
    }

    /// Whether the first player wins, and the value if the law gives it.
    fn at(&self, py: Python<'_>, arguments: Vec<Given>) -> PyResult<(bool, Option<BigUint>)> {
        let failure = Arc::default();
        let context = signals::watched(Context::new().threads(1), &failure);
        let arguments: Vec<Argument> = arguments.into_iter().map(Argument::from).collect();
        let prediction = py.detach(|| self.0.predict_within(&arguments, &context));
        if let Some(error) = failure.get() {
            return Err(error.clone_ref(py));
        }
        let prediction = prediction.map_err(raised)?;
        Ok((
            prediction.winner == Player::First,
            prediction.value.map(|value| value.to_biguint()),
        ))
    }

    fn emit(&self, language: &str) -> PyResult<String> {
        self.0.emit(self::language(language)?).map_err(raised)
    }
}
