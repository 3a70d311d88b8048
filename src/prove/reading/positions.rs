//! Positions as sums of parts, and the moves of a game.

use super::{Frame, Reader, Symbolic, Term, Truth};
use crate::base::{Error, Int, Result, text};
use crate::ir::{Binary, GameId, Node, Op, Slice, Type, Value, Written};
use crate::prove::automata::{Set, Var};

/// The most slices that one proof may cover, and the most parts in a position.
const MOST_SLICES: usize = 16;
const MOST_PARTS: usize = 64;

/// One call of a game in a position. It stands there once for each value of `loops` that meets `present`.
#[derive(Clone)]
pub(in crate::prove) struct Part {
    pub slice: usize,
    /// One for each variable of the slice.
    pub args: Vec<Term>,
    pub loops: Vec<Var>,
    pub present: Set,
    /// Where it is present in an odd number of copies.
    pub odd: Set,
    pub has_copies: bool,
}

/// One option, or one member of a family, for each value of `loops` that meets `legal`.
#[derive(Clone)]
pub(in crate::prove) struct Choice {
    /// Which of the game's moves it comes from, and that move's variables.
    pub index: usize,
    pub slots: Vec<Option<Symbolic>>,
    pub loops: Vec<Var>,
    pub legal: Set,
    pub parts: Vec<Part>,
}

/// All the positions of a slice, with their options.
#[derive(Clone)]
pub(in crate::prove) struct Table {
    pub vars: Vec<Var>,
    pub domain: Set,
    pub choices: Vec<Choice>,
}

/// Where `options` are the variables of an option of a table's position.
pub(in crate::prove) struct Steps {
    pub options: Vec<Var>,
    pub set: Set,
    /// Whether it has no other options.
    pub are_all: bool,
}

impl Table {
    pub(in crate::prove) fn terms(&self) -> Vec<Term> {
        Term::of_each(&self.vars)
    }
}

/// A position as it is being read.
struct Sum {
    parts: Vec<Part>,
    faults: Set,
}

impl<'a> Reader<'a> {
    pub(in crate::prove) fn written(&self, game: GameId) -> Result<&'a Written> {
        let game = self.program.game(game);
        game.written().ok_or_else(|| {
            Error::limit(format!(
                "automata cannot express the built-in rules of `{}`",
                game.name
            ))
        })
    }

    /// The frame of a slice's rules at these values of its variables.
    fn frame(&self, slice: &Slice, values: Vec<Symbolic>) -> Result<Frame<'a>> {
        let written = self.written(slice.game)?;
        let mut args: Vec<Symbolic> = slice.args.iter().cloned().map(Symbolic::Known).collect();
        slice
            .slots
            .iter()
            .zip(values)
            .for_each(|(&slot, value)| args[slot] = value);
        Ok(Frame::new(args, written.slots, Some(&written.source)))
    }

    /// Whether a component lies in its game's domain.
    pub(in crate::prove) fn inside(&self, slice: &Slice, args: &[Term]) -> Result<Truth> {
        let space = &self.space;
        let start = Set::constant(!slice.args.iter().any(Value::is_negative));
        let natural = args
            .iter()
            .try_fold(start, |all, arg| space.and(&all, &space.natural(arg)?))?;
        let Some(domain) = &self.written(slice.game)?.domain else {
            return Ok(Truth::total(natural));
        };
        let condition = self.truth(domain, &self.frame(slice, Symbolic::integers(args))?)?;
        let defined = space.not(&space.minus(&natural, &condition.defined)?)?;
        Ok(Truth {
            yes: space.and(&natural, &condition.yes)?,
            defined,
        })
    }

    /// Fails, and says where, unless there are no faults.
    pub(in crate::prove) fn faultless(
        &self,
        slice: &Slice,
        vars: &[Var],
        faults: &Set,
        what: &str,
    ) -> Result<()> {
        let Some(point) = self.space.first(vars, faults)? else {
            return Ok(());
        };
        Err(Error::limit(format!(
            "{what} at {}",
            self.program.brief(&slice.member(&point))
        )))
    }

    /// The table of the slice at `place`. It fails if the rules may fault anywhere.
    pub(in crate::prove) fn table(&self, place: usize) -> Result<Table> {
        let game = self.slices.borrow()[place].game;
        self.table_of(place, &self.written(game)?.as_written)
    }

    /// The same, if the game had these moves.
    pub(in crate::prove) fn table_of(&self, place: usize, moves: &[Node]) -> Result<Table> {
        let slice = self.slices.borrow()[place].clone();
        let vars = self.space.fresh_vars(slice.slots.len());
        let args = Term::of_each(&vars);
        let domain = self.inside(&slice, &args)?;
        let (choices, faults) =
            self.options(&slice, moves, Symbolic::integers(&args), &domain.yes)?;
        let faults = self.space.or(&faults, &self.space.not(&domain.defined)?)?;
        self.faultless(&slice, &vars, &faults, "the rules may meet a fault")?;
        Ok(Table {
            vars,
            domain: domain.yes,
            choices,
        })
    }

    /// Where the arguments have the values of `vars`.
    pub(in crate::prove) fn placed(&self, args: &[Term], vars: &[Var]) -> Result<Set> {
        let mut pairs = args.iter().zip(vars);
        pairs.try_fold(Set::constant(true), |all, (arg, &var)| {
            self.space.and(&all, &self.space.graph(arg, var)?)
        })
    }

    /// Whether a part is one component of the first slice, wherever its choice is legal.
    pub(in crate::prove) fn is_single(&self, choice: &Choice, part: &Part) -> Result<bool> {
        Ok(part.slice == 0
            && part.loops.is_empty()
            && !part.has_copies
            && self.space.implies(&choice.legal, &part.present)?)
    }

    /// The options of the first table that are one component of it.
    pub(in crate::prove) fn single_steps(&self, table: &Table) -> Result<Steps> {
        let space = &self.space;
        let options = space.fresh_vars(table.vars.len());
        let mut steps = Steps {
            options,
            set: Set::constant(false),
            are_all: true,
        };
        for choice in &table.choices {
            match &choice.parts[..] {
                [part] if self.is_single(choice, part)? => {
                    let placed = self.placed(&part.args, &steps.options)?;
                    steps.set = space.or(
                        &steps.set,
                        &space.exists_both(&choice.loops, &choice.legal, &placed)?,
                    )?;
                }
                _ => steps.are_all = false,
            }
        }
        Ok(steps)
    }

    /// The options at these values of a slice's variables, and where they are undefined.
    pub(in crate::prove) fn options(
        &self,
        slice: &Slice,
        moves: &[Node],
        values: Vec<Symbolic>,
        within: &Set,
    ) -> Result<(Vec<Choice>, Set)> {
        let frame = self.frame(slice, values)?;
        let mut all = Vec::new();
        let mut faults = Set::constant(false);
        for (index, each) in moves.iter().enumerate() {
            let (clauses, option) = each.clauses();
            let (choices, move_faults) = self.choices(clauses, option, &frame, within)?;
            all.extend(choices.into_iter().map(|choice| Choice { index, ..choice }));
            faults = self.space.or(&faults, &move_faults)?;
        }
        Ok((all, faults))
    }

    /// The positions that some clauses give and that lie in their domains, and where they are undefined.
    pub(in crate::prove) fn choices(
        &self,
        clauses: &[Node],
        position: &Node,
        frame: &Frame,
        within: &Set,
    ) -> Result<(Vec<Choice>, Set)> {
        let space = &self.space;
        let walk = self.walk(clauses, position, frame, within)?;
        let mut faults = walk.faults;
        let mut choices = Vec::new();
        for pass in walk.passes {
            let mut sum = Sum {
                parts: Vec::new(),
                faults: Set::constant(false),
            };
            self.emit(position, &pass.frame, &pass.when, &mut sum)?;
            let mut legal = pass.when.clone();
            for part in &sum.parts {
                let slice = self.slices.borrow()[part.slice].clone();
                let inside = self.inside(&slice, &part.args)?;
                let lacking =
                    |set: &Set| space.exists(&part.loops, &space.minus(&part.present, set)?);
                sum.faults = space.or(&sum.faults, &lacking(&inside.defined)?)?;
                legal = space.minus(&legal, &lacking(&inside.yes)?)?;
            }
            let unsure = space.or(&sum.faults, &space.minus(&legal, &pass.sure)?)?;
            faults = space.or(&faults, &space.exists(&pass.loops, &unsure)?)?;
            if !legal.is_empty() {
                choices.push(Choice {
                    index: 0,
                    slots: pass.frame.slots,
                    loops: pass.loops,
                    legal,
                    parts: sum.parts,
                });
            }
        }
        Ok((choices, faults))
    }

    /// Adds the parts of a position, which are present only `within` a set.
    fn emit(&self, node: &Node, frame: &Frame, within: &Set, sum: &mut Sum) -> Result<()> {
        let space = &self.space;
        let args = &node.args[..];
        let need = |defined: &Set, sum: &mut Sum| {
            space
                .or(&sum.faults, &space.minus(within, defined)?)
                .map(|faults| sum.faults = faults)
        };
        match &node.op {
            _ if within.is_empty() => {}
            _ if sum.parts.len() > MOST_PARTS => {
                return Err(Error::limit("a sum has too many terms for automata"));
            }
            Op::End => {}
            Op::Game(game) => {
                let values = self.values(args, frame)?;
                need(&self.all_defined(&values)?, sum)?;
                for (values, present) in self.by_rows(*game, values, within)? {
                    let (slice, slots) = self.slice_of(*game, &values)?;
                    let term = |&slot: &usize| {
                        self.plain(&values[slot])?
                            .ok_or_else(|| frame.outside(&args[slot]))
                    };
                    let args = slots.iter().map(term).collect::<Result<_>>()?;
                    sum.parts.push(Part {
                        slice,
                        args,
                        loops: Vec::new(),
                        odd: present.clone(),
                        present,
                        has_copies: false,
                    });
                }
            }
            Op::Binary(Binary::Add) => args
                .iter()
                .try_for_each(|arg| self.emit(arg, frame, within, sum))?,
            Op::If => {
                let condition = self.truth(&args[0], frame)?;
                need(&condition.defined, sum)?;
                self.emit(&args[1], frame, &space.and(within, &condition.yes)?, sum)?;
                self.emit(
                    &args[2],
                    frame,
                    &space.and(within, &space.no(&condition)?)?,
                    sum,
                )?;
            }
            Op::Def(id) => {
                let function = self.program.def(*id);
                let values = self.values(args, frame)?;
                need(&self.all_defined(&values)?, sum)?;
                self.deeper(function, || {
                    self.emit(&function.body, &Frame::of(function, values), within, sum)
                })?;
            }
            Op::Binary(Binary::Multiply) if args.len() == 2 => {
                let is_reversed = args[0].ty == Type::Position || args[1].ty == Type::Int;
                let copies = self.term(&args[usize::from(is_reversed)], frame)?;
                need(&space.natural(&copies)?, sum)?;
                let start = sum.parts.len();
                self.emit(&args[usize::from(!is_reversed)], frame, within, sum)?;
                let some = space.positive(&copies)?;
                let odd = space.positive(&space.remainder(&copies, &2.into())?)?;
                for part in &mut sum.parts[start..] {
                    part.present = space.and(&part.present, &some)?;
                    part.odd = space.and(&part.odd, &odd)?;
                    part.has_copies = true;
                }
            }
            Op::Fold(Binary::Add) if let Some((clauses, body)) = args[0].comprehension() => {
                let walk = self.walk(clauses, body, frame, within)?;
                sum.faults = space.or(&sum.faults, &walk.faults)?;
                for pass in walk.passes {
                    let mut inner = Sum {
                        parts: Vec::new(),
                        faults: space.minus(&pass.when, &pass.sure)?,
                    };
                    self.emit(body, &pass.frame, &pass.when, &mut inner)?;
                    sum.faults =
                        space.or(&sum.faults, &space.exists(&pass.loops, &inner.faults)?)?;
                    let looped = |part: Part| Part {
                        loops: [&pass.loops[..], &part.loops].concat(),
                        ..part
                    };
                    sum.parts.extend(inner.parts.into_iter().map(looped));
                }
            }
            _ => return Err(frame.outside(node)),
        }
        Ok(())
    }

    /// The arguments of a call, with where it has them. If the proof is about one row of the game, and the call lies in one
    /// of a few rows, each of those is taken apart. The whole game may have no law, though every row has one.
    fn by_rows(
        &self,
        game: GameId,
        values: Vec<Symbolic>,
        within: &Set,
    ) -> Result<Vec<(Vec<Symbolic>, Set)>> {
        let asked = self
            .slices
            .borrow()
            .first()
            .filter(|asked| asked.game == game && asked.slots.len() == 1)
            .cloned();
        let is_row = |slot: &usize| {
            asked
                .as_ref()
                .is_some_and(|asked| !asked.slots.contains(slot))
                && matches!(values[*slot], Symbolic::Int(_))
        };
        if let [slot] = (0..values.len()).filter(is_row).collect::<Vec<_>>()[..]
            && let Symbolic::Int(row) = &values[slot]
            && let Some(rows) = self.space.values(&self.space.only(row, within)?)?
            && rows
                .iter()
                .all(|(row, _)| (0..MOST_SLICES as i64).contains(&row.to_i64().unwrap_or(-1)))
        {
            let in_row = |(row, present): (Int, Set)| {
                let mut values = values.clone();
                values[slot] = Symbolic::Known(row.into());
                Ok((values, self.space.and(within, &present)?))
            };
            return rows.into_iter().map(in_row).collect();
        }
        Ok(vec![(values, within.clone())])
    }

    /// The place of the slice that a call lies on, which is added if it is new, and the slots of its variables.
    fn slice_of(&self, game: GameId, values: &[Symbolic]) -> Result<(usize, Vec<usize>)> {
        let known = |slot: usize| {
            if let Symbolic::Known(value) = &values[slot] {
                Some(value)
            } else {
                None
            }
        };
        let mut slices = self.slices.borrow_mut();
        let covers = |slice: &Slice| {
            let agrees =
                |slot: usize| slice.slots.contains(&slot) || known(slot) == Some(&slice.args[slot]);
            slice.game == game && slice.args.len() == values.len() && (0..values.len()).all(agrees)
        };
        if let Some(place) = slices.iter().position(covers) {
            return Ok((place, slices[place].slots.clone()));
        }
        if slices.len() >= MOST_SLICES {
            let name = text::shortened(&self.program.game(game).name);
            return Err(Error::limit(format!(
                "play reaches `{name}` with too many other constant arguments"
            )));
        }
        // A constant stays one if no move changes it, or if it is a state of a game that was asked about in one state.
        let is_state = |slot: usize| {
            slices
                .iter()
                .any(|slice| slice.game == game && !slice.slots.contains(&slot))
        };
        let stays = |slot: usize| {
            known(slot).filter(|value| {
                value.as_int().is_none() || self.program.is_carried(game, slot) || is_state(slot)
            })
        };
        let slots: Vec<usize> = (0..values.len())
            .filter(|&slot| stays(slot).is_none())
            .collect();
        let args = (0..values.len())
            .map(|slot| stays(slot).cloned().unwrap_or(0.into()))
            .collect();
        slices.push(Slice {
            game,
            args,
            slots: slots.clone(),
        });
        Ok((slices.len() - 1, slots))
    }
}
