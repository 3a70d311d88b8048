//! What the public items' documentation states, where no doc test shows it.

use std::ops::ControlFlow;
use std::time::Duration;

use sprague::{
    BigUint, Certainty, Context, Error, ErrorKind, Law, Nimber, Result, Ruleset, Searched,
    Solution, Summary, Table, Tabulate, Tally, Verification,
};

fn big(number: u64) -> BigUint {
    number.into()
}

/// This holds if it compiles.
const _: () = {
    const fn can_cross_threads<T: Clone + Send + Sync + 'static>() {}
    can_cross_threads::<(Context, Error, Law, Solution, Table, Tally, Verification)>();
};

#[test]
fn nimbers_add_multiply_and_have_a_mex() {
    let mut sum = Nimber::from(5) ^ Nimber::from(big(3));
    assert_eq!(&sum ^ &Nimber::ZERO, 6.into());
    sum ^= &Nimber::from(6);
    assert!(sum.is_zero());
    assert_eq!(Nimber::from(4).nim_mul(&4.into()).to_u64(), Some(6));
    assert_eq!(
        Nimber::mex([0, 1, 3].map(Nimber::from)).to_biguint(),
        big(2)
    );
    assert_eq!(Nimber::from(12).to_string(), "12");
}

#[test]
fn the_kind_of_an_error_says_what_ended_the_request() {
    assert_eq!(sprague::solve("nim(").unwrap_err().kind(), ErrorKind::Input);
    let long = Tabulate::new("grundy(n) for n in 0..=1e8");
    let hurried = Context::new().time(Some(Duration::from_millis(1)));
    assert_eq!(hurried.table(&long).unwrap_err().kind(), ErrorKind::Limit);
    let stopped = Context::new().watch(|_| ControlFlow::Break(()));
    assert_eq!(
        stopped.table(&long).unwrap_err().kind(),
        ErrorKind::Interrupted
    );
}

#[test]
fn a_table_gives_its_rows_columns_and_summary() -> Result<()> {
    let mut request = Tabulate::new("kayles(n) for n in 0..=5");
    let table = Context::new().table(&request)?;
    assert_eq!(table.variables(), ["n"]);
    assert_eq!(
        (
            table.len(),
            table.values().len(),
            table.is_empty(),
            table.holds_winners()
        ),
        (6, 6, false, false)
    );
    assert_eq!(table.certainty(), Certainty::Proved);
    assert_eq!(
        table.values().collect::<Vec<_>>(),
        [0, 1, 2, 3, 1, 4].map(Nimber::from)
    );
    assert_eq!(
        table.rows().last(),
        Some((vec![String::from("5")], 4.into()))
    );
    assert_eq!(table.column(0), Some(vec![0_i64, 1, 2, 3, 4, 5]));
    assert_eq!(
        Context::new().summary(&request)?,
        (table.summary(), Certainty::Proved)
    );
    let Summary {
        count,
        last,
        max,
        sum,
        lost,
        ..
    } = table.summary();
    assert_eq!(
        (count, last, max, sum, lost),
        (big(6), Some(4.into()), Some(4.into()), big(11), big(1))
    );
    request.winner = true;
    assert!(Context::new().table(&request)?.holds_winners());
    Ok(())
}

/// Takes one counter, and leaves every optional method alone.
struct Countdown;

impl Ruleset for Countdown {
    type Position = u32;

    fn options(&self, heap: &u32, visit: &mut impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
        heap.checked_sub(1).map_or(Ok(()), |rest| visit(&[rest]))
    }
}

struct Nim;

impl Ruleset for Nim {
    type Position = u32;

    fn options(&self, heap: &u32, visit: &mut impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
        (0..*heap).try_for_each(|rest| visit(&[rest]))
    }

    fn size(&self, heap: &u32) -> u32 {
        *heap
    }

    fn known(&self, heap: &u32) -> Option<u64> {
        (*heap == 0).then_some(0)
    }

    fn describe(&self, heap: &u32) -> String {
        format!("a heap of {heap}")
    }
}

#[test]
fn a_game_in_rust_is_solved_with_or_without_its_optional_methods() -> Result<()> {
    assert_eq!(Context::new().search(&Countdown, &[7])?.value, 1.into());
    let Searched {
        value,
        winning_move,
        ..
    } = Context::new().search(&Nim, &[1, 4])?;
    assert_eq!((value, winning_move), (5.into(), Some((1, vec![1]))));
    Ok(())
}
