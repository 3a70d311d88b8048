//! Lowers rules to [`Code`], once for each set of sorts that their arguments have.
//!
//! Every function here gives `None` for rules that have no lowered form, and those stay with the interpreter.

mod builder;
mod clauses;
mod conditions;
mod expressions;
mod positions;
mod sequences;

use super::arena::Arena;
use super::code::{Code, Instruction, Register, Routine};
use super::key::MOST_VARIANTS;
use super::sort::Sort;
use super::variant::{MOST_ARGS, Param, Variant};
use crate::base::Budget;
use crate::ir::{DefId, Node, Program};
use builder::Builder;

/// Rules that unfold to more nodes than this stay with the interpreter.
const MOST_NODES: usize = 20_000;
const MOST_ROUTINES: usize = 256;
/// The stack that lowering one more node may need.
const STACK_PER_NODE: usize = 1 << 17;

/// A value in a register.
#[derive(Clone)]
struct Word {
    register: Register,
    sort: Sort,
    /// As in [`Param`].
    fixed: Option<usize>,
}

impl Word {
    fn new(register: Register, sort: Sort) -> Self {
        Self {
            register,
            sort,
            fixed: None,
        }
    }

    /// The parameter that takes this word as its argument.
    fn param(&self) -> Param {
        Param {
            sort: self.sort.clone(),
            fixed: self.fixed,
        }
    }
}

/// A value, which is built in the arena only if it must be.
#[derive(Clone)]
enum Lowered {
    Word(Word),
    /// The items of a list literal.
    Items(Vec<Lowered>),
    Range {
        first: Register,
        past: Register,
    },
}

/// Whether a definition is called for its value, or to add components to the current option.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Value,
    Position,
}

/// A recursive definition, for arguments of certain sorts.
struct Instance {
    def: DefId,
    purpose: Purpose,
    params: Vec<Param>,
    routine: usize,
    result: Sort,
}

struct Lowerer<'a> {
    program: &'a Program,
    budget: &'a Budget,
    code: Code,
    /// It holds the constants.
    arena: Arena,
    instances: Vec<Instance>,
    nodes: usize,
    builder: Builder,
    slots: Vec<Option<Lowered>>,
    /// The definitions that are being inlined into the current routine.
    unfolding: Vec<DefId>,
}

/// The code for `root` and all that it leads to, and an arena that holds its constants.
pub(super) fn lower(program: &Program, root: Variant, budget: &Budget) -> Option<(Code, Arena)> {
    let mut lowerer = Lowerer {
        program,
        budget,
        code: Code::default(),
        arena: Arena::default(),
        instances: Vec::new(),
        nodes: 0,
        builder: Builder::new(0),
        slots: Vec::new(),
        unfolding: Vec::new(),
    };
    lowerer.variant(root)?;
    while let Some(variant) = lowerer
        .code
        .variants
        .get(lowerer.code.entries.len())
        .cloned()
    {
        let entry = lowerer.new_routine()?;
        lowerer.code.entries.push(entry);
        let rules = program.game(variant.game).written()?;
        lowerer.routine(entry, &variant.params, rules.slots, |this| {
            rules.moves.iter().try_for_each(|form| this.move_of(form))?;
            Some(this.int_word(0))
        })?;
    }
    Some((lowerer.code, lowerer.arena))
}

impl Lowerer<'_> {
    /// Counts a node, and fails once there are too many.
    fn count(&mut self) -> Option<()> {
        self.nodes += 1;
        self.budget.count(4);
        let has_stack = stacker::remaining_stack().is_none_or(|left| left > STACK_PER_NODE);
        (self.nodes < MOST_NODES && has_stack && !self.builder.is_full()).then_some(())
    }

    /// The number of a variant. A catalogue game is refused, since only the interpreter's descent uses its theorems.
    fn variant(&mut self, variant: Variant) -> Option<usize> {
        let fits = self.program.is_user_game(variant.game) && variant.params.len() <= MOST_ARGS;
        let number = intern(&mut self.code.variants, variant);
        (fits && number < MOST_VARIANTS).then_some(number)
    }

    fn new_routine(&mut self) -> Option<usize> {
        self.code.routines.push(Routine::default());
        Some(self.code.routines.len() - 1).filter(|&number| number < MOST_ROUTINES)
    }

    /// Lowers a routine that returns what `body` gives, and gives the sort of that.
    fn routine(
        &mut self,
        number: usize,
        params: &[Param],
        slots: usize,
        body: impl FnOnce(&mut Self) -> Option<Word>,
    ) -> Option<Sort> {
        let outer = std::mem::replace(&mut self.builder, Builder::new(params.len()));
        let unfolding = std::mem::take(&mut self.unfolding);
        let argument = |(place, Param { sort, fixed }): (usize, &Param)| {
            Lowered::Word(Word {
                register: place as Register,
                sort: sort.clone(),
                fixed: *fixed,
            })
        };
        let result = self.framed(
            params.iter().enumerate().map(argument).collect(),
            slots,
            body,
        )?;
        self.builder.add(Instruction::Return(result.register));
        self.count()?;
        self.unfolding = unfolding;
        self.code.routines[number] = std::mem::replace(&mut self.builder, outer).finish();
        Some(result.sort)
    }

    fn framed<T>(
        &mut self,
        args: Vec<Lowered>,
        slots: usize,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let mut frame: Vec<_> = args.into_iter().map(Some).collect();
        frame.resize(slots, None);
        let outer = std::mem::replace(&mut self.slots, frame);
        let result = work(self);
        self.slots = outer;
        result
    }

    /// Lowers a call of a definition. It is inlined, unless it is recursive. A call for a position gives 0.
    fn call(&mut self, def: DefId, args: &[Node], purpose: Purpose) -> Option<Lowered> {
        let args: Vec<Lowered> = args
            .iter()
            .map(|arg| self.value(arg))
            .collect::<Option<_>>()?;
        if !self.unfolding.contains(&def) {
            return self.framed(args, self.program.def(def).slots, |this| {
                this.unfold(def, purpose)
            });
        }
        let args: Vec<Word> = args
            .into_iter()
            .map(|arg| self.stored(arg))
            .collect::<Option<_>>()?;
        let params: Vec<Param> = args.iter().map(Word::param).collect();
        let matches = |instance: &Instance| {
            instance.def == def && instance.purpose == purpose && instance.params == params
        };
        let place = self
            .instances
            .iter()
            .position(matches)
            .or_else(|| self.instance(def, purpose, params))?;
        for (place, arg) in args.iter().enumerate() {
            self.builder.add(Instruction::Argument {
                place: place as u8,
                from: arg.register,
            });
        }
        let Instance {
            routine, result, ..
        } = &self.instances[place];
        self.builder.add(Instruction::Pass);
        let to = self.builder.set(|to| Instruction::Call {
            routine: *routine as u16,
            to,
        });
        Some(Lowered::Word(Word::new(to, result.clone())))
    }

    fn unfold(&mut self, def: DefId, purpose: Purpose) -> Option<Lowered> {
        let body = &self.program.def(def).body;
        self.unfolding.push(def);
        let result = match purpose {
            Purpose::Value => self.value(body),
            Purpose::Position => self
                .position(body)
                .map(|()| Lowered::Word(self.int_word(0))),
        };
        self.unfolding.pop();
        result
    }

    /// Lowers a recursive definition repeatedly, until the sort that it assumes for its own calls holds its result.
    fn instance(&mut self, def: DefId, purpose: Purpose, params: Vec<Param>) -> Option<usize> {
        let routine = self.new_routine()?;
        if params.len() > MOST_ARGS {
            return None;
        }
        let place = self.instances.len();
        self.instances.push(Instance {
            def,
            purpose,
            params: params.clone(),
            routine,
            result: Sort::Nothing,
        });
        loop {
            let result = self.routine(routine, &params, self.program.def(def).slots, |this| {
                this.unfold(def, purpose)
                    .and_then(|result| this.stored(result))
            })?;
            let assumed = &mut self.instances[place].result;
            if assumed.holds(&result) {
                return Some(place);
            }
            *assumed = assumed.join(&result)?;
            self.instances.truncate(place + 1);
            self.code.routines.truncate(routine + 1);
        }
    }

    fn int_word(&mut self, value: i64) -> Word {
        Word::new(self.builder.number(value), Sort::Int)
    }

    /// A register that tells a helper of a sort.
    fn sort_number(&mut self, sort: &Sort) -> Register {
        let number = intern(&mut self.code.sorts, sort.clone());
        self.builder.number(number as i64)
    }
}

/// The index of `item` in `items`, to which it is added if it is new.
fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items
        .iter()
        .position(|other| *other == item)
        .unwrap_or_else(|| {
            items.push(item);
            items.len() - 1
        })
}
