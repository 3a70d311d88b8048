//! What each kind of node means for columns.

use super::{Column, Lists, NOWHERE, UNDEFINED};
use crate::base::{Budget, OrLimit, Result, stack};
use crate::ir::{Binary, Function, ListFunction, Node, Op, Pattern, Unary, Value};

/// One step works on this many cells.
const CELLS_PER_STEP: usize = 8;
/// What an operation costs whatever the number of its cells.
const OPERATION_STEPS: u64 = 3;
/// A deeper call is undefined. A walk up the Fibonacci numbers leaves a machine word sooner.
const DEEPEST_CALL: usize = 100;

/// Answers a law's calls of itself from the examples. It is given the callers' variables, and then the calls' arguments.
pub(in crate::synth) type Recall<'r> = dyn Fn(&[Column], &[Column]) -> Column + 'r;

/// The expression's value at each row of the variables, which must be at least one.
pub(in crate::synth) fn evaluate(
    node: &Node,
    variables: &[Column],
    recall: &Recall,
    budget: &Budget,
) -> Result<Column> {
    let evaluator = Evaluator {
        callee: Callee::Law(recall, variables.len()),
        depth: 0,
        budget,
    };
    evaluator.column(node, &Frame::of(variables))
}

#[derive(Clone)]
struct Frame {
    rows: usize,
    /// A variable that nothing will read is left out.
    slots: Vec<Option<Column>>,
}

impl Frame {
    fn of(variables: &[Column]) -> Self {
        Self {
            rows: variables.first().map_or(0, Column::len),
            slots: variables.iter().cloned().map(Some).collect(),
        }
    }

    fn bind(&mut self, slot: usize, column: Column) {
        self.slots.resize(self.slots.len().max(slot + 1), None);
        self.slots[slot] = Some(column);
    }

    fn undefined(&self) -> Column {
        Column::repeated(UNDEFINED, self.rows)
    }
}

/// What `Op::Recur` calls.
#[derive(Clone, Copy)]
enum Callee<'e> {
    /// With the number of its variables.
    Law(&'e Recall<'e>, usize),
    Function(&'e Function),
}

#[derive(Clone, Copy)]
struct Evaluator<'e> {
    callee: Callee<'e>,
    depth: usize,
    budget: &'e Budget,
}

impl Evaluator<'_> {
    fn spend(self, cells: usize) -> Result<()> {
        self.budget
            .spend(OPERATION_STEPS + (cells / CELLS_PER_STEP) as u64)
    }

    /// The frame at some of its rows, with the variables that `nodes` need.
    fn narrowed(self, frame: &Frame, rows: &[u32], nodes: &[Node]) -> Frame {
        let callers = match self.callee {
            Callee::Law(_, variables) if nodes.iter().any(Node::recurs) => variables,
            _ => 0,
        };
        let narrow = |(slot, column): (usize, &Option<Column>)| {
            let is_needed = slot < callers || nodes.iter().any(|node| node.mentions(slot));
            let column = column.as_ref()?;
            is_needed.then(|| column.gathered(rows))
        };
        Frame {
            rows: rows.len(),
            slots: frame.slots.iter().enumerate().map(narrow).collect(),
        }
    }

    fn columns(self, nodes: &[Node], frame: &Frame) -> Result<Vec<Column>> {
        nodes.iter().map(|node| self.column(node, frame)).collect()
    }

    fn words(self, node: &Node, frame: &Frame) -> Result<Vec<i64>> {
        self.column(node, frame).map(Column::into_words)
    }

    fn lists(self, node: &Node, frame: &Frame) -> Result<Lists> {
        let lists = self.column(node, frame)?.to_lists();
        self.spend(lists.weight()).map(|()| lists)
    }

    fn column(self, node: &Node, frame: &Frame) -> Result<Column> {
        self.spend(frame.rows)?;
        let truth = Node::truth;
        match (&node.op, &node.args[..]) {
            _ if frame.rows == 0 => Ok(frame.undefined()),
            (Op::Slot(slot), _) => {
                let column = frame.slots.get(*slot).cloned().flatten();
                Ok(column.unwrap_or_else(|| frame.undefined()))
            }
            (Op::Const(value), _) => {
                Ok(Column::of_values(&[Some(value.clone())]).gathered(&vec![0; frame.rows]))
            }
            (Op::If, [condition, yes, no]) => self.chosen(condition, [yes, no], frame),
            (Op::Binary(Binary::And), [left, right]) => {
                self.chosen(left, [right, &truth(false)], frame)
            }
            (Op::Binary(Binary::Or), [left, right]) => {
                self.chosen(left, [&truth(true), right], frame)
            }
            (Op::Binary(Binary::Through | Binary::Until), _) => {
                let [starts, ends] = self.bounds(node, frame)?;
                Ok(Column::Lists(Lists::ranges(&starts, &ends)))
            }
            (Op::Binary(Binary::Index), [list, range]) if range.is_range() => {
                let [starts, ends] = self.bounds(range, frame)?;
                let lists = self.column(list, frame)?.to_lists();
                Ok(Column::Lists(lists.sliced(&starts, &ends)))
            }
            (Op::Binary(op), [first, rest @ ..]) => {
                let mut joined = self.column(first, frame)?;
                for next in rest {
                    joined = self.joined(*op, joined, self.column(next, frame)?)?;
                }
                Ok(joined)
            }
            (Op::Unary(op), [operand]) => self.unary(*op, self.words(operand, frame)?),
            (Op::Fold(op), [list]) => Ok(fold(*op, &self.lists(list, frame)?)),
            (Op::Function(function), args) => self.function(*function, args, frame),
            (Op::List, entries) => self.list(entries, frame),
            (Op::Each, _) => self.comprehension(node, frame),
            (Op::Apply(function), args) => self.call(function, &self.columns(args, frame)?),
            (Op::Recur, args) => {
                let args = self.columns(args, frame)?;
                match self.callee {
                    Callee::Function(function) => self.call(function, &args),
                    Callee::Law(recall, variables) => {
                        self.budget.spend(frame.rows as u64)?;
                        let callers = frame.slots[..variables].iter().flatten().cloned();
                        Ok(recall(&callers.collect::<Vec<_>>(), &args))
                    }
                }
            }
            _ => Ok(frame.undefined()),
        }
    }

    /// The first number of a range, and the one after its last.
    fn bounds(self, range: &Node, frame: &Frame) -> Result<[Vec<i64>; 2]> {
        let mut ends = self.words(&range.args[1], frame)?;
        if range.op == Op::Binary(Binary::Through) {
            combine(&mut ends, &vec![1; frame.rows], i64::checked_add);
        }
        Ok([self.words(&range.args[0], frame)?, ends])
    }

    /// Each branch is evaluated only at the rows that take it, which is what ends a recursion.
    fn chosen(self, condition: &Node, branches: [&Node; 2], frame: &Frame) -> Result<Column> {
        let holds = self.words(condition, frame)?;
        let mut taken = Column::repeated(0, 0);
        let mut places = vec![NOWHERE; frame.rows];
        for (branch, truth) in branches.into_iter().zip([1, 0]) {
            let rows = rows_with(&holds, truth);
            if rows.len() == frame.rows {
                return self.column(branch, frame);
            }
            for (place, &row) in (taken.len() as u32..).zip(&rows) {
                places[row as usize] = place;
            }
            let narrow = self.narrowed(frame, &rows, std::slice::from_ref(branch));
            taken = taken.followed_by(&self.column(branch, &narrow)?);
        }
        Ok(taken.gathered(&places))
    }

    fn call(self, function: &Function, args: &[Column]) -> Result<Column> {
        let mut frame = Frame::of(args);
        if self.depth >= DEEPEST_CALL {
            return Ok(frame.undefined());
        }
        let inner = Evaluator {
            callee: Callee::Function(function),
            depth: self.depth + 1,
            budget: self.budget,
        };
        let takes_negatives = function.source().is_some();
        let admits = |arg: &Column, row: usize| match arg {
            Column::Words(words) if !takes_negatives => words[row] >= 0,
            _ => arg.is_defined(row),
        };
        let admitted: Vec<u32> = (0..frame.rows as u32)
            .filter(|&row| args.iter().all(|arg| admits(arg, row as usize)))
            .collect();
        if admitted.len() == frame.rows {
            return stack::for_body(|| inner.column(&function.body, &frame));
        }
        let mut places = vec![NOWHERE; frame.rows];
        for (place, &row) in (0..).zip(&admitted) {
            places[row as usize] = place;
        }
        frame = inner.narrowed(&frame, &admitted, std::slice::from_ref(&function.body));
        Ok(stack::for_body(|| inner.column(&function.body, &frame))?.gathered(&places))
    }

    fn list(self, entries: &[Node], frame: &Frame) -> Result<Column> {
        let mut all = Column::repeated(0, 0);
        for entry in entries {
            all = all.followed_by(&self.column(entry, frame)?);
        }
        Ok(Column::Lists(Lists::chosen(
            &all,
            frame.rows,
            |row, places| {
                places.extend((row as u32..all.len() as u32).step_by(frame.rows));
                Some(())
            },
        )))
    }

    /// A loop gives each of its passes a row, and a guard takes rows away.
    fn comprehension(self, node: &Node, frame: &Frame) -> Result<Column> {
        let (clauses, body) = node.clauses();
        let mut owners: Vec<u32> = (0..frame.rows as u32).collect();
        let mut has_failed = vec![false; frame.rows];
        let mut passes = frame.clone();
        for (place, clause) in clauses.iter().enumerate() {
            let column = self.column(&clause.args[0], &passes)?;
            for (pass, &owner) in owners.iter().enumerate() {
                has_failed[owner as usize] |= !column.is_defined(pass);
            }
            let (kept, bound) = match (&clause.op, column) {
                (Op::Let(Pattern::Bind { slot, .. }), column) => {
                    passes.bind(*slot, column);
                    continue;
                }
                (Op::Filter(_), Column::Words(holds)) => (rows_with(&holds, 1), None),
                (Op::For(Pattern::Bind { slot, .. }), column) => {
                    let lists = column.to_lists();
                    self.budget
                        .reserve(lists.weight() as u64, size_of::<i64>())?;
                    let (parents, items) = lists.flattened();
                    (parents, Some((*slot, items)))
                }
                _ => return Ok(frame.undefined()),
            };
            owners = kept.iter().map(|&pass| owners[pass as usize]).collect();
            passes = self.narrowed(&passes, &kept, &node.args[place + 1..]);
            if let Some((slot, items)) = bound {
                passes.bind(slot, items);
            }
        }
        let items = self.column(body, &passes)?;
        Ok(Column::Lists(Lists::grouped(items, &owners, &has_failed)))
    }

    fn unary(self, op: Unary, words: Vec<i64>) -> Result<Column> {
        let mut results = words;
        for word in results.iter_mut().filter(|word| **word != UNDEFINED) {
            *word = match op {
                Unary::Not => Some(1 - *word),
                Unary::IsPrime | Unary::FactorCount | Unary::LeastPrime | Unary::PrimesUpTo => {
                    let value = op.apply(&(*word).into(), self.budget).or_fault()?;
                    value.and_then(|value| value.into_number().ok()?.to_i64())
                }
                _ => op.on_word(*word),
            }
            .unwrap_or(UNDEFINED);
        }
        Ok(Column::Words(results.into()))
    }

    fn joined(self, op: Binary, left: Column, right: Column) -> Result<Column> {
        Ok(match (op, left, right) {
            (_, left @ Column::Words(_), Column::Words(right)) => {
                let mut words = left.into_words();
                on_words(op, &mut words, &right);
                Column::Words(words.into())
            }
            (Binary::Index, Column::Lists(lists), Column::Words(indices)) => lists.at(&indices),
            (Binary::Add, Column::Lists(left), Column::Lists(right)) => {
                self.spend(left.weight() + right.weight())?;
                Column::Lists(left.joined(&right))
            }
            (Binary::In | Binary::NotIn, Column::Words(sought), Column::Lists(lists)) => {
                self.spend(lists.weight() / 4)?;
                lists.folded(|row, words| {
                    let holds = words.contains(&sought[row]) == (op == Binary::In);
                    (sought[row] != UNDEFINED).then_some(holds.into())
                })
            }
            (Binary::In | Binary::NotIn, Column::Lists(sought), Column::Lists(lists))
                if lists.is_nested() =>
            {
                self.spend(lists.weight())?;
                lists.hold(&sought, op == Binary::In)
            }
            (Binary::Equal | Binary::NotEqual, Column::Lists(left), Column::Lists(right)) => left
                .folded(|row, words| {
                    Some(((words == right.words(row)?) == (op == Binary::Equal)).into())
                }),
            (_, left, right) => self.by_values(&[left, right], |args| {
                op.apply(&args[0], &args[1], self.budget)
            })?,
        })
    }

    fn function(self, function: ListFunction, args: &[Node], frame: &Frame) -> Result<Column> {
        let lists = || self.lists(&args[0], frame);
        let viewed = |view: fn(&[i64], &mut Vec<i64>) -> Option<()>| {
            let lists = lists()?;
            let fill = |row: usize, items: &mut Vec<i64>| view(lists.words(row)?, items);
            Ok(Column::Lists(Lists::of_words(frame.rows, fill)))
        };
        match function {
            ListFunction::Len => Ok(self.column(&args[0], frame)?.to_lists().lengths()),
            ListFunction::Reversed => Ok(Column::Lists(lists()?.reversed())),
            ListFunction::NimSum => {
                Ok(lists()?.folded(|_, words| Some(words.iter().fold(0, |sum, word| sum ^ word))))
            }
            ListFunction::Mex => {
                Ok(lists()?.folded(|_, words| (0..).find(|number| !words.contains(number))))
            }
            ListFunction::Count | ListFunction::IndexOf => {
                let sought = self.words(&args[1], frame)?;
                Ok(lists()?.folded(|row, words| {
                    let is_sought = |word: &i64| *word == sought[row];
                    let found = match function {
                        _ if sought[row] == UNDEFINED => return None,
                        ListFunction::Count => words.iter().filter(|word| is_sought(word)).count(),
                        _ => words.iter().position(is_sought)?,
                    };
                    Some(found as i64)
                }))
            }
            ListFunction::Sorted => viewed(|words, items| {
                let start = items.len();
                items.extend(words);
                items[start..].sort_unstable();
                Some(())
            }),
            ListFunction::Unique => viewed(|words, items| {
                let start = items.len();
                for word in words {
                    if !items[start..].contains(word) {
                        items.push(*word);
                    }
                }
                Some(())
            }),
            ListFunction::Differences => viewed(|words, items| {
                for pair in words.windows(2) {
                    items.push(pair[1].checked_sub(pair[0])?);
                }
                Some(())
            }),
            _ => self.by_values(&self.columns(args, frame)?, |args| {
                function.apply(args, self.budget)
            }),
        }
    }

    /// The interpreter's own operation, one row at a time.
    fn by_values(
        self,
        args: &[Column],
        apply: impl Fn(&[Value]) -> Result<Value>,
    ) -> Result<Column> {
        let mut results = Vec::new();
        for row in 0..args[0].len() {
            self.budget.spend(OPERATION_STEPS)?;
            let values: Result<Option<Vec<_>>> = args.iter().map(|arg| arg.value(row)).collect();
            results.push(match values? {
                Some(values) => apply(&values).or_fault()?,
                None => None,
            });
        }
        Ok(Column::of_values(&results))
    }
}

fn rows_with(words: &[i64], wanted: i64) -> Vec<u32> {
    let mut rows = vec![0; words.len() + 1];
    let mut count = 0;
    // It has no branch, since which rows are wanted cannot be predicted.
    for (row, &word) in (0..).zip(words) {
        rows[count] = row;
        count += usize::from(word == wanted);
    }
    rows.truncate(count);
    rows
}

#[inline(always)]
fn combine(left: &mut [i64], right: &[i64], op: impl Fn(i64, i64) -> Option<i64>) {
    for (word, &other) in left.iter_mut().zip(right) {
        *word = if *word == UNDEFINED || other == UNDEFINED {
            UNDEFINED
        } else {
            op(*word, other).unwrap_or(UNDEFINED)
        };
    }
}

/// The commonest operators each get a loop of their own.
fn on_words(op: Binary, left: &mut [i64], right: &[i64]) {
    macro_rules! by_operator {
        ($($name:ident)*) => {
            match op {
                $(Binary::$name => combine(left, right, |a, b| Binary::$name.on_words(a, b)),)*
                _ => combine(left, right, |a, b| op.on_words(a, b)),
            }
        };
    }
    by_operator!(Add Subtract Divide Remainder Xor Equal NotEqual Less AtMost Greater AtLeast);
}

fn fold(op: Binary, lists: &Lists) -> Column {
    match op {
        Binary::Add => {
            lists.folded(|_, words| words.iter().try_fold(0, |sum, word| word.checked_add(sum)))
        }
        Binary::Min => lists.folded(|_, words| words.iter().copied().min()),
        Binary::Max => lists.folded(|_, words| words.iter().copied().max()),
        Binary::Or => lists.folded(|_, words| Some(words.contains(&1).into())),
        Binary::And => lists.folded(|_, words| Some((!words.contains(&0)).into())),
        _ => lists.folded(|_, words| {
            let join = |joined, &word| op.on_words(joined, word);
            words.iter().try_fold(*words.first()?, join)
        }),
    }
}
