//! The native half of the Python package. It converts requests and reports, and `sprague/` gives them their classes.

mod context;
mod fields;
mod law;
mod problem;
mod search;
mod signals;
mod table;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use sprague::ErrorKind;

pyo3::import_exception!(sprague._errors, InputError);
pyo3::import_exception!(sprague._errors, LimitError);
pyo3::import_exception!(sprague._errors, NoLawError);

fn raised(error: sprague::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Limit => LimitError::new_err(error.to_string()),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => InputError::new_err(error.to_string()),
    }
}

#[pyfunction]
fn command(py: Python<'_>, args: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| sprague::cli::main(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::problem::{generate, judge, package, stress, submission, validate};
    #[pymodule_export]
    use super::{command, context::Context, law::Law, table::Table};
}
