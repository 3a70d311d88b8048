//! Reports in the forms that programs read, for the command, the web page and the Python package. It is public only so
//! that `python/` can call it, and is no part of the library's promise.

pub(crate) mod csv;
#[cfg(test)]
mod declarations;
pub mod json;
pub mod rows;
