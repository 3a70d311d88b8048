//! Laws of a list or a word, with or without integer parameters. Four or more integers count as a list too.
//!
//! | Files | Job |
//! |---|---|
//! | `views`, `folds`, `features`, `terms`, `cases` | Formulas over folds of views, fitted on machine words |
//! | `parts`, `heaps`, `placed` | Sums of a game for each entry, run or place |
//! | `xors` | Xors of short terms in a few integers |
//! | `automaton` | Automata over the entries |
//! | `wording` | A fit as text in the rule language. From there on only that text counts. |
//! | `search` | The order in which all this is tried |

mod automaton;
mod cases;
mod features;
mod folds;
mod heaps;
mod parts;
mod placed;
mod search;
mod terms;
mod views;
mod wording;
mod xors;

pub(super) use search::ListSearch;
