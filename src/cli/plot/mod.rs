//! Pictures of tables. A chart is laid out once as a figure, which is then written in either format.

mod axis;
mod chart;
mod figure;
mod raster;
mod svg;

use std::path::PathBuf;

use crate::base::{Budget, text};
use crate::query::Time;
use crate::{Context, Error, Result, Table};

/// A file that a table will be drawn in.
pub(super) struct Picture {
    pub path: PathBuf,
    is_svg: bool,
}

impl Picture {
    /// Checks the file's name and the number of variables, so that a slip is reported before the table is computed.
    pub(super) fn new(path: PathBuf, context: &Context, family: &str) -> Result<Self> {
        let has_extension = |wanted| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
        };
        if !has_extension("svg") && !has_extension("png") {
            return Err(Error::input(format!(
                "the name of a plot must end in .png or .svg: {}",
                path.display()
            )));
        }
        if path
            .parent()
            .is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
        {
            return Err(Error::input(format!(
                "cannot write {}: there is no such folder",
                path.display()
            )));
        }
        let variables = context
            .open(Time::Unlimited)?
            .family(family)?
            .variables
            .len();
        if !(1..=2).contains(&variables) {
            let found = text::counted(variables, "variable");
            return Err(Error::input(format!(
                "a plot needs one or two variables, but the family has {found}"
            )));
        }
        Ok(Self {
            is_svg: has_extension("svg"),
            path,
        })
    }

    pub(super) fn save(&self, table: &Table, budget: &Budget) -> Result<()> {
        let figure = chart::draw(table, budget)?;
        let bytes = if self.is_svg {
            svg::encode(&figure).map(String::into_bytes)
        } else {
            raster::encode(&figure)
        };
        bytes
            .and_then(|bytes| super::whole_file::write(&self.path, &bytes[..]))
            .map_err(|error| Error::input(format!("cannot write {}: {error}", self.path.display())))
    }
}
