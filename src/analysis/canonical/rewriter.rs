//! Rewrites a tree from the leaves up: writes definitions and `let`s in place, and numbers the variables afresh.

use super::operators::{binary, canonical, operands};
use super::sums::{Sum, is_total};
use crate::base::Span;
use crate::ir::{Binary, DefId, Function, GameId, Guard, Named, Node, Op, Pattern, Program, Type};

/// Nothing with more nodes is written in place, and no more than `MOST_INLINED` calls are in one tree. Without these
/// bounds, definitions that each call the last one twice would give a tree of exponential size.
const LARGEST_INLINED: usize = 64;
const MOST_INLINED: usize = 64;

/// What is known of the parameters' values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parameters {
    Integers,
    Any,
}

pub(super) struct Rewriter<'p> {
    program: &'p Program,
    parameters: Vec<Node>,
    /// The size of the frame that the rewritten tree needs so far.
    pub slots: usize,
    inlined: usize,
}

/// The function whose body is being rewritten.
#[derive(Default)]
struct Frame {
    /// What each of its variables has become.
    meanings: Vec<Option<Node>>,
    /// The place of its call, if it is being written in place. Its own text may lie in another file.
    call: Option<Span>,
    /// The definition whose calls become calls of the law itself.
    itself: Option<DefId>,
}

impl Frame {
    fn new(args: Vec<Node>) -> Self {
        Self {
            meanings: args.into_iter().map(Some).collect(),
            ..Self::default()
        }
    }

    fn set(&mut self, slot: usize, meaning: Node) {
        self.meanings
            .resize(self.meanings.len().max(slot + 1), None);
        self.meanings[slot] = Some(meaning);
    }
}

impl<'p> Rewriter<'p> {
    pub(super) fn new(program: &'p Program, arity: usize, parameters: Parameters) -> Self {
        let ty = if parameters == Parameters::Integers {
            Type::Int
        } else {
            Type::Unknown
        };
        let parameters = (0..arity)
            .map(|slot| Node {
                ty,
                ..Node::slot(slot)
            })
            .collect();
        Self {
            program,
            parameters,
            slots: arity,
            inlined: 0,
        }
    }

    pub(super) fn root(&mut self, root: &Node) -> Node {
        self.node(root, &mut Frame::new(self.parameters.clone()))
    }

    /// The body of the definition that `call` calls with the parameters, as a law that calls itself.
    pub(super) fn unfolded(&mut self, id: DefId, call: &Node) -> Node {
        let frame = &mut Frame {
            call: Some(call.span),
            itself: Some(id),
            ..Frame::new(self.parameters.clone())
        };
        self.node(&self.program.def(id).body, frame)
    }

    fn node(&mut self, node: &Node, frame: &mut Frame) -> Node {
        let mut rewritten = stacker::maybe_grow(1 << 17, 1 << 21, || self.rewritten(node, frame));
        place(&mut rewritten, frame.call.unwrap_or(node.span));
        rewritten
    }

    fn rewritten(&mut self, node: &Node, frame: &mut Frame) -> Node {
        match node.op {
            Op::Slot(slot) => {
                return frame.meanings[slot]
                    .clone()
                    .expect("a variable is bound before it is used");
            }
            Op::Each => return self.comprehension(node, frame),
            _ => {}
        }
        let args: Vec<Node> = node.args.iter().map(|arg| self.node(arg, frame)).collect();
        let callee = match &node.op {
            Op::Def(id) if frame.itself == Some(*id) => return Node::recur(args),
            Op::Def(id) if !self.is_recursive(*id) => Some(self.program.def(*id)),
            // A function that the law finder built has no value at a negative argument, which its body does not show.
            Op::Apply(function) if function.source().is_some() && !function.body.recurs() => {
                Some(&**function)
            }
            _ => None,
        };
        if let Some(body) =
            callee.and_then(|callee| self.inlined(callee, &args, frame.call.unwrap_or(node.span)))
        {
            return body;
        }
        let rebuilt = Node::built(node.op.clone(), args);
        canonical(if rebuilt.ty == Type::Unknown {
            Node {
                ty: node.ty,
                ..rebuilt
            }
        } else {
            rebuilt
        })
    }

    fn is_recursive(&self, id: DefId) -> bool {
        let mut is_recursive = false;
        self.program
            .walk_through_defs(&self.program.def(id).body, &mut |node| {
                is_recursive |= node.op == Op::Def(id)
            });
        is_recursive
    }

    fn inlined(&mut self, callee: &Function, args: &[Node], call: Span) -> Option<Node> {
        // An argument that may fault must still be evaluated.
        let fits = |(slot, arg): (usize, &Node)| {
            is_small(arg) && (is_total(arg) || always_reads(&callee.body, slot))
        };
        let is_short = callee.body.count(|_| true) <= LARGEST_INLINED;
        if !is_short || self.inlined >= MOST_INLINED || !args.iter().enumerate().all(fits) {
            return None;
        }
        self.inlined += 1;
        let slots = self.slots;
        let body = self.node(
            &callee.body,
            &mut Frame {
                call: Some(call),
                ..Frame::new(args.to_vec())
            },
        );
        // A constant is computed once, so a costly one stays a definition.
        if args.is_empty() && !is_total(&body) {
            self.slots = slots;
            return None;
        }
        Some(body)
    }

    fn comprehension(&mut self, each: &Node, frame: &mut Frame) -> Node {
        let (clauses, body) = each.clauses();
        let mut parts = Vec::new();
        for run in clauses
            .chunk_by(|left, right| matches!((&left.op, &right.op), (Op::Filter(_), Op::Filter(_))))
        {
            let mut sources: Vec<Node> = run
                .iter()
                .map(|clause| self.node(&clause.args[0], frame))
                .collect();
            match &run[0].op {
                Op::Let(Pattern::Bind { slot, .. })
                    if is_small(&sources[0]) && is_total(&sources[0]) =>
                {
                    frame.set(*slot, sources.remove(0));
                }
                Op::Let(pattern) => {
                    let pattern = self.bound(pattern, sources[0].ty, frame);
                    parts.push(Node::built(Op::Let(pattern), sources));
                }
                Op::For(pattern) => {
                    let pattern = self.bound(
                        pattern,
                        if sources[0].is_range() {
                            Type::Int
                        } else {
                            Type::Unknown
                        },
                        frame,
                    );
                    parts.push(Node::built(Op::For(pattern), sources));
                }
                _ => {
                    let all = canonical(Node::built(Op::Binary(Binary::And), sources));
                    let guards = operands(Binary::And, vec![all]).into_iter();
                    parts.extend(
                        guards.map(|guard| Node::built(Op::Filter(Guard::Plain), vec![guard])),
                    );
                }
            }
        }
        parts.push(self.node(body, frame));
        Node::built(Op::Each, parts)
    }

    /// The pattern with no names, and with the next free slots.
    fn bound(&mut self, pattern: &Pattern, ty: Type, frame: &mut Frame) -> Pattern {
        match pattern {
            Pattern::Tuple(parts) => Pattern::Tuple(
                parts
                    .iter()
                    .map(|part| self.bound(part, Type::Unknown, frame))
                    .collect(),
            ),
            Pattern::Bind { slot, .. } => {
                frame.set(
                    *slot,
                    Node {
                        ty,
                        ..Node::slot(self.slots)
                    },
                );
                self.slots += 1;
                Pattern::Bind {
                    name: Named {
                        text: "".into(),
                        span: Span::NOWHERE,
                    },
                    slot: self.slots - 1,
                }
            }
        }
    }

    /// A canonical move of `game`, in which each loop that sets a heap of the option runs over the amount taken.
    pub(super) fn with_amounts(&mut self, mut each: Node, game: GameId) -> Node {
        for index in 0..each.args.len() - 1 {
            let Some((variable, old_value, range)) =
                as_amount(&each.args[index], each.clauses().1, game)
            else {
                continue;
            };
            each.args[index].args[0] = range;
            for later in &mut each.args[index + 1..] {
                *later = later.substituted(&|slot| (slot == variable).then_some(&old_value));
            }
            self.slots = self.parameters.len();
            each = self.root(&each);
        }
        each
    }
}

/// For a loop whose variable `v` gives the option a heap of `v + c` or `n - v + c`: the variable, what it is in terms of
/// the amount taken from `n`, and the amount's range.
fn as_amount(clause: &Node, option: &Node, game: GameId) -> Option<(usize, Node, Node)> {
    let (variable, range) = clause.simple_loop()?;
    let (Binary::Through, first, last) = range.sides()? else {
        return None;
    };
    let heap = option.args.iter().position(|arg| arg.mentions(variable))?;
    if option.called_game() != Some(game) {
        return None;
    }
    let amount = binary(
        Binary::Subtract,
        Node::slot(heap),
        option.args[heap].clone(),
    );
    let at = |value: &Node| amount.substituted(&|slot| (slot == variable).then_some(value));
    let own_variable = Sum::of(&Node::slot(variable));
    let excess = Sum::of(&amount).add(-1, own_variable.clone());
    if excess.terms.is_empty() {
        let old_value = own_variable.add(-1, excess).into_node();
        return Some((
            variable,
            old_value,
            Node::binary(Binary::Through, at(first), at(last)),
        ));
    }
    // Here the amount is `n - v - c`, and so `v` is the same function of the amount.
    let names_target = Sum::of(&option.args[heap])
        .add(-1, own_variable)
        .terms
        .is_empty()
        && last.mentions(heap);
    names_target.then(|| {
        (
            variable,
            amount.clone(),
            Node::binary(Binary::Through, at(last), at(first)),
        )
    })
}

fn is_small(node: &Node) -> bool {
    node.count(|_| true) <= LARGEST_INLINED && node.count(|part| part.op == Op::Each) == 0
}

/// Whether every evaluation of the node reads the variable.
fn always_reads(node: &Node, slot: usize) -> bool {
    match node.op {
        Op::If | Op::Each | Op::Chain(_) | Op::Binary(Binary::And | Binary::Or) => {
            always_reads(&node.args[0], slot)
        }
        _ => node.is_slot(slot) || node.args.iter().any(|arg| always_reads(arg, slot)),
    }
}

/// Gives the nodes that were just built the place of what they stand for.
fn place(node: &mut Node, span: Span) {
    if node.span == Span::NOWHERE && span != Span::NOWHERE {
        node.span = span;
        node.args.iter_mut().for_each(|arg| place(arg, span));
    }
}
