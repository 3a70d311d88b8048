//! Makes printing obey the limits on time and memory, since a long table can take longer to print than to compute.

use std::io::{self, Write};

use crate::base::Budget;

/// A line longer than this, such as a table in JSON, may be cut short by a limit.
const LONGEST_WHOLE_LINE: u64 = 1 << 16;

/// Charges what is written to a budget. It fails between lines, so that no row is left with half a number.
pub(super) struct Metered<'a, W> {
    out: W,
    budget: &'a Budget,
    /// The bytes that are not yet charged.
    uncharged: u64,
    at_line_start: bool,
}

impl<'a, W> Metered<'a, W> {
    pub(super) fn new(out: W, budget: &'a Budget) -> Self {
        budget.report("printing", 0, None);
        Self {
            out,
            budget,
            uncharged: 0,
            at_line_start: true,
        }
    }
}

impl<W: Write> Write for Metered<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.at_line_start || self.uncharged > LONGEST_WHOLE_LINE {
            self.budget
                .spend(std::mem::take(&mut self.uncharged))
                .map_err(io::Error::other)?;
        }
        self.uncharged += bytes.len() as u64;
        self.at_line_start = bytes.last() == Some(&b'\n');
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
