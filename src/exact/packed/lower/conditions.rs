//! Lowers conditions to jumps.

use super::expressions::as_int;
use super::{Lowered, Lowerer, Word};
use crate::exact::packed::arena;
use crate::exact::packed::code::{Label, Register, helper};
use crate::exact::packed::sort::Sort;
use crate::ir::{Binary, Node, Op, Unary};

impl Lowerer<'_> {
    /// A condition as 1 or 0.
    pub(super) fn truth(&mut self, node: &Node) -> Option<Word> {
        self.flag(false, |this, done| this.jump_if(node, false, done))
    }

    /// A boolean that is `early` if the code of `test` jumps to the label that it is given, and else the opposite.
    fn flag(
        &mut self,
        early: bool,
        test: impl FnOnce(&mut Self, Label) -> Option<()>,
    ) -> Option<Word> {
        let [first, last] = [early, !early].map(|truth| self.builder.number(truth.into()));
        let result = self.builder.variable(first);
        let done = self.builder.label();
        test(self, done)?;
        self.builder.assign(result, last);
        self.builder.place(done);
        Some(Word::new(result, Sort::Bool))
    }

    /// Lowers `any` if `decisive` is true, and `all` if it is false.
    pub(super) fn quantified(&mut self, decisive: bool, list: &Node) -> Option<Word> {
        self.flag(decisive, |this, done| match list.comprehension() {
            Some((clauses, body)) => this.each(clauses, false, &mut |this| {
                this.jump_if(body, decisive, done)
            }),
            None => this.each_member(list, false, &mut |this, item| {
                this.jump_on_value(item, decisive, done)
            }),
        })
    }

    /// Jumps if the condition has the truth `wanted`.
    pub(super) fn jump_if(&mut self, node: &Node, wanted: bool, label: Label) -> Option<()> {
        self.count()?;
        let args = &node.args[..];
        match &node.op {
            Op::Unary(Unary::Not) => self.jump_if(&args[0], !wanted, label),
            Op::Binary(op @ (Binary::And | Binary::Or)) => self.connect(
                args.len(),
                *op == Binary::Or,
                wanted,
                label,
                &mut |this, place, wanted, label| this.jump_if(&args[place], wanted, label),
            ),
            Op::Binary(op) if op.gives_truth() => self.chain(&[*op], args, wanted, label),
            Op::Chain(ops) => self.chain(ops, args, wanted, label),
            _ => self
                .value(node)
                .and_then(|value| self.jump_on_value(value, wanted, label)),
        }
    }

    fn jump_on_value(&mut self, value: Lowered, wanted: bool, label: Label) -> Option<()> {
        let word = self
            .built(value)
            .filter(|word| Sort::Bool.holds(&word.sort))?;
        self.builder.branch_on_number(
            word.register,
            if wanted {
                Binary::NotEqual
            } else {
                Binary::Equal
            },
            0,
            label,
        );
        Some(())
    }

    /// Lowers `count` tests joined by `or` if `decisive` is true, and by `and` if it is false. The code jumps to
    /// `label` if the whole has the truth `wanted`.
    fn connect(
        &mut self,
        count: usize,
        decisive: bool,
        wanted: bool,
        label: Label,
        test: &mut dyn FnMut(&mut Self, usize, bool, Label) -> Option<()>,
    ) -> Option<()> {
        let onward = self.builder.label();
        for place in 0..count {
            if place + 1 == count || decisive == wanted {
                test(self, place, wanted, label)?;
            } else {
                test(self, place, decisive, onward)?;
            }
        }
        if count == 0 && decisive != wanted {
            self.builder.jump(label);
        }
        self.builder.place(onward);
        Some(())
    }

    fn chain(&mut self, ops: &[Binary], args: &[Node], wanted: bool, label: Label) -> Option<()> {
        if args.len() != ops.len() + 1 {
            return None;
        }
        let mut left = self.value(&args[0])?;
        self.connect(
            ops.len(),
            false,
            wanted,
            label,
            &mut |this, place, wanted, label| {
                let right = this.value(&args[place + 1])?;
                let left = std::mem::replace(&mut left, right.clone());
                this.relate(
                    left,
                    if wanted {
                        ops[place]
                    } else {
                        ops[place].opposite()?
                    },
                    right,
                    label,
                )
            },
        )
    }

    /// Jumps if the relation holds.
    fn relate(&mut self, left: Lowered, op: Binary, right: Lowered, label: Label) -> Option<()> {
        self.count()?;
        let equality = |is_equal| {
            if is_equal {
                Binary::Equal
            } else {
                Binary::NotEqual
            }
        };
        match (op, &left, right) {
            (Binary::In | Binary::NotIn, _, Lowered::Items(items)) => self.connect(
                items.len(),
                true,
                op == Binary::In,
                label,
                &mut |this, place, wanted, label| {
                    this.relate(left.clone(), equality(wanted), items[place].clone(), label)
                },
            ),
            (Binary::In | Binary::NotIn, _, Lowered::Range { first, past }) => {
                let sought = self.built(left).and_then(|word| as_int(&word))?;
                self.connect(
                    2,
                    false,
                    op == Binary::In,
                    label,
                    &mut |this, place, wanted, label| {
                        let (op, end) = [(Binary::AtLeast, first), (Binary::Less, past)][place];
                        this.builder.branch(
                            sought,
                            if wanted { op } else { op.opposite()? },
                            end,
                            label,
                        );
                        Some(())
                    },
                )
            }
            (Binary::In | Binary::NotIn, _, whole) => {
                let found = self.membership(left, whole)?;
                self.builder
                    .branch_on_number(found, equality(op == Binary::NotIn), 0, label);
                Some(())
            }
            (Binary::Equal | Binary::NotEqual, Lowered::Items(items), Lowered::Items(other))
                if items.len() == other.len() =>
            {
                self.connect(
                    items.len(),
                    false,
                    op == Binary::Equal,
                    label,
                    &mut |this, place, wanted, label| {
                        this.relate(
                            items[place].clone(),
                            equality(wanted),
                            other[place].clone(),
                            label,
                        )
                    },
                )
            }
            (_, _, right) => {
                let left = self.built(left)?;
                let right = self.built(right)?;
                let [left, right] = self.comparable(left, right)?;
                self.builder.branch(left, op, right, label);
                Some(())
            }
        }
    }

    /// Two integers that are in the same order as the values.
    pub(super) fn comparable(&mut self, left: Word, right: Word) -> Option<[Register; 2]> {
        let sort = left.sort.join(&right.sort)?;
        if sort.is_scalar() {
            return Some([left.register, right.register]);
        }
        let compare = helper!(|runtime, left, right, sort| {
            runtime.burn(8 * arena::length(left).min(arena::length(right)));
            Some(
                runtime
                    .arena
                    .compare(left, right, &runtime.sorts[sort as usize]) as i64,
            )
        });
        let args = [
            self.boxed(left).register,
            self.boxed(right).register,
            self.sort_number(&sort),
        ];
        Some([self.builder.help(compare, &args), self.builder.number(0)])
    }

    fn membership(&mut self, sought: Lowered, whole: Lowered) -> Option<Register> {
        let sought = self.stored(sought)?;
        let whole = self.stored(whole)?;
        let sort = whole.sort.item()?.join(&sought.sort)?;
        let helper = match whole.sort {
            Sort::Text if sort == Sort::Text => helper!(|runtime, text, sought| {
                Some(
                    runtime
                        .burn(4 * arena::length(text))
                        .has_substring(text, sought)
                        .into(),
                )
            }),
            Sort::Text if sought.sort == Sort::Nothing => return Some(self.builder.number(0)),
            Sort::Text => return None,
            _ => helper!(|runtime, list, sought, item| {
                runtime.burn(8 * arena::length(list));
                Some(
                    runtime
                        .arena
                        .contains(list, sought, &runtime.sorts[item as usize])
                        .into(),
                )
            }),
        };
        let args = [whole.register, sought.register, self.sort_number(&sort)];
        Some(self.builder.help(helper, &args))
    }
}
