//! What each construct of written code costs, in operations and in bytes.
//!
//! One operation is an addition, a comparison or a load from the cache. The prices are those of the C++ library in
//! `emit/library`, rounded up. The benchmark's group `bounds` checks them against the time that programs really take.

use crate::base::Int;
use crate::emit::Language;
use crate::emit::bounds::{Bounds, Instance, Layout, Shape};
use crate::emit::library::LARGEST_SIEVED;
use crate::emit::unit::Unit;
use crate::ir::{Binary, ListFunction, Node, Op, Unary, Value};

/// One pass through a loop, and one call.
const PASS: u64 = 2;
const CALL: u64 = 6;
/// Allocating and freeing a list, and the bytes of its header.
const ALLOCATION: u64 = 80;
const ALLOCATION_BYTES: u64 = 40;
/// A division. One by a constant becomes a multiplication.
const DIVISION: u64 = 20;
const CONSTANT_DIVISION: u64 = 4;
/// A short function of the library, such as a square root or a count of bits.
const SHORT_FUNCTION: u64 = 20;
/// A load that misses the cache, as those from a table larger than `CACHE_BYTES` may.
const CACHE_MISS: u64 = 20;
const CACHE_BYTES: u64 = 4 << 20;
/// A lookup in a hash table, and the bytes of one of its entries.
const HASHING: u64 = 200;
const HASHED_ENTRY_BYTES: u64 = 56;
/// One step down an ordered map, apart from comparing the keys, and the bytes of a node apart from its key.
const TREE_LEVEL: u64 = 25;
const TREE_NODE_BYTES: u64 = 64;
/// Reading or printing one number, and one letter.
const NUMBER_READ: u64 = 40;
const NUMBER_PRINTED: u64 = 150;
const LETTER_READ: u64 = 6;
/// The bases of the Miller-Rabin test, and the trial divisions that factorising starts with.
const PRIMALITY_BASES: u64 = 12;
const TRIAL_DIVISIONS: u64 = 100;
/// Building the sieve of least primes, for each number in it, and its bytes together with the counts of primes.
const SIEVING: u64 = 25;
const SIEVE_ENTRY_BYTES: u64 = 8;
/// A growing list may for a moment hold its old storage and a new one of twice the size.
const GROWTH: u64 = 3;
/// One step of the search of a placement game.
const SEARCH_STEP: u64 = 24;
const WORD_BITS: u64 = 64;
const WORD_BYTES: u64 = 8;
const LIMB_BITS: u64 = 32;
/// Python's list holds a pointer to an object for each number.
const PYTHON_NUMBER_BYTES: u64 = 24;

/// How large a value is, or can be.
#[derive(Clone, Copy, Default)]
pub(in crate::emit) struct Size {
    /// How many items or letters it has.
    pub length: u64,
    /// The machine words in it at any depth, and the number of allocations that hold them.
    words: u64,
    allocations: u64,
    /// The bits of an integer.
    bits: u64,
    /// Whether it is a literal: a number, or a sorted list of numbers.
    is_constant: bool,
}

impl Size {
    fn number(bits: u64) -> Self {
        Self {
            words: bits / WORD_BITS + 1,
            bits,
            ..Self::default()
        }
    }

    fn text(length: u64) -> Self {
        Self {
            length,
            words: length / WORD_BYTES + 1,
            allocations: 1,
            ..Self::default()
        }
    }

    fn list(length: u64, item: Self) -> Self {
        let allocations = length.saturating_mul(item.allocations).saturating_add(1);
        Self {
            length,
            words: length.saturating_mul(item.words),
            allocations,
            ..Self::default()
        }
    }

    pub fn of_shape(shape: &Shape) -> Self {
        match shape {
            Shape::Integer(bounds) => Self::number(bounds.magnitude().bit_length()),
            Shape::Text { length, .. } if length.only() != Some(&Int::ONE) => {
                Self::text(length.most.saturate())
            }
            Shape::List { length, item } => {
                Self::list(length.most.saturate(), Self::of_shape(item))
            }
            _ => Self::number(1),
        }
    }

    /// The items of a list are taken to be of one kind, and their weight to be spread evenly.
    pub fn of_value(value: &Value) -> Self {
        match value {
            Value::Int(number) => Self::number(number.bit_length()),
            Value::Text(text) => Self::text(text.len() as u64),
            Value::Range(range) => Self::list(range.length.saturate(), Self::number(1)),
            Value::List(list) => {
                let length = list.items.len() as u64;
                let weight_of_one = (value.weight() - length).div_ceil(length.max(1));
                let item = match list.items.first() {
                    Some(Value::Text(_)) if weight_of_one > 1 => Self::text(weight_of_one),
                    Some(Value::List(_)) => Self::list(weight_of_one, Self::number(1)),
                    Some(number @ Value::Int(_)) => Self::of_value(number),
                    _ => Self::number(1),
                };
                Self::list(length, item)
            }
            _ => Self::number(1),
        }
    }

    /// The size of a list of so many small numbers.
    pub fn of_numbers(count: u64) -> Self {
        Self::list(count, Self::number(1))
    }

    pub fn of_node(node: &Node, instance: &Instance) -> Self {
        Self::of_shape(instance.shape(node)).constant_if(node.is_spelled_out())
    }

    pub fn constant_if(self, is_constant: bool) -> Self {
        Self {
            is_constant,
            ..self
        }
    }

    /// The size of some values together, as in the key of a map.
    pub fn together(sizes: impl IntoIterator<Item = Self>) -> Self {
        sizes.into_iter().fold(Self::default(), |all, size| Self {
            words: all.words.saturating_add(size.words),
            allocations: all.allocations.saturating_add(size.allocations),
            ..all
        })
    }

    pub fn is_sequence(self) -> bool {
        self.allocations > 0
    }

    /// The operations for building it or copying it.
    pub fn copying(self) -> u64 {
        self.allocations
            .saturating_mul(ALLOCATION)
            .saturating_add(self.words)
    }

    /// The operations for comparing it with an equal one.
    fn scanning(self) -> u64 {
        self.allocations
            .saturating_mul(CALL)
            .saturating_add(self.words)
    }

    fn limbs(self) -> u64 {
        if self.bits < WORD_BITS {
            1
        } else {
            self.bits / LIMB_BITS + 1
        }
    }
}

/// How emitted code iterates over a list, without building it where it can.
pub(in crate::emit) enum Stream<'n> {
    /// The clauses and the body of a comprehension.
    Clauses(&'n [Node], &'n Node),
    /// Lists that are joined end to end.
    Parts(&'n [Node]),
    /// A range, or a list that must be built first.
    Items,
}

impl<'n> Stream<'n> {
    pub fn of(list: &'n Node, instance: &Instance) -> Self {
        match (&list.op, instance.shape(list)) {
            (Op::Each, _) => {
                let (clauses, body) = list.clauses();
                Self::Clauses(clauses, body)
            }
            (Op::Binary(Binary::Add), Shape::List { .. }) => Self::Parts(&list.args),
            _ => Self::Items,
        }
    }
}

/// Whether the node folds a list of numbers or truths, which it takes one at a time.
pub(in crate::emit) fn is_streamed(node: &Node, instance: &Instance) -> bool {
    match node.op {
        Op::Fold(_) | Op::Function(ListFunction::NimSum | ListFunction::Mex) => {
            matches!(
                instance.shape(&node.args[0]).item(),
                Shape::Integer(_) | Shape::Truth(_) | Shape::Never
            )
        }
        Op::Function(ListFunction::Len) => node.args[0].op == Op::Each,
        _ => false,
    }
}

fn factorises(op: &Op) -> bool {
    use Unary::{FactorCount, IsPrime, LeastPrime, PrimesUpTo};
    matches!(
        op,
        Op::Unary(IsPrime | FactorCount | LeastPrime | PrimesUpTo)
            | Op::Function(ListFunction::Divisors | ListFunction::PrimeFactors)
    )
}

fn logarithm(count: u64) -> u64 {
    count.max(2).ilog2().into()
}

/// The prices in one program.
#[derive(Clone, Copy)]
pub(in crate::emit) struct Prices {
    language: Language,
    /// The end of its sieve of primes, if it has one.
    sieve_end: Option<u64>,
}

impl Prices {
    pub const PASS: u64 = PASS;
    pub const CALL: u64 = CALL;
    /// What a descent adds to a call: two more calls, and keeping count of the depth.
    pub const DESCENDING: u64 = 3 * CALL;

    /// `statements` are the expressions of the problem.
    pub fn new(unit: &Unit, statements: &[&Node], bounds: &Bounds, language: Language) -> Self {
        let mut largest_factorised = None;
        for instance in &bounds.instances {
            let body = instance.def.map(|def| &unit.program.def(def).body);
            for root in body.as_ref().map_or(statements, std::slice::from_ref) {
                root.walk(&mut |node| {
                    if factorises(&node.op) {
                        let most = instance
                            .shape(&node.args[0])
                            .integer()
                            .map(|bounds| bounds.most.saturate());
                        largest_factorised = largest_factorised.max(most);
                    }
                });
            }
        }
        Self {
            language,
            sieve_end: largest_factorised.filter(|&largest| largest <= LARGEST_SIEVED as u64),
        }
    }

    /// The operations and the bytes that the program spends before it reads anything.
    pub fn start(self) -> (u64, u64) {
        let sieved = self.sieve_end.unwrap_or(0);
        (sieved * SIEVING, sieved * SIEVE_ENTRY_BYTES)
    }

    /// The memory that a value takes.
    pub fn bytes(self, size: Size) -> u64 {
        let word = if self.language == Language::Python {
            PYTHON_NUMBER_BYTES
        } else {
            WORD_BYTES
        };
        size.words
            .saturating_mul(word)
            .saturating_add(size.allocations.saturating_mul(ALLOCATION_BYTES))
    }

    /// The memory that a list may take while it is built an item at a time.
    pub fn growing_bytes(self, size: Size) -> u64 {
        self.bytes(size)
            .saturating_add(size.length.saturating_mul(WORD_BYTES * (GROWTH - 1)))
    }

    /// What one more item adds to [`Self::growing_bytes`].
    pub fn item_bytes(self, item: Size) -> u64 {
        self.bytes(item).saturating_add(WORD_BYTES * (GROWTH - 1))
    }

    pub fn reading(size: Size, is_text: bool) -> u64 {
        let each_word = if is_text {
            LETTER_READ * WORD_BYTES
        } else {
            NUMBER_READ
        };
        size.words
            .saturating_mul(each_word)
            .saturating_add(size.copying())
    }

    pub fn printing(size: Size) -> u64 {
        size.words
            .saturating_mul(NUMBER_PRINTED)
            .saturating_add(size.allocations.saturating_mul(ALLOCATION))
    }

    /// The bytes that one cell of a table or an array takes.
    fn cell_bytes(self, result: &Shape) -> u64 {
        let bytes = Layout::entry_bytes(result) as u64;
        if self.language == Language::Python {
            bytes.max(WORD_BYTES)
        } else {
            bytes
        }
    }

    /// The price of one lookup in a store that holds so many entries. An insertion costs the same.
    pub fn lookup(self, layout: &Layout, result: &Shape, key: Size, entries: u64) -> u64 {
        let packing = 2 * layout.axes().len() as u64;
        match layout {
            _ if layout.has_cells()
                && layout.cells() as u64 * self.cell_bytes(result) > CACHE_BYTES =>
            {
                packing + CACHE_MISS
            }
            Layout::Table(_) | Layout::Array(_) => packing,
            Layout::Packed(_) => packing + HASHING,
            Layout::Map => Self::map_lookup(key, entries),
        }
    }

    /// The price of a lookup in an ordered map. A comparison is assumed to scan half of the key.
    pub fn map_lookup(key: Size, entries: u64) -> u64 {
        logarithm(entries)
            .saturating_mul(TREE_LEVEL + key.scanning() / 2)
            .saturating_add(key.copying())
    }

    /// The bytes that one more entry adds to a store. An array has all its cells from the start.
    pub fn entry_bytes(self, layout: &Layout, result: &Shape, key: Size) -> u64 {
        match layout {
            Layout::Table(_) => GROWTH * self.cell_bytes(result),
            Layout::Array(_) => 0,
            Layout::Packed(_) => HASHED_ENTRY_BYTES,
            Layout::Map => self.map_entry_bytes(key),
        }
    }

    pub fn map_entry_bytes(self, entry: Size) -> u64 {
        self.bytes(entry).saturating_add(TREE_NODE_BYTES)
    }

    /// The operations and the bytes for setting up an empty store.
    pub fn opening(self, layout: &Layout, result: &Shape) -> (u64, u64) {
        let bytes = if let Layout::Array(_) = layout {
            layout.cells() as u64 * self.cell_bytes(result)
        } else {
            0
        };
        (bytes / WORD_BYTES, bytes)
    }

    /// What a step of [`ListFunction::PlacementValue`] costs. Python's masks are long integers, which are far slower.
    pub fn search_step(self) -> u64 {
        if self.language == Language::Python {
            4 * SEARCH_STEP
        } else {
            SEARCH_STEP
        }
    }

    /// What a fold costs for each item, beyond the loop.
    pub fn folding(self, op: &Op, item: Size) -> u64 {
        match op {
            Op::Fold(op) => self.arithmetic(*op, item, item),
            // A mex marks each item, and then passes over the marks.
            Op::Function(ListFunction::Mex) => 3,
            _ => item.limbs(),
        }
    }

    /// The price of setting up a mex, which either has so many flags or collects its items.
    pub fn mex(flags: Option<u64>) -> u64 {
        flags.map_or(4 * ALLOCATION, |flags| flags / (2 * WORD_BYTES))
    }

    /// The price of one operation on arguments that have been worked out.
    pub fn operation(self, op: &Op, args: &[Size], result: Size) -> u64 {
        match (op, args) {
            (_, [number]) if factorises(op) => self.factorising(op, number.bits, result),
            (Op::Unary(Unary::Not | Unary::Negate | Unary::Abs | Unary::Lowbit), [number]) => {
                number.limbs()
            }
            (Op::Unary(Unary::Isqrt), [number]) if number.limbs() > 1 => {
                number.bits * number.limbs() * CALL
            }
            (Op::Unary(_), [number]) => SHORT_FUNCTION + number.limbs(),
            (Op::Function(ListFunction::Len), _) => 1,
            (Op::Binary(Binary::Index), [_, index]) if !index.is_sequence() => PASS,
            (Op::Binary(Binary::Index), _) => result.copying(),
            (Op::Binary(Binary::In | Binary::NotIn), [_, list]) if list.is_constant => {
                CALL * logarithm(list.length)
            }
            (Op::Binary(Binary::In | Binary::NotIn), [_, list]) => {
                list.scanning().saturating_add(list.length)
            }
            (Op::Binary(op), [first, rest @ ..])
                if !first.is_sequence() && !result.is_sequence() =>
            {
                let widest = Size {
                    bits: first.bits.max(result.bits),
                    ..*first
                };
                rest.iter()
                    .map(|next| self.arithmetic(*op, widest, *next))
                    .fold(0, u64::saturating_add)
            }
            (Op::Function(ListFunction::Digits), [number, base]) => {
                result.length * 2 * self.arithmetic(Binary::Divide, *number, *base)
                    + GROWTH * result.copying()
            }
            (Op::Function(ListFunction::Sorted | ListFunction::Neighbours), [list]) => {
                let comparing = list
                    .scanning()
                    .saturating_add(list.length.saturating_mul(CALL));
                comparing
                    .saturating_mul(logarithm(list.length))
                    .saturating_add(result.copying())
            }
            (
                Op::Function(
                    ListFunction::Children | ListFunction::Distances | ListFunction::Outcomes,
                ),
                [graph, ..],
            ) => {
                let visits = graph.words.saturating_mul(CACHE_MISS / 2);
                visits
                    .saturating_add(graph.copying())
                    .saturating_add(result.copying())
            }
            (Op::Function(ListFunction::PlaceInSorted), [keys, key]) => {
                logarithm(keys.length).saturating_mul(TREE_LEVEL / 2 + key.scanning())
            }
            (Op::Function(ListFunction::Spectrum), [numbers, _]) => {
                let butterflies = result.length.saturating_mul(2 * logarithm(result.length));
                butterflies.saturating_add(numbers.length.saturating_mul(CALL))
            }
            (Op::Function(ListFunction::Unique), [list]) => {
                let each = 2 * ALLOCATION + TREE_LEVEL * logarithm(list.length) / 2;
                list.length
                    .saturating_mul(each)
                    .saturating_add(list.copying().saturating_mul(2))
            }
            _ if result.is_sequence() => result.copying().saturating_add(result.length),
            _ => args
                .iter()
                .map(|arg| arg.scanning())
                .fold(0, u64::saturating_add),
        }
    }

    fn arithmetic(self, op: Binary, left: Size, right: Size) -> u64 {
        let bits = left.bits.max(right.bits);
        let limbs = left.limbs().max(right.limbs());
        let division = match limbs {
            1 if right.is_constant => CONSTANT_DIVISION,
            1 => DIVISION,
            _ if right.bits <= LIMB_BITS => limbs * (DIVISION + limbs),
            _ => bits * limbs * CALL,
        };
        match op {
            Binary::Multiply => limbs * limbs,
            Binary::Divide | Binary::Remainder => division,
            Binary::Gcd | Binary::Iroot => bits * division.max(DIVISION),
            Binary::Power => SHORT_FUNCTION * limbs * limbs,
            // Each halving of the bits takes four products, down to a table for single bytes.
            Binary::NimMul => {
                SHORT_FUNCTION * limbs * bits.next_power_of_two().div_ceil(WORD_BYTES).pow(2)
            }
            _ => limbs,
        }
    }

    fn factorising(self, op: &Op, bits: u64, result: Size) -> u64 {
        let bits = bits.min(WORD_BITS - 1);
        // A product modulo a number past 32 bits is taken in pieces that fill the bits left over.
        let product = DIVISION
            * if bits <= LIMB_BITS {
                1
            } else {
                3 * bits.div_ceil(WORD_BITS - bits)
            };
        let test = PRIMALITY_BASES * 2 * bits * product;
        let factors = match self.sieve_end {
            Some(_) => bits / 2 * (CACHE_MISS + DIVISION) + GROWTH * ALLOCATION,
            // Pollard's rho takes about the fourth root of the number in steps.
            None => {
                TRIAL_DIVISIONS * DIVISION
                    + 2 * test
                    + (1 << bits.div_ceil(4)) * (3 * product + bits * DIVISION)
            }
        };
        match (op, self.sieve_end) {
            (Op::Unary(Unary::IsPrime | Unary::LeastPrime | Unary::PrimesUpTo), Some(_)) => {
                2 * CACHE_MISS
            }
            (Op::Unary(Unary::IsPrime), None) => test,
            (Op::Unary(Unary::PrimesUpTo), None) => {
                (1_u64 << (3 * bits).div_ceil(4)).saturating_mul(HASHING)
            }
            _ => factors + result.length * CALL * logarithm(result.length) + result.copying(),
        }
    }
}
