//! Reports in the forms that programs read. The command and the web page both write these.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod rows;
