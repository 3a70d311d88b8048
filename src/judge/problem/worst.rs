//! Searches for the input on which a method is slowest, where no bound shows that it is fast enough.
//!
//! The search tries each number at either end of its limits and between them, apart from the others, and lists of every
//! [`Fill`]. It then climbs from the costliest input that it has found. Where full-size inputs are costly, it does all
//! this on scaled-down ones, and runs only the costliest few at their full size.

use rustc_hash::FxHashSet;

use super::draft::Token;
use super::recipe::{
    Choice, Fill, Flaw, LEVELS_IN_A_BIT, Recipe, RecipeSource, Role, Scale, choices,
};
use super::recorder::Recorder;
use super::referee::Referee;
use super::run::Run;
use super::trial::{End, Trial, Trials};
use crate::base::{Error, Int, Result};
use crate::emit::{Resource, Solution, Usage};
use crate::ir::{Problem, Statement};

/// Inputs are scaled down once one takes more than the first of these, until it takes no more than the second.
const COSTLY_OPERATIONS: u64 = 30_000_000;
const CHEAP_OPERATIONS: u64 = 4_000_000;
/// An input is not run in full if its smaller versions show that it takes this many times what is allowed.
const HOPELESS: f64 = 1.5;
/// The effort for climbing, once the corners are done.
const CLIMBING_OPERATIONS: u64 = 300_000_000;
/// How many of the costliest scaled-down inputs are run at their full size, if the effort lasts.
const CONFIRMED: usize = 3;
/// How far below their level equal numbers are moved to keep a promise.
const LONGEST_SHIFT: u64 = 3;
/// Few limits are past 2 to this power, so a number that is halved so often is the least.
const MOST_HALVINGS: u32 = 64;
const LOWEST_LEVEL: u32 = MOST_HALVINGS * LEVELS_IN_A_BIT;
/// If every valid case is lighter than `LIGHT_CASE`, and one that is `FAR_HEAVIER` times as heavy broke a promise, then
/// the recipes cannot produce the shape that the promise asks for.
const LIGHT_CASE: u64 = 1000;
const FAR_HEAVIER: u64 = 4;

/// The result of the search.
pub(super) enum Worst {
    /// Each of so many inputs fits the limits. The costliest takes this.
    Fits { inputs: usize, usage: Usage },
    /// This input exceeds them. It is described by a phrase for use after "on".
    Exceeds { resource: Resource, input: String },
    /// The effort ran out on this input, or no valid one was found.
    Undecided { input: Option<String> },
}

/// Why exploration ends early.
enum Break {
    /// The search has its result.
    Ends(Worst),
    /// The search must start again at a smaller scale.
    Rescaled,
    Failed(Error),
}

impl From<Error> for Break {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Explored = Result<(), Break>;

struct Search<'a, 's> {
    trials: Trials<'a, 's>,
    choices: Vec<(Choice, Role)>,
    scale: Scale,
    seen: FxHashSet<Recipe>,
    /// The recipe that was tried last.
    latest: Option<Recipe>,
    /// The digests of the inputs that have been run in full at this scale.
    costly_inputs: Vec<u64>,
    /// The valid recipes so far with what they take at this scale, the costliest first.
    ranking: Vec<(Usage, Recipe)>,
    /// The weights of the heaviest valid case, and of the heaviest that broke a promise.
    heaviest_valid: u64,
    heaviest_broken: u64,
}

/// Searches with at most `effort` operations, and takes those that it spends from it.
pub(super) fn search(
    problem: &Problem,
    solution: &Solution,
    referee: &Referee,
    effort: &mut u64,
) -> Result<Worst> {
    let mut search = Search::new(problem, solution, referee, *effort);
    let worst = search.run();
    *effort = search.trials.effort;
    // An input that breaks a promise shows nothing against the method.
    Ok(match worst? {
        Worst::Exceeds { input, .. } if search.trials.is_lenient => {
            Worst::Undecided { input: Some(input) }
        }
        worst => worst,
    })
}

/// The tokens of the costliest input that a search finds, with as few cases as there can be.
pub(super) fn costliest_input(
    solution: &Solution,
    referee: &Referee,
    effort: u64,
) -> Result<Option<Vec<Token>>> {
    let problem = referee.problem;
    let mut search = Search::new(problem, solution, referee, effort);
    let recipe = match search.run()? {
        Worst::Exceeds { .. } => search.latest.as_ref(),
        _ => search.ranking.first().map(|(_, recipe)| recipe),
    };
    let Some(mut recipe) = recipe.cloned() else {
        return Ok(None);
    };
    for statement in &problem.statements {
        if let Statement::Cases { counter, .. } = statement {
            recipe = recipe.with(Choice::of_number(counter.slot), Fill::LEAST);
        }
    }
    let mut recorder = Recorder::new(RecipeSource::new(&recipe, false, &referee.session.budget));
    referee.with_machine(|machine| {
        Run::new(problem, machine, &mut recorder).statements(&problem.statements)
    })?;
    Ok(Some(recorder.tokens))
}

impl<'a, 's> Search<'a, 's> {
    fn new(
        problem: &'a Problem,
        solution: &Solution,
        referee: &'a Referee<'s>,
        effort: u64,
    ) -> Self {
        referee
            .session
            .budget
            .report("searching for the worst input", 0, None);
        Self {
            trials: Trials::new(problem, solution, referee, effort),
            choices: choices(problem),
            scale: Scale::default(),
            seen: FxHashSet::default(),
            latest: None,
            costly_inputs: Vec::new(),
            ranking: Vec::new(),
            heaviest_valid: 0,
            heaviest_broken: 0,
        }
    }

    fn run(&mut self) -> Result<Worst> {
        loop {
            self.seen.clear();
            self.costly_inputs.clear();
            self.ranking.clear();
            let explored = match self.corners() {
                // A program that also copes with inputs that break the promise is safe, whatever shape it gives them.
                Ok(()) if self.misses_the_promised_shape() => {
                    self.trials.is_lenient = true;
                    continue;
                }
                Ok(()) => self.climb(),
                broken_off => broken_off,
            };
            match explored {
                Ok(()) => return self.confirm(),
                Err(Break::Ends(worst)) => return Ok(worst),
                Err(Break::Failed(error)) => return Err(error),
                Err(Break::Rescaled) => {}
            }
        }
    }

    fn misses_the_promised_shape(&self) -> bool {
        !self.trials.is_lenient
            && self.heaviest_valid < LIGHT_CASE
            && self.heaviest_broken > FAR_HEAVIER * self.heaviest_valid
    }

    fn choices_where(&self, is_wanted: impl Fn(Role) -> bool) -> Vec<Choice> {
        self.choices
            .iter()
            .filter(|(_, role)| is_wanted(*role))
            .map(|(choice, _)| *choice)
            .collect()
    }

    /// A recipe in which every size has one fill and every other choice another. A lone number is not a list, so it
    /// takes the greatest value in place of a pattern.
    fn uniform(&self, sizes: Fill, values: Fill) -> Recipe {
        let fill = |role: Role| match role {
            Role::Size => sizes,
            _ if Fill::all_for(role).contains(&values) => values,
            _ => Fill::MOST,
        };
        Recipe {
            fills: self
                .choices
                .iter()
                .map(|&(choice, role)| (choice, fill(role)))
                .collect(),
            shift: 0,
        }
    }

    /// Tries the sizes first, and then the other choices at the sizes that were costliest.
    fn corners(&mut self) -> Explored {
        let sizes = self.choices_where(|role| role == Role::Size);
        let mut recipes = Vec::new();
        for fill in [Fill::MOST, Fill::RANDOM, Fill::Shuffled] {
            let [most, root, least] =
                [Fill::MOST, Fill::Root, Fill::LEAST].map(|size| self.uniform(size, fill));
            recipes.extend([most.clone(), root, least.clone()]);
            recipes.extend(sizes.iter().map(|&size| most.with(size, Fill::LEAST)));
            recipes.extend(sizes.iter().map(|&size| least.with(size, Fill::MOST)));
        }
        self.try_all(recipes)?;
        let at_costliest_sizes = |fill: Fill| {
            let mut recipe = self.uniform(Fill::MOST, fill);
            if let Some((_, costliest)) = self.ranking.first() {
                recipe
                    .fills
                    .extend(sizes.iter().map(|size| (*size, costliest.fills[size])));
            }
            recipe
        };
        let mut recipes: Vec<Recipe> = Fill::all_for(Role::Entries)
            .iter()
            .map(|&fill| at_costliest_sizes(fill))
            .collect();
        recipes.extend(
            Fill::all_for(Role::Entries)
                .iter()
                .map(|&fill| self.uniform(Fill::MOST, fill)),
        );
        // Each pair is the fill of all the other choices, and the fill of the one that is singled out.
        let apart = [
            (Fill::MOST, Fill::LEAST),
            (Fill::MOST, Fill::Root),
            (Fill::MOST, Fill::HALF),
            (Fill::LEAST, Fill::MOST),
            (Fill::RANDOM, Fill::LEAST),
            // With a list of edges, these make a path and a star.
            (Fill::Rising(0), Fill::Rising(1)),
            (Fill::LEAST, Fill::Rising(1)),
        ];
        for (others, fill) in apart {
            for choice in self.choices_where(|role| role != Role::Size) {
                recipes.push(at_costliest_sizes(others).with(choice, fill));
            }
        }
        self.try_all(recipes)
    }

    /// Hill climbing: changes one choice of the costliest recipe at a time, for as long as that finds a costlier one.
    fn climb(&mut self) -> Explored {
        let reserve = self
            .trials
            .effort
            .saturating_sub(CLIMBING_OPERATIONS)
            .max(self.trials.effort / 2);
        let mut start = None;
        while self.ranking.first().map(|(_, recipe)| recipe) != start.as_ref() {
            start = self.ranking.first().map(|(_, recipe)| recipe.clone());
            for (choice, role) in self.choices.clone() {
                let has_levels = role != Role::Graph;
                let (_, recipe) = self.ranking[0].clone();
                let level = match recipe.fills[&choice] {
                    Fill::Level(level) if level < LOWEST_LEVEL => level,
                    _ => 0,
                };
                // Steps of every length are tried, since only the input knows how many bits the number has.
                let steps = (0..LOWEST_LEVEL.ilog2()).map(|bits| 1 << bits);
                let levels = steps
                    .flat_map(|step| [level + step, level.saturating_sub(step)])
                    .map(Fill::Level)
                    .filter(|_| has_levels);
                for fill in Fill::all_for(role).iter().copied().chain(levels) {
                    if self.trials.effort <= reserve {
                        return Ok(());
                    }
                    self.explore(recipe.with(choice, fill))?;
                }
            }
        }
        Ok(())
    }

    fn try_all(&mut self, recipes: Vec<Recipe>) -> Explored {
        recipes
            .into_iter()
            .try_for_each(|recipe| self.explore(recipe))
    }

    /// Ranks a new recipe by its cost at the present scale.
    fn explore(&mut self, recipe: Recipe) -> Explored {
        if !self.seen.insert(recipe.clone()) {
            return Ok(());
        }
        self.latest = Some(recipe.clone());
        let mut scaled = recipe.scaled(self.scale, &self.choices);
        let mut trial = self.trials.run(&scaled, COSTLY_OPERATIONS)?;
        if let End::Invalid(Some(flaw)) = trial.end {
            if flaw == Flaw::BrokenPromise {
                self.heaviest_broken = self.heaviest_broken.max(trial.weight);
            }
            let Some(repaired) = self.repaired(&scaled, flaw)? else {
                return Ok(());
            };
            scaled = repaired;
            trial = self.trials.run(&scaled, COSTLY_OPERATIONS)?;
        }
        // Several recipes may give one input, and a costly one is run in full only once.
        if trial.end == End::Cut(Resource::Time) && self.costly_inputs.contains(&trial.digest) {
            return Ok(());
        }
        if trial.end == End::Cut(Resource::Time)
            && trial.usage.excess(self.trials.allowed).is_none()
        {
            // Growth is measured below the largest input that keeps the promises.
            if let Some(largest) = self.valid_near(&recipe)?
                && let Some(scale) = self.cheap_scale(&largest)?
            {
                if self.is_hopeless(&largest, scale, trial.repeats)? {
                    let input = self.trials.run(&largest, CHEAP_OPERATIONS)?.input;
                    return Err(Break::Ends(Worst::Exceeds {
                        resource: Resource::Time,
                        input,
                    }));
                }
                if scale > self.scale {
                    self.scale = scale;
                    return Err(Break::Rescaled);
                }
            }
            self.costly_inputs.push(trial.digest);
            trial = self.run_in_full(&scaled, trial.repeats)?;
        }
        if let Some(worst) = self.verdict(&trial) {
            return Err(Break::Ends(worst));
        }
        if trial.end == End::Finished {
            self.heaviest_valid = self.heaviest_valid.max(trial.weight);
            let place = self
                .ranking
                .partition_point(|(usage, _)| usage.operations >= trial.usage.operations);
            self.ranking.insert(place, (trial.usage, recipe));
        }
        if self.trials.effort == 0 {
            return Err(Break::Ends(Worst::Undecided {
                input: Some(trial.input),
            }));
        }
        Ok(())
    }

    /// Runs a recipe with the share of the time limit that one of `repeats` cases has, as far as the effort allows.
    fn run_in_full(&mut self, recipe: &Recipe, repeats: u64) -> Result<Trial> {
        let share = self.trials.allowed.operations / repeats + COSTLY_OPERATIONS;
        self.trials.run(recipe, share.min(self.trials.effort))
    }

    /// What a trial shows against the method, if anything.
    fn verdict(&self, trial: &Trial) -> Option<Worst> {
        let input = trial.input.clone();
        match (trial.end, trial.usage.excess(self.trials.allowed)) {
            (End::Invalid(_), _) | (End::Finished, None) => None,
            (_, Some(resource)) | (End::Cut(resource @ Resource::Memory), None) => {
                Some(Worst::Exceeds { resource, input })
            }
            (End::Cut(Resource::Time), None) => Some(Worst::Undecided { input: Some(input) }),
        }
    }

    /// The largest scale at which the recipe is cheap. The entries of lists are scaled only if nothing else will do,
    /// since that changes their parities too.
    fn cheap_scale(&mut self, recipe: &Recipe) -> Result<Option<Scale>> {
        for has_entries in [false, true] {
            let scale = |halvings: &Int| Scale {
                has_entries,
                halvings: halvings.saturate() as u32,
            };
            let mut is_cheap = |halvings: &Int| {
                let trial = self.trials.run(
                    &recipe.scaled(scale(halvings), &self.choices),
                    CHEAP_OPERATIONS,
                )?;
                Ok(!matches!(trial.end, End::Cut(_)))
            };
            let most = Int::from(i64::from(MOST_HALVINGS));
            if is_cheap(&most)? {
                return Ok(Some(scale(&Int::bisect(&Int::ONE, &most, is_cheap)?)));
            }
        }
        Ok(None)
    }

    /// Whether smaller versions of the recipe grow so fast that so many of its cases would take far too long. That saves
    /// running it up to the limit, which takes seconds.
    fn is_hopeless(&mut self, recipe: &Recipe, cheap: Scale, repeats: u64) -> Result<bool> {
        let mut costs = Vec::new();
        for more in 0..3 {
            let scaled = recipe.scaled(
                Scale {
                    halvings: cheap.halvings + more,
                    ..cheap
                },
                &self.choices,
            );
            let trial = self.trials.run(&scaled, CHEAP_OPERATIONS)?;
            if trial.end != End::Finished {
                return Ok(false);
            }
            costs.push(trial.first_operations as f64);
        }
        // Scaling can change the nature of an input, such as a parity, so the full size may turn out to be cheap.
        if !matches!(self.trials.run(recipe, COSTLY_OPERATIONS)?.end, End::Cut(_)) {
            return Ok(false);
        }
        let growth = (costs[0] / costs[1]).min((costs[0] / costs[2]).sqrt());
        let predicted =
            (0..cheap.halvings).fold(costs[0], |cost, _| cost * growth) * repeats as f64;
        Ok(predicted > HOPELESS * self.trials.allowed.operations as f64)
    }

    /// Runs the costliest recipes at their full size, if they were ranked at a smaller one.
    fn confirm(&mut self) -> Result<Worst> {
        let inputs = self.ranking.len();
        let mut usages: Vec<Usage> = self.ranking.iter().map(|(usage, _)| *usage).collect();
        if self.scale != Scale::default() {
            usages.clear();
            let mut costliest = std::mem::take(&mut self.ranking);
            costliest.dedup_by_key(|(usage, _)| *usage);
            // The input that takes the most memory need not be among the slowest.
            let bytes = |&place: &usize| {
                let (usage, _) = costliest[place];
                usage.bytes
            };
            if let Some(largest) = (0..costliest.len()).rev().max_by_key(bytes)
                && largest > 1
            {
                costliest.swap(1, largest);
            }
            for (_, recipe) in costliest {
                let can_afford_more = usages
                    .iter()
                    .all(|usage| usage.operations < self.trials.effort);
                if usages.len() == CONFIRMED || !can_afford_more {
                    break;
                }
                let Some(valid) = self.valid_near(&recipe)? else {
                    continue;
                };
                let repeats = self.trials.run(&valid, CHEAP_OPERATIONS)?.repeats;
                let trial = self.run_in_full(&valid, repeats)?;
                if let Some(worst) = self.verdict(&trial) {
                    return Ok(worst);
                }
                if trial.end == End::Finished {
                    usages.push(trial.usage);
                }
            }
        }
        Ok(match usages.into_iter().reduce(Usage::max) {
            Some(usage) => Worst::Fits { inputs, usage },
            None => Worst::Undecided { input: None },
        })
    }

    fn valid_near(&mut self, recipe: &Recipe) -> Result<Option<Recipe>> {
        match self.trials.read(recipe)?.end {
            End::Invalid(Some(flaw)) => self.repaired(recipe, flaw),
            End::Invalid(None) => Ok(None),
            End::Finished | End::Cut(_) => Ok(Some(recipe.clone())),
        }
    }

    fn is_valid(&mut self, recipe: &Recipe) -> Result<bool> {
        Ok(self.trials.effort > 0 && self.trials.read(recipe)?.end == End::Finished)
    }

    /// The nearest valid recipe. It first tries values just below their levels, and then lowers the levels as far as it
    /// must.
    fn repaired(&mut self, recipe: &Recipe, flaw: Flaw) -> Result<Option<Recipe>> {
        for shift in 1..=LONGEST_SHIFT {
            let shifted = Recipe {
                shift,
                ..recipe.clone()
            };
            if flaw == Flaw::BrokenPromise && self.is_valid(&shifted)? {
                return Ok(Some(shifted));
            }
        }
        let groups = [
            self.choices_where(|role| matches!(role, Role::Number | Role::Entries)),
            self.choices_where(|role| role == Role::Size),
        ];
        for group in groups {
            let lowered = |levels: &Int| recipe.lowered(&group, levels.saturate() as u32);
            let lowest = Int::from(i64::from(LOWEST_LEVEL));
            if lowered(&lowest) != *recipe && self.is_valid(&lowered(&lowest))? {
                let levels =
                    Int::bisect(&Int::ONE, &lowest, |levels| self.is_valid(&lowered(levels)))?;
                return Ok(Some(lowered(&levels)));
            }
        }
        Ok(None)
    }
}
