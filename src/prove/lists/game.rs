//! A position of unknown size, its moves, and the law at both.

use super::logic::{Number, Term, Terms};
use super::reader::{Frame, Reader, bind, frame_of};
use super::sequence::{Kind, Sequence, Symbol, unreadable};
use crate::base::{Budget, Error, Result};
use crate::ir::{Binary, ListFunction, Node, Op, Program, Sort, Written};
use crate::prove::Claim;

/// A variable of the family, by the names of its unknowns.
pub(super) enum Variable {
    Integer(Term),
    /// The letters of a word are code points, and a list has none.
    Sequence {
        length: Term,
        array: u32,
        letters: Vec<Number>,
    },
}

/// What a loop of a move chooses.
#[derive(Clone)]
pub(super) enum Choice {
    /// A number from `first` to before `end`.
    Number {
        unknown: Term,
        first: Term,
        end: Term,
    },
    /// Some places of a list: those at which the array is positive.
    Subset { array: u32 },
}

/// One form of move.
pub(super) struct Move {
    pub choices: Vec<Choice>,
    /// That the choices pass the clauses, and that the option lies in the domain.
    pub is_legal: Term,
    /// The family's variables in each component of the option.
    pub components: Vec<Vec<Symbol>>,
    /// The law at the option.
    pub law: Term,
}

pub(super) struct Game<'a> {
    pub terms: &'a Terms,
    pub variables: Vec<Variable>,
    pub symbols: Vec<Symbol>,
    pub is_valid: Term,
    /// A truth if it is for the winner, and else a number.
    pub law: Term,
    pub is_for_winner: bool,
    pub misere: bool,
    /// An unknown for a value that some option should have.
    pub target: Term,
    pub moves: Vec<Move>,
    /// Conditions under which the rules or the law meet a fault.
    pub faults: Vec<Term>,
    /// Conditions under which a move leads out of the family.
    pub exits: Vec<Term>,
}

/// Reads the moves into a game.
struct MoveReader<'a, 'g> {
    reader: Reader<'a>,
    claim: &'a Claim,
    rules: &'a Written,
    game: &'g mut Game<'a>,
    choices: Vec<Choice>,
}

/// That a number may be an entry of a list or a word with these letters.
fn is_entry(entry: Term, letters: &[Number], terms: &Terms) -> Term {
    match letters {
        [] => terms.natural(entry),
        _ => terms.or(letters
            .iter()
            .map(|&letter| terms.equal(entry, terms.constant(letter)))),
    }
}

impl Variable {
    pub(super) fn new(sort: &Sort, terms: &Terms) -> Self {
        let letters: Vec<Number> = match sort {
            Sort::Integer => return Self::Integer(terms.unknown()),
            Sort::List => Vec::new(),
            Sort::Word(letters) => letters
                .chars()
                .map(|letter| u32::from(letter).into())
                .collect(),
        };
        Self::Sequence {
            length: terms.unknown(),
            array: terms.array(|entry| is_entry(entry, &letters, terms)),
            letters,
        }
    }

    /// The integer, or the length.
    pub(super) fn size(&self) -> Term {
        match *self {
            Self::Integer(size) | Self::Sequence { length: size, .. } => size,
        }
    }

    pub(super) fn symbol(&self, terms: &Terms) -> Symbol {
        match self {
            Self::Integer(unknown) => Symbol::Number(*unknown),
            Self::Sequence {
                length,
                array,
                letters,
            } => {
                let kind = if letters.is_empty() {
                    Kind::Numbers
                } else {
                    Kind::Word
                };
                Sequence::whole(kind, *length, |place| terms.entry(*array, place), terms).into()
            }
        }
    }

    /// That a symbol is a value of this variable's sort.
    fn admits(&self, symbol: &Symbol, terms: &Terms) -> Result<Term> {
        let Self::Sequence { letters, .. } = self else {
            return Ok(terms.natural(symbol.number()?));
        };
        let sequence = symbol.sequence(terms)?;
        if sequence.kind != self.symbol(terms).sequence(terms)?.kind {
            return Err(unreadable("a move that changes the kind of an argument"));
        }
        Ok(!sequence.any(|entry| !is_entry(entry, letters, terms), terms))
    }
}

/// That a game's arguments lie in its domain.
fn admission(reader: &mut Reader, rules: &Written, args: &[Symbol]) -> Result<Term> {
    let terms = reader.terms;
    let are_natural = terms.and(
        args.iter()
            .filter_map(|arg| arg.number().ok())
            .map(|number| terms.natural(number)),
    );
    let Some(domain) = &rules.domain else {
        return Ok(are_natural);
    };
    let holds = reader.under(are_natural, |reader| {
        reader.truth(domain, &frame_of(args, rules.slots))
    })?;
    Ok(terms.and([are_natural, holds]))
}

impl<'a> Game<'a> {
    pub(super) fn read(
        program: &'a Program,
        claim: &'a Claim,
        sorts: &[Sort],
        misere: bool,
        terms: &'a Terms,
        budget: &'a Budget,
    ) -> Result<Self> {
        let rules = program
            .game(claim.slice.game)
            .written()
            .ok_or_else(|| unreadable("a built-in game"))?;
        let mut reader = Reader::new(program, terms, budget);
        let variables: Vec<Variable> = sorts
            .iter()
            .map(|sort| Variable::new(sort, terms))
            .collect();
        let target = terms.unknown();
        let symbols: Vec<Symbol> = variables
            .iter()
            .map(|variable| variable.symbol(terms))
            .collect();
        let mut args = claim
            .slice
            .args
            .iter()
            .map(|arg| reader.constant(arg))
            .collect::<Result<Vec<_>>>()?;
        for (&slot, symbol) in claim.slice.slots.iter().zip(&symbols) {
            args[slot] = symbol.clone();
        }
        reader.path.extend(
            variables
                .iter()
                .map(|variable| terms.natural(variable.size())),
        );
        let is_admitted = admission(&mut reader, rules, &args)?;
        reader.path.push(is_admitted);
        let (law, kind) = reader.call(&claim.law, &symbols)?.item(terms)?;
        if kind == Kind::Letters || misere && kind != Kind::Truths {
            return Err(unreadable("a law of this kind"));
        }
        let mut game = Self {
            terms,
            variables,
            symbols,
            is_valid: terms.and(reader.path.iter().copied()),
            law,
            is_for_winner: kind == Kind::Truths,
            misere,
            target,
            moves: Vec::new(),
            faults: Vec::new(),
            exits: Vec::new(),
        };
        reader.path = vec![game.is_valid];
        let mut moves = MoveReader {
            reader,
            claim,
            rules,
            game: &mut game,
            choices: Vec::new(),
        };
        for each in &rules.as_written {
            let (clauses, option) = each.clauses();
            moves.clauses(clauses, option, frame_of(&args, rules.slots))?;
        }
        game.faults = moves.reader.faults;
        Ok(game)
    }
}

impl MoveReader<'_, '_> {
    fn under(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.reader.path.push(condition);
        work(self)?;
        self.reader.path.pop();
        Ok(())
    }

    fn clauses(&mut self, clauses: &[Node], option: &Node, mut frame: Frame) -> Result<()> {
        let terms = self.reader.terms;
        let Some((clause, rest)) = clauses.split_first() else {
            return self.options(option, &frame);
        };
        let source = &clause.args[0];
        let pattern = match &clause.op {
            Op::For(pattern) => pattern,
            Op::Let(pattern) => {
                bind(pattern, self.reader.symbol(source, &frame)?, &mut frame)?;
                return self.clauses(rest, option, frame);
            }
            _ => {
                let condition = self.reader.truth(source, &frame)?;
                return self.under(condition, |moves| moves.clauses(rest, option, frame));
            }
        };
        let (choice, is_offered, symbol) = if source.is_range() {
            let [first, end] = self.reader.ends(source, &frame)?;
            let unknown = terms.unknown();
            let is_within = terms.and([terms.at_most(first, unknown), terms.less(unknown, end)]);
            (
                Choice::Number {
                    unknown,
                    first,
                    end,
                },
                is_within,
                Symbol::Number(unknown),
            )
        } else if source.op == Op::Function(ListFunction::Subsets) {
            let all = self.reader.numbers(&source.args[0], &frame)?;
            let array = terms.new_name();
            (
                Choice::Subset { array },
                Term::TRUE,
                all.keeping(|place| terms.positive(terms.entry(array, place)), terms)
                    .into(),
            )
        } else {
            let all = self.reader.symbol(source, &frame)?;
            if let Symbol::Tuple(items) = &all {
                for item in items.iter() {
                    bind(pattern, item.clone(), &mut frame)?;
                    self.clauses(rest, option, frame.clone())?;
                }
                return Ok(());
            }
            let all = all.sequence(terms)?;
            let all = all.in_any_order();
            let unknown = terms.unknown();
            let choice = Choice::Number {
                unknown,
                first: terms.constant(0),
                end: all.span,
            };
            (
                choice,
                all.keeps(unknown, terms),
                all.kind.symbol(all.at(unknown, terms), terms),
            )
        };
        bind(pattern, symbol, &mut frame)?;
        self.choices.push(choice);
        self.under(is_offered, |moves| moves.clauses(rest, option, frame))?;
        self.choices.pop();
        Ok(())
    }

    fn options(&mut self, option: &Node, frame: &Frame) -> Result<()> {
        if option.op == Op::If {
            let condition = self.reader.truth(&option.args[0], frame)?;
            self.under(condition, |moves| moves.options(&option.args[1], frame))?;
            return self.under(!condition, |moves| moves.options(&option.args[2], frame));
        }
        let terms = self.reader.terms;
        let slice = &self.claim.slice;
        let mut calls = Vec::new();
        Self::calls(&mut self.reader, self.claim, option, frame, &mut calls)?;
        let mut conditions = self.reader.path[1..].to_vec();
        for args in &calls {
            let is_admitted = admission(&mut self.reader, self.rules, args)?;
            if !self.reader.is_sure(is_admitted)? {
                conditions.push(is_admitted);
            }
        }
        let is_legal = terms.and(conditions);

        let mut stays = Vec::new();
        let mut components = Vec::new();
        let mut laws = Vec::new();
        for args in &calls {
            for slot in (0..args.len()).filter(|slot| !slice.slots.contains(slot)) {
                stays.push(
                    self.reader
                        .constant(&slice.args[slot])?
                        .equals(&args[slot], terms)?,
                );
            }
            let symbols: Vec<Symbol> = slice.slots.iter().map(|&slot| args[slot].clone()).collect();
            for (variable, symbol) in self.game.variables.iter().zip(&symbols) {
                stays.push(variable.admits(symbol, terms)?);
            }
            // The option is a member of the family, at all of which the law is shown to meet no fault.
            let faults = self.reader.faults.len();
            let law = self
                .reader
                .under(is_legal, |reader| reader.call(&self.claim.law, &symbols))?;
            self.reader.faults.truncate(faults);
            laws.push(if self.game.is_for_winner {
                law.truth()?
            } else {
                law.number()?
            });
            components.push(symbols);
        }
        let law = match (self.game.is_for_winner, &laws[..]) {
            (false, _) => terms.xor(laws),
            (true, []) if self.game.misere => Term::TRUE,
            (true, []) => Term::FALSE,
            (true, &[only]) => only,
            (true, _) => {
                return Err(Error::limit(
                    "a move leaves a sum, whose winner the winners of its parts do not tell",
                ));
            }
        };
        self.game
            .exits
            .push(terms.and([self.game.is_valid, is_legal, !terms.and(stays)]));
        self.game.moves.push(Move {
            choices: self.choices.clone(),
            is_legal,
            components,
            law,
        });
        Ok(())
    }

    /// Adds the arguments of each component of a position.
    fn calls(
        reader: &mut Reader,
        claim: &Claim,
        position: &Node,
        frame: &Frame,
        calls: &mut Vec<Vec<Symbol>>,
    ) -> Result<()> {
        match &position.op {
            Op::End => {}
            Op::Game(game) if *game == claim.slice.game => {
                calls.push(reader.symbols(&position.args, frame)?)
            }
            Op::Game(_) => return Err(unreadable("a move to another game")),
            Op::Binary(Binary::Add) => {
                for part in &position.args {
                    Self::calls(reader, claim, part, frame, calls)?;
                }
            }
            Op::Def(id) => {
                let args = reader.symbols(&position.args, frame)?;
                reader.inside(reader.program.def(*id), &args, |reader, body, frame| {
                    Self::calls(reader, claim, body, frame, calls)
                })?;
            }
            _ => return Err(unreadable("an option of this form")),
        }
        Ok(())
    }
}
