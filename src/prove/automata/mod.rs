//! Sets of tuples of natural numbers, as automata that read all the numbers together from the lowest digit.
//!
//! Such sets are closed under the Boolean operations and under "there is", which decides the first-order theory of
//! addition together with the digits of one numeration (Bruyère, Hansel, Michaux and Villemaire, 1994). Nothing here knows
//! of games.
//!
//! Each variable has a *track*, which is its row of digits. A *letter* is one column: a digit from every track.

mod atoms;
mod fibres;
mod linear;
mod numeration;
mod paths;
mod set;

pub(super) use fibres::Fibres;
pub(super) use linear::Linear;
pub(super) use numeration::Numeration;
pub(super) use set::{Set, Space, Var};
