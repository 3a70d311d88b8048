//! Lowers moves, and the positions that they lead to.

use super::{Lowered, Lowerer, Purpose, Word};
use crate::exact::packed::code::{Instruction, Label, helper};
use crate::exact::packed::sort::Sort;
use crate::exact::packed::variant::{Param, Variant};
use crate::ir::{Binary, GameId, Move, Node, Op, Type};

impl Lowerer<'_> {
    pub(super) fn move_of(&mut self, form: &Move) -> Option<()> {
        self.each(&form.clauses, false, &mut |this| {
            this.position(&form.option)?;
            this.builder
                .help(helper!(|runtime| runtime.end_option()), &[]);
            Some(())
        })
    }

    /// Adds the components of a position to the current option.
    pub(super) fn position(&mut self, node: &Node) -> Option<()> {
        self.count()?;
        let args = &node.args[..];
        match &node.op {
            Op::End => Some(()),
            Op::Game(game) => self.component(*game, args),
            Op::Def(def) => self.call(*def, args, Purpose::Position).map(drop),
            Op::Binary(Binary::Add) => args.iter().try_for_each(|arg| self.position(arg)),
            Op::If => {
                let [otherwise, done] = [(); 2].map(|()| self.builder.label());
                self.jump_if(&args[0], false, otherwise)?;
                self.position(&args[1])?;
                self.builder.jump(done);
                self.builder.place(otherwise);
                self.position(&args[2])?;
                self.builder.place(done);
                Some(())
            }
            Op::Fold(Binary::Add) => {
                let (clauses, body) = args[0].comprehension()?;
                let done = self.builder.label();
                if let Some((range, call, place)) = node.range_sum() {
                    self.known_range(range, call, place, done)?;
                }
                self.each(clauses, false, &mut |this| this.position(body))?;
                self.builder.place(done);
                Some(())
            }
            Op::Binary(Binary::Multiply) if args.len() == 2 => {
                let counter = usize::from(args[0].ty == Type::Position || args[1].ty == Type::Int);
                // Copies cancel in pairs, so one or two stand for any number. Two are kept so that play in them is
                // still checked.
                let passes = helper!(|_, copies| (copies > 0).then_some(2 - copies % 2));
                let copies = self.int(&args[counter])?;
                let ends = [self.builder.number(0), self.builder.help(passes, &[copies])];
                self.repeat(ends, false, &mut |this, _, _| {
                    this.position(&args[1 - counter])
                })
            }
            _ => None,
        }
    }

    /// Jumps to `done` if a running xor gives the sum of a call over a range, in the argument at `place`.
    fn known_range(&mut self, range: &Node, call: &Node, place: usize, done: Label) -> Option<()> {
        let param = |(index, arg): (usize, &Node)| match (&arg.op, index == place) {
            (_, true) => Some(Param {
                sort: Sort::Int,
                fixed: None,
            }),
            (Op::Slot(slot), _)
                if let Some(Lowered::Word(word)) = &self.slots[*slot]
                    && word.fixed.is_some() =>
            {
                Some(word.param())
            }
            _ => None,
        };
        let Some(params) = call.args.iter().enumerate().map(param).collect() else {
            return Some(());
        };
        let Lowered::Range { first, past } = self.value(range)? else {
            return Some(());
        };
        let variant = self.variant(Variant {
            game: call.called_game()?,
            params,
        })?;
        let add = helper!(|runtime, variant, first, past| Some(
            runtime.add_range(variant, first, past).into()
        ));
        let args = [self.builder.number(variant as i64), first, past];
        let is_added = self.builder.help(add, &args);
        self.builder
            .branch_on_number(is_added, Binary::NotEqual, 0, done);
        Some(())
    }

    fn component(&mut self, game: GameId, args: &[Node]) -> Option<()> {
        let args: Vec<Word> = args
            .iter()
            .map(|arg| self.stored_value(arg))
            .collect::<Option<_>>()?;
        if args.iter().any(|arg| arg.sort == Sort::Nothing) {
            return Some(());
        }
        let params = args.iter().map(Word::param).collect();
        let variant = self.variant(Variant { game, params })?;
        let variant = self.builder.number(variant as i64);
        let [outside, done] = [(); 2].map(|()| self.builder.label());
        let moving: Vec<(usize, &Word)> = args
            .iter()
            .enumerate()
            .filter(|(_, arg)| arg.fixed.is_none())
            .collect();
        for (_, arg) in moving.iter().filter(|(_, arg)| arg.sort == Sort::Int) {
            self.builder
                .branch_on_number(arg.register, Binary::Less, 0, outside);
        }
        let rules = self.program.game(game).written()?;
        if let Some(domain) = &rules.domain {
            let frame = args.iter().cloned().map(Lowered::Word).collect();
            self.framed(frame, rules.slots, |this| {
                this.jump_if(domain, false, outside)
            })?;
        }
        if let [
            (
                place,
                Word {
                    register,
                    sort: Sort::Int,
                    ..
                },
            ),
        ] = moving[..]
        {
            let args = [variant, *register, self.builder.number(place as i64)];
            self.builder.help(
                helper!(|runtime, variant, heap, place| runtime.add_heap(variant, heap, place)),
                &args,
            );
        } else {
            for (place, arg) in moving {
                self.builder.add(Instruction::Argument {
                    place: place as u8,
                    from: arg.register,
                });
            }
            self.builder.help(
                helper!(|runtime, variant| runtime.add_part(variant)),
                &[variant],
            );
        }
        self.builder.jump(done);
        self.builder.place(outside);
        let leave = helper!(|runtime| {
            runtime.listing.is_outside = true;
            Some(0)
        });
        self.builder.help(leave, &[]);
        self.builder.place(done);
        Some(())
    }
}
