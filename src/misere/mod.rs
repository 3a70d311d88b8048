//! The theory of misère sums, for finitely many games that are given by their options.
//!
//! Under misère play no single number tells how a game behaves in sums. In its place each game gets an *image* in a
//! commutative monoid. The image of a sum is the product of the images, and it decides the winner.
//!
//! | Files | Job |
//! |---|---|
//! | `heaps` | The games |
//! | `algebra`, `valuation` | An image for each game, from which the winner of any sum follows |
//! | `quotient` | The misère quotient, and its checker |
//! | `forms`, `genus`, `witness` | Canonical forms, their genus, and games that tell two apart |
//! | `reduced` | A search of whole sums that treats equal games as the same |

mod algebra;
mod forms;
mod genus;
mod heaps;
mod quotient;
mod reduced;
#[cfg(test)]
mod tests;
mod valuation;
mod witness;

pub(crate) use algebra::{Algebra, Image};
pub(crate) use forms::{Form, Forms};
pub(crate) use genus::{Exponents, Genera};
pub(crate) use heaps::{DEAD, Heap, Heaps, Options, Split};
pub(crate) use quotient::{Element, Monoid, Presentation, check_period};
pub(crate) use reduced::Reduced;
pub(crate) use valuation::Valuation;
pub(crate) use witness::witness;
