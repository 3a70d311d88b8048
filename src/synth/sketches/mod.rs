//! Laws whose outline is fixed, and whose parts are smaller fits.
//!
//! | Sketch | Files | The smaller fit is of |
//! |---|---|---|
//! | A change of variables | `variables`, `period`, `translation`, `two_folds` | The value, in new variables that decide it |
//! | A recursion | `recursion` | The value, given the value at a smaller input |
//! | Lifting | `lifting`, `split`, `pairs` | Each line, state or short list. The law of the whole is made from theirs. |

pub(super) mod lifting;
pub(super) mod pairs;
pub(super) mod period;
pub(super) mod recursion;
pub(super) mod split;
pub(super) mod translation;
pub(super) mod two_folds;
pub(super) mod variables;
