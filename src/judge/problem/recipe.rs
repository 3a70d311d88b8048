//! Describes an input by a recipe, which says for each variable where its values lie within its limits. The search for
//! a worst input works on recipes.
//!
//! A recipe does not depend on the size of the input, so one small change to it gives a new input of millions of
//! numbers at once.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHasher;

use super::graphs::{Edge, Outline, Skeleton};
use super::run::{Boundary, Place, Source};
use crate::base::{Budget, Error, Int, Result};
use crate::ir::{Binary, GraphForm, Item, Problem, Statement, Type, Value};

/// A case with more numbers than this is abandoned. A letter counts for an eighth of a number.
const HEAVIEST_CASE: u64 = 12_000_000;
const LETTERS_TO_A_NUMBER: u64 = 8;
/// So many bytes of an input are kept for showing it.
const SHOWN_BYTES: usize = 70;
/// How many levels it takes to halve a number.
pub(super) const LEVELS_IN_A_BIT: u32 = 8;
/// A prime past any length of a list, and far from any round number. Its multiples pass through all the residues of that
/// length, out of order.
const STRIDE: i64 = 2_654_435_761;

/// Something that a recipe chooses: the values of a variable, or the lengths of a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Choice {
    pub slot: usize,
    is_length: bool,
}

impl Choice {
    pub(super) fn of_number(slot: usize) -> Self {
        Self {
            slot,
            is_length: false,
        }
    }
}

/// What a choice is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It says how much more is read.
    Size,
    Number,
    /// The entries of a list.
    Entries,
    Letters,
    /// The shape of a tree or a graph.
    Graph,
}

/// Where the values of one variable lie among those that it may take.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fill {
    /// All are equal. Level 0 is the greatest, and [`LEVELS_IN_A_BIT`] levels halve the way down to the least.
    Level(u32),
    /// All are equal, with half as many bits as the greatest.
    Root,
    /// Random, up to this level.
    Random(u32),
    /// Random among the two least.
    Few,
    /// Steps of one from so far above the least. Two of these side by side are the edges of a path.
    Rising(u32),
    Falling,
    /// Evenly spread from the least to the greatest.
    Sorted,
    /// Distinct, in no order.
    Shuffled,
    /// The least, and from halfway on the greatest.
    TwoRuns,
    Alternating,
    /// The least at both ends, and random between them.
    Framed,
}

/// The number that lies so many levels below `top`. Within each halving the levels are evenly spaced.
fn at_level(top: &Int, level: u32) -> Int {
    let parts = 2 * LEVELS_IN_A_BIT;
    let halved = top.shift_right(u64::from(level / LEVELS_IN_A_BIT));
    &halved - &halved * i64::from(level % LEVELS_IN_A_BIT) / i64::from(parts)
}

impl Fill {
    pub(super) const MOST: Self = Self::Level(0);
    pub(super) const HALF: Self = Self::Level(LEVELS_IN_A_BIT);
    pub(super) const RANDOM: Self = Self::Random(0);
    pub(super) const LEAST: Self = Self::Level(u32::MAX);

    /// The fills that are worth trying for a choice with this role.
    pub(super) fn all_for(role: Role) -> &'static [Self] {
        use Fill::*;
        const ALL: [Fill; 14] = [
            Fill::MOST,
            Fill::LEAST,
            Root,
            Fill::HALF,
            Fill::RANDOM,
            Few,
            Rising(0),
            Rising(1),
            Falling,
            Sorted,
            Shuffled,
            TwoRuns,
            Alternating,
            Framed,
        ];
        match role {
            Role::Size => &ALL[..4],
            Role::Number => &ALL[..5],
            Role::Entries | Role::Letters => &ALL,
            Role::Graph => &ALL[..6],
        }
    }

    /// The tree that it stands for in a graph.
    fn skeleton(self) -> Skeleton {
        match self {
            Self::MOST => Skeleton::Path,
            Self::LEAST => Skeleton::Star,
            Self::Root => Skeleton::Binary,
            Self::Level(_) => Skeleton::Caterpillar,
            Self::Few => Skeleton::Bushy,
            _ => Skeleton::Uniform,
        }
    }

    /// The index among `last + 1` allowed values, for entry `index` of `count`.
    fn index(
        self,
        last: &Int,
        index: u64,
        count: u64,
        shift: u64,
        random: &mut fastrand::Rng,
    ) -> Int {
        let index_in_list = Int::from(index);
        match self {
            Self::Level(level) => at_level(last, level) - Int::from(shift),
            Self::Root => last.shift_right(last.bit_length() / 2) - Int::from(shift),
            Self::Framed if index == 0 || index + 1 == count => Int::ZERO,
            Self::Framed => (last + 1).random_below(random),
            Self::Random(level) => (at_level(last, level) + 1).random_below(random),
            Self::Few => i64::from(random.bool()).into(),
            Self::Rising(start) => index_in_list + i64::from(start),
            Self::Falling => last - index_in_list,
            Self::Sorted => (last + 1) * index_in_list / Int::from(count),
            Self::Shuffled => (index_in_list + Int::from(shift) + 1) * STRIDE % (last + 1),
            Self::TwoRuns => last * i64::from(2 * index >= count),
            Self::Alternating => last * i64::from(index % 2 == 1),
        }
        .clamp(Int::ZERO, last.clone())
    }
}

/// How far an input is scaled down. The default is its full size.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Scale {
    /// Whether the entries of lists are halved, as sizes and lone numbers always are.
    pub has_entries: bool,
    pub halvings: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub fills: BTreeMap<Choice, Fill>,
    /// How far equal values are moved below their level, in order to keep a promise such as that a count is even.
    pub shift: u64,
}

impl Recipe {
    /// The recipe with these choices lowered by so many levels. Fills that have no level stay as they are.
    pub(super) fn lowered(&self, choices: &[Choice], levels: u32) -> Self {
        let mut lowered = self.clone();
        for choice in choices {
            if let Some(Fill::Level(level) | Fill::Random(level)) = lowered.fills.get_mut(choice) {
                *level = level.saturating_add(levels);
            }
        }
        lowered
    }

    pub(super) fn scaled(&self, scale: Scale, choices: &[(Choice, Role)]) -> Self {
        let is_scaled = |role: Role| {
            matches!(role, Role::Size | Role::Number) || role == Role::Entries && scale.has_entries
        };
        let scaled: Vec<Choice> = choices
            .iter()
            .filter(|(_, role)| is_scaled(*role))
            .map(|(choice, _)| *choice)
            .collect();
        self.lowered(&scaled, scale.halvings * LEVELS_IN_A_BIT)
    }

    pub(super) fn with(&self, choice: Choice, fill: Fill) -> Self {
        let mut changed = self.clone();
        changed.fills.insert(choice, fill);
        changed
    }
}

/// Every choice that a recipe for the problem makes.
pub(super) fn choices(problem: &Problem) -> Vec<(Choice, Role)> {
    fn collect(items: &[Item], role: Role, problem: &Problem, choices: &mut Vec<(Choice, Role)>) {
        for item in items {
            match item {
                Item::Integer { variable, .. } => {
                    let role = if problem.is_size(variable.slot) {
                        Role::Size
                    } else {
                        role
                    };
                    choices.push((Choice::of_number(variable.slot), role));
                }
                Item::Word {
                    variable, length, ..
                } => {
                    choices.push((Choice::of_number(variable.slot), Role::Letters));
                    if length.ty == Type::List {
                        choices.push((
                            Choice {
                                slot: variable.slot,
                                is_length: true,
                            },
                            Role::Size,
                        ));
                    }
                }
                Item::Graph { variable, .. } => {
                    let choice = Choice::of_number(variable.slot);
                    choices.push((choice, Role::Graph));
                }
                Item::Repeated { items, .. } => collect(items, Role::Entries, problem, choices),
            }
        }
    }
    let mut choices = Vec::new();
    for statement in &problem.statements {
        if let Statement::Read(items) = statement {
            collect(items, Role::Number, problem, &mut choices);
        }
    }
    choices
}

/// Why a recipe gave no valid input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flaw {
    TooHeavy,
    BrokenPromise,
}

/// A source of input that follows a recipe.
pub(super) struct RecipeSource<'a> {
    recipe: &'a Recipe,
    budget: &'a Budget,
    random: fastrand::Rng,
    /// The number of the case from 0. Later cases move away from the first, so that no store already has their answers.
    case: u64,
    /// The numbers and letters in the case so far, and those of them that are letters.
    pub weight: u64,
    letters: u64,
    /// Whether a `require` may be broken.
    is_lenient: bool,
    pub flaw: Option<Flaw>,
    /// How the input starts, with ` / ` between its lines.
    opening: String,
    pub digest: FxHasher,
}

impl<'a> RecipeSource<'a> {
    pub(super) fn new(recipe: &'a Recipe, is_lenient: bool, budget: &'a Budget) -> Self {
        Self {
            recipe,
            budget,
            random: fastrand::Rng::with_seed(0),
            case: 0,
            weight: 0,
            letters: 0,
            is_lenient,
            flaw: None,
            opening: String::new(),
            digest: FxHasher::default(),
        }
    }

    pub(super) fn start_case(&mut self, case: u64) {
        self.case = case;
        self.weight = 0;
        self.letters = 0;
    }

    pub(super) fn opening(&self) -> &str {
        self.opening.trim_end_matches(" /")
    }

    /// Appends a token to the excerpt of the first case, unless that is full.
    fn show(&mut self, token: impl FnOnce() -> String) {
        if self.case > 0 || self.opening.ends_with("...") {
            return;
        }
        if !self.opening.is_empty() {
            self.opening.push(' ');
        }
        self.opening.push_str(&token());
        if self.opening.len() > SHOWN_BYTES {
            self.opening
                .truncate(self.opening.floor_char_boundary(SHOWN_BYTES));
            self.opening.push_str("...");
        }
    }

    /// Counts numbers and letters, and fails if the case becomes too large.
    fn weigh(&mut self, numbers: u64, letters: u64) -> Result<()> {
        self.weight = self.weight.saturating_add(numbers).saturating_add(letters);
        self.letters = self.letters.saturating_add(letters);
        if self.weight - self.letters + self.letters / LETTERS_TO_A_NUMBER > HEAVIEST_CASE {
            return Err(self.too_heavy());
        }
        Ok(())
    }

    fn too_heavy(&mut self) -> Error {
        self.flaw = Some(Flaw::TooHeavy);
        Error::input("the case is larger than any test")
    }

    fn pick(&mut self, allowed: &Value, fill: Fill, place: &Place, shift: u64) -> Result<Int> {
        let last = place.count_allowed(allowed)? - 1;
        let index = fill.index(
            &last,
            place.indices.last().copied().unwrap_or(0),
            place.count,
            shift,
            &mut self.random,
        );
        match allowed {
            Value::Range(range) => Ok(range.at(&index)),
            list => Binary::Index
                .apply(list, &index.into(), self.budget)?
                .int()
                .cloned(),
        }
    }

    /// A count of cases inside a case has no choice of its own, and is the greatest.
    fn fill(&self, slot: usize, is_length: bool) -> Fill {
        self.recipe
            .fills
            .get(&Choice { slot, is_length })
            .copied()
            .unwrap_or(Fill::MOST)
    }
}

impl Source for RecipeSource<'_> {
    fn integer(&mut self, place: &Place, range: &Value) -> Result<Int> {
        self.weigh(1, 0)?;
        let number = self.pick(
            range,
            self.fill(place.variable.slot, false),
            place,
            self.recipe.shift + self.case,
        )?;
        self.show(|| number.to_string());
        number.hash(&mut self.digest);
        Ok(number)
    }

    fn word(&mut self, place: &Place, lengths: &Value, symbols: &str) -> Result<String> {
        let slot = place.variable.slot;
        let length = match lengths {
            Value::Int(fixed) => fixed.saturate(),
            _ => self
                .pick(lengths, self.fill(slot, true), place, self.recipe.shift)?
                .saturate()
                .max(1),
        };
        // The words of a list are alike in length, so the first shows whether they will be too many.
        if length.saturating_mul(place.count) / LETTERS_TO_A_NUMBER > HEAVIEST_CASE {
            return Err(self.too_heavy());
        }
        self.weigh(0, length)?;
        let symbols: Vec<char> = symbols.chars().collect();
        let last = Int::from(symbols.len() - 1);
        let fill = self.fill(slot, false);
        // A list of single letters is filled as one word would be.
        let (start, count) = match place.indices.last() {
            Some(&index) if length == 1 => (index, place.count),
            _ => (0, length),
        };
        let mut letter = |index: u64| {
            symbols[fill
                .index(&last, start + index, count, 0, &mut self.random)
                .saturate_usize()]
        };
        let word: String = match fill {
            Fill::Level(_) | Fill::Root => letter(0).to_string().repeat(length as usize),
            _ => (0..length).map(letter).collect(),
        };
        self.show(|| word.clone());
        word.hash(&mut self.digest);
        Ok(word)
    }

    fn edges(&mut self, place: &Place, outline: Outline) -> Result<Vec<Edge>> {
        self.weigh(2 * outline.edges as u64, 0)?;
        if !outline.is_possible() {
            self.flaw = Some(Flaw::BrokenPromise);
            return Err(Error::input("the graph has too few vertices for its edges"));
        }
        let edges = outline.draw(
            self.fill(place.variable.slot, false).skeleton(),
            false,
            &mut self.random,
        );
        for edge in edges.iter().take(SHOWN_BYTES) {
            let [tail, head] = edge.map(|end| end + outline.first);
            self.show(|| match outline.form {
                GraphForm::Parents => tail.to_string(),
                _ => format!("{tail} {head} /"),
            });
        }
        edges.hash(&mut self.digest);
        Ok(edges)
    }

    fn has_more(&mut self) -> Result<bool> {
        Ok(self.weight == 0)
    }

    fn breaks(&mut self, promise: &str) -> Result<()> {
        if self.is_lenient {
            return Ok(());
        }
        self.flaw = Some(Flaw::BrokenPromise);
        Err(Error::input(format!(
            "it does not keep to `require {promise}`"
        )))
    }

    fn mark(&mut self, boundary: Boundary) {
        if matches!(boundary, Boundary::LineEnd)
            && !self.opening.is_empty()
            && !self.opening.ends_with('/')
        {
            self.show(|| "/".into());
        }
    }
}
