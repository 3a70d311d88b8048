//! Sets of tuples of natural numbers, as automata that read all the numbers together from the lowest digit.
//!
//! Such sets are closed under the Boolean operations and under "there is", which decides the first-order theory of
//! addition with the digits in sight (Bruyère, Hansel, Michaux and Villemaire, 1994). Nothing here knows of games.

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
