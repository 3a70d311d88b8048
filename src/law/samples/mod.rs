//! Exact values of a game on a list, a word or many integers. There are too many positions for a full table, so most
//! are drawn at random.

mod draw;
mod layout;
mod table;

pub(super) use draw::{Size, draw, repaired};
pub(super) use layout::{Form, Layout, Sample};
pub(super) use table::{LONGEST_DRAWN, Table};
