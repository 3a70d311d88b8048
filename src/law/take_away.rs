//! The law of a take-away game in which each move limits the next: its text, its winning move and its count.

use std::sync::Arc;

use super::proof::slice_of;
use super::{Law, Subject};
use crate::base::{Budget, Int, OrLimit, Result, text};
use crate::ir::{Binary, Component, Function, Machine, Node, Position, Program, Sampler, Value};
use crate::lang::{self, Text};
use crate::prove::{self, TakeAway};

const THEOREM: &str = "Schwenk's theorem for taking at most f(the last take)";

/// The definitions of the law. `F(x)` stands for the limit after a take of `x`, and `$` for the game's parameters.
///
/// `hs[0]` is a lost heap, and each later item is the lost heap that the one before it grows by. `climb` takes up to
/// `2 ** depth` strides, so that its recursion is shallow.
const DEFINITIONS: [(&str, &str); 6] = [
    ("last_lost", "(n$) = climb(n, [1, 1], bitlen(n)$)[0]"),
    (
        "climb",
        "(n, hs, depth$) = if F(hs[0]) < hs[0] or hs[0] + hs[1] > n then hs\n    \
         else if depth > 0 then climb(n, climb(n, hs, depth - 1$), depth - 1$)\n    \
         else with_lag(grown(hs, min(n - hs[0], F(hs[1]) - hs[0] + hs[1]) / hs[1])$)",
    ),
    (
        "with_lag",
        "(hs$) = if len(hs) == 1 then with_lag(hs + [1]$)\n    \
         else if F(hs[1]) >= hs[0] or F(hs[0]) < hs[0] then hs\n    \
         else with_lag([hs[0]] + grown(with_lag(hs[1..<len(hs)]$), 1)$)",
    ),
    ("grown", "(hs, times) = [hs[0] + times * hs[1]] + hs[1..<len(hs)]"),
    ("least_part", "(n$) = part_below(n, last_lost(n$)$)"),
    ("part_below", "(n, h$) = if n == h then n else least_part((n - 1) % h + 1$)"),
];
/// A law that only asks whether the heap is lost needs this many of them.
const FOR_LOST_HEAPS: usize = 4;
/// The built-in functions that the definitions call.
const BUILT_IN: [&str; 4] = ["bitlen", "len", "min", "max"];

/// What the theorem gives beside the winner.
pub(super) struct Strategy {
    form: TakeAway,
    /// The least amount that wins, as a function of the law's variables.
    least_part: Arc<Function>,
}

impl TakeAway {
    /// Whether the first move may take anything but the whole heap, so that the lost heaps are the theorem's own.
    fn is_opening(&self) -> bool {
        self.limit == Some(Node::slot(self.heap) - 1)
    }
}

/// Writes the law's text with names that the rules leave free.
struct Writer<'a> {
    program: &'a Program,
    variables: &'a [String],
    form: &'a TakeAway,
}

impl Writer<'_> {
    fn name(&self, wanted: &str) -> String {
        let is_free = |name: &String| !self.program.is_global(name) && !self.variables.contains(name);
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// The variables that the limit depends on, each after a comma.
    fn parameters(&self, names: &[String]) -> String {
        let used = (0..names.len()).filter(|&slot| self.form.next_limit.mentions(slot));
        used.map(|slot| format!(", {}", names[slot])).collect()
    }

    fn call(&self, function: &str) -> String {
        format!("{}({}{})", self.name(function), self.variables[self.form.heap], self.parameters(self.variables))
    }

    fn definitions(&self) -> Vec<String> {
        let own = |name: &String| {
            if ["n", "h", "hs", "depth", "times"].contains(&name.as_str()) { format!("{name}_0") } else { name.clone() }
        };
        let names: Vec<String> = self.variables.iter().map(own).collect();
        let write = |(name, rest): (&str, &str)| {
            let mut text = format!("def {name}{rest}");
            for (function, _) in DEFINITIONS {
                text = text.replace(&format!("{function}("), &format!("{}(", self.name(function)));
            }
            for amount in ["hs[0]", "hs[1]"] {
                let limit = prove::formula(&self.form.next_limit, &[&names[..], &[amount.into()]].concat());
                text = text.replace(&format!("F({amount})"), &limit);
            }
            text.replace('$', &self.parameters(&names))
        };
        DEFINITIONS.map(write).into()
    }

    fn body(&self) -> String {
        let heap = &self.variables[self.form.heap];
        match &self.form.limit {
            None => format!("{heap} > 0"),
            Some(_) if self.form.is_opening() => format!("{heap} > 0 and {} < {heap}", self.call("last_lost")),
            Some(limit) => {
                let names = [self.variables, &[self.call("least_part")]].concat();
                let is_allowed = Node::slot(self.variables.len()).join(Binary::AtMost, limit.clone());
                format!("{heap} > 0 and {}", prove::formula(&is_allowed, &names))
            }
        }
    }
}

/// The proved law of the winner, if the family is a slice of such a game.
pub(crate) fn law(subject: &Subject, budget: &Budget) -> Result<Option<Law>> {
    let variables = &subject.family.variables;
    let is_hidden = BUILT_IN.iter().any(|name| subject.program.is_global(name));
    let slice = slice_of(subject, budget)?.filter(|_| !subject.misere && !is_hidden);
    let Some(form) = slice.and_then(|slice| TakeAway::of(subject.program, &slice, budget)) else { return Ok(None) };
    // Under these limits the lost heaps are powers of 2 and Fibonacci numbers, which have plainer laws.
    if [1, 2].iter().any(|&factor| form.next_limit == Node::slot(variables.len()) * factor) {
        return Ok(None);
    }
    let writer = Writer { program: subject.program, variables, form: &form };
    let mut definitions = writer.definitions();
    let mut program = subject.program.clone();
    let mut read = |text: String| lang::law(&mut program, &Text::closed("law", text), variables, budget).or_fault();
    let Some(function) = read(format!("law {}\n{}", writer.body(), text::joined(&definitions, "\n")))? else {
        return Ok(None);
    };
    let Some(least_part) = read(writer.call("least_part"))? else { return Ok(None) };
    if form.is_opening() {
        definitions.truncate(FOR_LOST_HEAPS);
    }
    Ok(Some(Law {
        definitions,
        proved: true,
        evidence: THEOREM.into(),
        strategy: Some(Arc::new(Strategy { form, least_part })),
        ..Law::unchecked(program, function, true)
    }))
}

/// Lost heaps that are equally far apart.
struct Stride {
    first: Int,
    step: Int,
    count: Int,
}

impl Strategy {
    /// The option that takes the least part from the won member `from`, which has these variables.
    pub(super) fn option(
        &self,
        program: &Program,
        from: &Component,
        point: &[Int],
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let mut machine = Machine::new(program, budget);
        let amount = machine.apply(&self.least_part, point.iter().cloned().map(Value::Int).collect())?.into_number()?;
        let left = &point[self.form.heap] - &amount;
        let mut sampler = Sampler::new(1, &[]);
        let hints = [amount];
        sampler.hints = &hints;
        sampler.find_option(&mut machine, from, |option| {
            Ok(option[0].piece.sample().args[self.form.left] == left.clone().into())
        })
    }

    /// How many heaps below `end` are lost, if the law is of the heap alone and those are the theorem's own.
    pub(super) fn lost_below(&self, end: &Int, budget: &Budget) -> Result<Option<Int>> {
        if !self.form.is_opening() || self.least_part.params.len() != 1 {
            return Ok(None);
        }
        let limit = |amount: &Int| self.form.next_limit.at(&[Int::ZERO, amount.clone()], budget);
        let mut strides = vec![Stride { first: Int::ONE, step: Int::ONE, count: Int::ONE }];
        let mut heap = Int::ONE;
        let mut lost = Int::from(2);
        let mut place = 0;
        // Each lost heap in turn is what the heaps up to its limit grow by.
        while let Some(stride) = strides.get_mut(place).filter(|_| heap < *end) {
            let lag = stride.first.clone();
            stride.first = &lag + &stride.step;
            stride.count = &stride.count - 1;
            place += usize::from(stride.count.is_zero());
            let count = ((limit(&lag)? + &lag).min(end - 1) - &heap) / &lag;
            if count > 0 {
                budget.grow(&mut strides, 1)?;
                strides.push(Stride { first: &heap + &lag, step: lag.clone(), count: count.clone() });
                heap = heap + &lag * &count;
                lost = lost + count;
            }
            if &heap + &lag >= *end {
                break;
            }
        }
        Ok(Some(lost.min(end.clone())))
    }
}
