//! The allowances of steps for work that may be given up.
//!
//! A step is about one operation of the interpreter, and a million take 20 to 40 ms. Nearly all work takes its allowance
//! from one scale, by how long a user would wait for it. Only the solver's turns and the rounds of a search, which are
//! schedules of their own, are set where they are used.

pub(crate) const MILLION: u64 = 1_000_000;
/// The default time limit. A longer one buys deeper work.
pub(crate) const USUAL_SECONDS: u64 = 30;

/// One of thousands of looks at single positions. A look that takes longer is better spent on other positions.
pub(crate) const SAMPLE: u64 = 40_000;
/// One of dozens of tests at large positions: enough to list some ten thousand options.
pub(crate) const TRIAL: u64 = 400_000;
/// One value, or a few options to show. Nobody notices it.
pub(crate) const GLANCE: u64 = MILLION;
/// Reading a fact off the rules, which is done at once or not at all.
pub(crate) const READING: u64 = 2 * MILLION;
/// A tenth of a second, for a check that every law or position pays for.
pub(crate) const ROUTINE: u64 = 5 * MILLION;
/// A quarter of a second, for a shortcut that may not apply, or one round of tests of a law.
pub(crate) const BRIEF: u64 = 10 * MILLION;
/// A little more, for fitting or shortening one formula: enough to go through the short ones.
pub(crate) const FORMULA: u64 = 15 * MILLION;
/// Half a second, for what improves an answer that is already known, such as a proof that nobody asked for.
pub(crate) const PASSING: u64 = 25 * MILLION;
/// A second, for one part of a larger search: enough to list a million options.
pub(crate) const PART: u64 = 50 * MILLION;
/// A few seconds, for what was asked for but may not exist, such as a winning move or a misère quotient.
pub(crate) const PATIENT: u64 = 100 * MILLION;
/// All the searches for one problem's laws. It keeps a refusal to write a program within seconds.
pub(crate) const PROBLEM: u64 = 160 * MILLION;
/// A whole search for a law that another task is waiting for.
pub(crate) const SEARCH: u64 = 200 * MILLION;
/// All the rounds of a search for a law. It keeps a failure to about six seconds.
pub(crate) const ALL_ROUNDS: u64 = 210 * MILLION;
/// About ten seconds, for the last means of a request.
pub(crate) const LAST_RESORT: u64 = 400 * MILLION;
/// Exact work that ends in a proof. The longest known octal periods take about half of it.
pub(crate) const PROOF: u64 = 800 * MILLION;
/// Making and answering one input of a stress test, which may be as large as a contest allows.
pub(crate) const FULL_INPUT: u64 = 3_000 * MILLION;
