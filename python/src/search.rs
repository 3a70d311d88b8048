//! A game that is a Python function. Positions are numbered as they appear, so the engine never compares objects.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use sprague::{BigUint, Context, Error, Ruleset};

use crate::{raised, signals};

/// The value of a sum and, unless that is 0, the index of a component and the positions that replace it.
pub(crate) type Searched<'py> = (BigUint, Option<(usize, Vec<Bound<'py, PyAny>>)>);

type Options = Arc<Vec<Vec<usize>>>;

struct Function {
    options: Py<PyAny>,
    numbers: Py<PyDict>,
    positions: Py<PyList>,
    /// The search asks for a position's options many times, and the function is slow.
    listed: Mutex<HashMap<usize, Options>>,
    /// The exception that ended the search.
    failure: Arc<OnceLock<PyErr>>,
}

pub(crate) fn run<'py>(
    context: &Context,
    options: Bound<'py, PyAny>,
    sum: &[Bound<'py, PyAny>],
) -> PyResult<Searched<'py>> {
    let py = options.py();
    let failure = Arc::new(OnceLock::new());
    let game = Function {
        options: options.unbind(),
        numbers: PyDict::new(py).unbind(),
        positions: PyList::empty(py).unbind(),
        listed: Mutex::default(),
        failure: failure.clone(),
    };
    let context = signals::watched(context.clone().threads(1), &failure);
    let sum = sum
        .iter()
        .map(|position| game.number(position))
        .collect::<PyResult<Vec<_>>>()?;
    let searched = context.search(&game, &sum);
    if let Some(error) = game.failure.get() {
        return Err(error.clone_ref(py));
    }
    let searched = searched.map_err(raised)?;
    let named = |(index, option): (usize, Vec<usize>)| {
        let option = option
            .into_iter()
            .map(|number| game.positions.bind(py).get_item(number));
        option
            .collect::<PyResult<Vec<_>>>()
            .map(|option| (index, option))
    };
    Ok((
        searched.value.to_biguint(),
        searched.winning_move.map(named).transpose()?,
    ))
}

impl Function {
    fn number(&self, position: &Bound<'_, PyAny>) -> PyResult<usize> {
        let numbers = self.numbers.bind(position.py());
        let positions = self.positions.bind(position.py());
        if let Some(number) = numbers.get_item(position)? {
            return number.extract();
        }
        numbers.set_item(position, positions.len())?;
        positions.append(position)?;
        Ok(positions.len() - 1)
    }

    /// A list is a sum. It cannot be a position, since it has no hash.
    fn components(&self, option: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
        match option.cast::<PyList>() {
            Ok(sum) => sum.iter().map(|position| self.number(&position)).collect(),
            Err(_) => Ok(vec![self.number(option)?]),
        }
    }

    fn failed(&self, error: PyErr) -> Error {
        self.failure.get_or_init(|| error);
        Error::input("the game's function raised an exception")
    }
}

impl Ruleset for Function {
    type Position = usize;

    fn options(
        &self,
        &number: &usize,
        visit: &mut impl FnMut(&[usize]) -> sprague::Result<()>,
    ) -> sprague::Result<()> {
        let listed = || self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        let known = listed().get(&number).cloned();
        if let Some(options) = known {
            return options.iter().try_for_each(|option| visit(option));
        }
        // Each option is shown as it comes, so that the limits hold even if the function never stops yielding.
        Python::attach(|py| {
            let called = self
                .positions
                .bind(py)
                .get_item(number)
                .and_then(|position| self.options.bind(py).call1((position,)));
            let mut options = Vec::new();
            for option in called
                .and_then(|options| options.try_iter())
                .map_err(|error| self.failed(error))?
            {
                let option = option
                    .and_then(|option| self.components(&option))
                    .map_err(|error| self.failed(error))?;
                visit(&option)?;
                options.push(option);
            }
            listed().insert(number, Arc::new(options));
            Ok(())
        })
    }

    fn describe(&self, &number: &usize) -> String {
        Python::attach(|py| {
            self.positions.bind(py).get_item(number).map_or_else(
                |error| error.to_string(),
                |position| format!("{position:?}"),
            )
        })
    }
}
