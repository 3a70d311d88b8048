//! The laws of the catalogue's games, and of a few others whose moves multiply or divide by a variable.

use std::sync::Arc;

use super::twin::COMPARING_STEPS;
use super::{multiples, spelling, twin};
use crate::base::{Budget, Result};
use crate::ir::{Function, GameId, Program};
use crate::lang::{self, Text};
use crate::prove::{Argument, Claims, Slice, words};

pub(in crate::prove) enum Subject {
    Catalogue(&'static str),
    Rules(&'static str),
}

pub(in crate::prove) struct Known {
    pub subject: Subject,
    /// In the variables `x` and `y`. One for the value comes first, if there is one.
    pub laws: &'static [&'static str],
    /// With no theorem named, the laws are only suggestions, and get a proof of their own.
    theorem: Option<&'static str>,
}

const fn suggested(name: &'static str, laws: &'static [&'static str]) -> Known {
    Known { subject: Subject::Catalogue(name), laws, theorem: None }
}

pub(in crate::prove) const KNOWN: [Known; 13] = [
    suggested("nim", &["x"]),
    suggested("lasker", &["if x % 4 == 3 then x + 1 else if x % 4 == 0 and x > 0 then x - 1 else x"]),
    suggested("turning_turtles", &["x"]),
    suggested("mock_turtles", &["2 * x - 1 - popcount(x - 1) % 2"]),
    suggested("ruler", &["lowbit(x)"]),
    suggested("corners", &["nim_mul(x - 1, y - 1)"]),
    suggested("rugs", &["nim_mul(lowbit(x), lowbit(y))"]),
    suggested("wythoff", &["min(x, y) != (abs(x - y) + isqrt(5 * (x - y) ** 2)) / 2"]),
    Known {
        subject: Subject::Catalogue("block"),
        laws: &["if x == 1 or y == 1 then lowbit(x + y - 1) else 2 ** (x + y - 2)"],
        theorem: Some("the formula for block turning"),
    },
    Known {
        subject: Subject::Catalogue("euclid"),
        laws: &["min(x, y) > 0 and (x == y or max(x, y) > (min(x, y) + isqrt(5 * min(x, y) ** 2)) / 2)"],
        theorem: Some("the golden ratio rule for Euclid's game"),
    },
    Known {
        subject: Subject::Rules(
            "game g(x, y) where x >= 1 and y >= 1:
                move g(x - k * y, y) for k in 1..=x / y
                move g(x, y - k * x) for k in 1..=y / x",
        ),
        laws: &[
            "abs(x * x - y * y) / (x * y)",
            "max(x, y) > (min(x, y) + isqrt(5 * min(x, y) ** 2)) / 2",
            "abs(x * x - y * y) > x * y",
        ],
        theorem: Some("the formula for Euclid's game on positive numbers"),
    },
    Known {
        subject: Subject::Rules("game g(x, y) where y >= 1: move g(x - k, y) for k in 1..=x / y"),
        laws: &[
            "if x < y then 0 else if x % y == 0 then x / y else law(x - (x / y + 1) * ((x % y + x / y) / (x / y + 1)), y)",
            "if x % y == 0 then x / y else law(x - x / y - 1, y)",
        ],
        theorem: Some("Levine's theorem for taking at most f(n)"),
    },
    Known {
        subject: Subject::Rules("game g(x): move g(x - k) for k in 1..=isqrt(x)"),
        laws: &["if isqrt(x) ** 2 == x then isqrt(x) else law(x - isqrt(x) - 1)"],
        theorem: Some("Levine's theorem for taking at most f(n)"),
    },
];

impl Known {
    /// The entry for a slice that is a whole game.
    fn of(program: &Program, slice: &Slice, budget: &Budget) -> Result<Option<&'static Self>> {
        if slice.slots.len() != slice.args.len() {
            return Ok(None);
        }
        let name = twin(program, slice.game, budget)?.map(|twin| program.game(twin).name.as_str());
        let spelled = spelling::of_rules(program, slice.game);
        for known in &KNOWN {
            let fits = match known.subject {
                Subject::Catalogue(own) => name == Some(own),
                Subject::Rules(rules) => {
                    let mut own = Program::default();
                    lang::load(&mut own, &[Text::closed("theorem", rules)], budget)?;
                    spelled.is_some() && spelling::of_rules(&own, GameId(0)) == spelled
                        || multiples::are_same(
                            (program, slice.game),
                            (&own, GameId(0)),
                            &budget.apart(COMPARING_STEPS),
                        )?
                }
            };
            if fits {
                return Ok(Some(known));
            }
        }
        Ok(None)
    }

    /// Its laws as functions of the game's arguments, which have these names.
    fn functions(&self, names: &[String], budget: &Budget) -> Result<Vec<Arc<Function>>> {
        let own: Vec<String> = ["x", "y"][..names.len()].iter().map(|&name| name.into()).collect();
        let read = |&text: &&str| {
            let law = lang::law(&mut Program::default(), &Text::closed("law", text), &own, budget)?;
            Ok(Arc::new(Function::built("law", names.to_vec(), law.body.clone())))
        };
        self.laws.iter().map(read).collect()
    }
}

/// Laws that are known for a slice under normal play. They are yet to be proved.
pub(crate) fn known_laws(program: &Program, slice: &Slice, budget: &Budget) -> Result<Vec<Arc<Function>>> {
    let Some(known) = Known::of(program, slice, budget)?.filter(|_| slice.slots.is_sorted()) else {
        return Ok(Vec::new());
    };
    let params = &program.game(slice.game).params;
    known.functions(&slice.slots.iter().map(|&slot| program.variable_name(params, slot)).collect::<Vec<_>>(), budget)
}

/// The argument for a law that is spelled as a theorem of its rules is.
pub(in crate::prove) fn by_name(claims: &Claims, budget: &Budget) -> Result<Option<Argument>> {
    let ([claim], false) = (claims.all, claims.misere) else { return Ok(None) };
    let Some(known @ Known { theorem: Some(theorem), .. }) = Known::of(claims.program, &claim.slice, budget)? else {
        return Ok(None);
    };
    let Some(spelled) = spelling::of_law(&claim.law, &claim.slice.slots) else { return Ok(None) };
    let in_order: Vec<usize> = (0..claim.slice.slots.len()).collect();
    let laws = known.functions(&claim.law.params, budget)?;
    Ok(laws.iter().find(|law| spelling::of_law(law, &in_order).as_ref() == Some(&spelled)).map(|law| Argument {
        is_for_winner: law.body.is_boolean(),
        is_regular: false,
        method: (*theorem).into(),
        steps: vec![
            words::claim(claims),
            format!("Apart from names and the order of terms, the rules and the law are those of {theorem}."),
        ],
    }))
}
