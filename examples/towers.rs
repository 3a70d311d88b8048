//! A game through the `Ruleset` trait: break a tower into two or more equal towers of at least two blocks.

use sprague::{Context, Result, Ruleset};

struct Towers;

impl Ruleset for Towers {
    type Position = u64;

    fn options(&self, &height: &u64, visit: &mut impl FnMut(&[u64]) -> Result<()>) -> Result<()> {
        for parts in (2..=height / 2).filter(|parts| height % parts == 0) {
            visit(&vec![height / parts; parts as usize])?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let answer = Context::new().search(&Towers, &[45, 12])?;
    println!(
        "value {}, winning move {:?}",
        answer.value, answer.winning_move
    );
    Ok(())
}
