//! A family's variables, seen as one list of entries and some parameters.

use crate::base::{Budget, Result};
use crate::ir::{Args, Function, ListFunction, Machine, Node, Op, Position, Sort, Value};
use crate::law::Subject;
use crate::law::gather::Scope;

/// No entry or parameter of a table is larger, which keeps every feature within 32 bits.
pub(super) const LARGEST_ENTRY: i64 = 1 << 10;
/// No list that is longer than an attack's random ones joins a table, since a law could be patched to fit it unnoticed.
const LONGEST_TABLED: usize = 32;

/// A position. The entries of a word are the places of its letters in the alphabet.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::law) struct Sample {
    pub entries: Vec<i64>,
    pub parameters: Vec<i64>,
}

impl Sample {
    /// A copy with `change` made to it.
    pub(in crate::law) fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut sample = self.clone();
        change(&mut sample);
        sample
    }

    /// Whether it may join a table.
    pub(in crate::law) fn is_small(&self) -> bool {
        let mut numbers = self.entries.iter().chain(&self.parameters);
        self.entries.len() <= LONGEST_TABLED && numbers.all(|&number| number <= LARGEST_ENTRY)
    }

    /// A measure by which there are finitely many smaller samples.
    pub(in crate::law) fn weight(&self) -> i128 {
        self.entries
            .iter()
            .map(|&entry| i128::from(entry) + 1)
            .chain(self.parameters.iter().map(|&parameter| parameter.into()))
            .sum()
    }
}

pub(in crate::law) struct Layout<'a> {
    pub subject: &'a Subject<'a>,
    pub form: Form,
    /// The variables that are parameters.
    pub parameters: Vec<usize>,
    pub scope: Scope<'a>,
}

/// Which variables hold the entries.
pub(in crate::law) enum Form {
    List(usize),
    Word(usize, Vec<char>),
    /// One variable for each.
    Spread(Vec<usize>),
}

impl<'a> Layout<'a> {
    /// The layout of a family with just one list or word, or with several integers that moves change.
    pub(in crate::law) fn new(subject: &'a Subject<'a>, budget: &Budget) -> Result<Option<Self>> {
        let sorts = &subject.family.sorts;
        let (mut parameters, sequences): (Vec<_>, Vec<_>) =
            (0..sorts.len()).partition(|&at| sorts[at] == Sort::Integer);
        if sequences.len() > 1 || sorts.is_empty() {
            return Ok(None);
        }
        let scope = Scope::of_lists(subject, budget)?;
        let form = match sequences
            .first()
            .map(|&variable| (variable, &sorts[variable]))
        {
            Some((variable, Sort::Word(letters))) if !letters.is_empty() => {
                Form::Word(variable, letters.chars().collect())
            }
            Some((_, Sort::Word(_))) => return Ok(None),
            Some((variable, _)) => Form::List(variable),
            None => {
                let moves = |variable: &mut usize| {
                    scope.slice.as_ref().is_none_or(|slice| {
                        !subject
                            .program
                            .is_carried(slice.game, slice.slots[*variable])
                    })
                };
                let entries: Vec<usize> = parameters.extract_if(.., moves).collect();
                if entries.len() < 2 {
                    return Ok(None);
                }
                Form::Spread(entries)
            }
        };
        Ok(Some(Self {
            subject,
            form,
            parameters,
            scope,
        }))
    }

    pub(in crate::law) fn fixed_length(&self) -> Option<usize> {
        if let Form::Spread(variables) = &self.form {
            Some(variables.len())
        } else {
            None
        }
    }

    /// The entries as a list of numbers, if one variable holds them.
    pub(in crate::law) fn list(&self) -> Option<Node> {
        match &self.form {
            Form::List(variable) => Some(Node::slot(*variable)),
            Form::Word(variable, letters) => {
                let alphabet = Node::constant(Value::text(String::from_iter(letters)));
                let code = Node::built(
                    Op::Function(ListFunction::IndexOf),
                    vec![alphabet, Node::slot(1)],
                );
                let codes = Node::each(code, [Node::slot(0).looped("c", 1)]);
                let function = Function::built("codes", vec!["word".into()], codes);
                Some(Node::apply(function, vec![Node::slot(*variable)]))
            }
            Form::Spread(_) => None,
        }
    }

    /// The family's variables, if all are integers.
    pub(in crate::law) fn integers(&self, sample: &Sample) -> Vec<i64> {
        let mut entries = sample.entries.iter();
        let mut parameters = sample.parameters.iter();
        let next = |variable| match self.parameters.contains(&variable) {
            true => parameters.next(),
            false => entries.next(),
        };
        (0..self.subject.family.sorts.len())
            .filter_map(next)
            .copied()
            .collect()
    }

    pub(in crate::law) fn largest_entry(&self) -> i64 {
        if let Form::Word(_, letters) = &self.form {
            letters.len() as i64 - 1
        } else {
            i64::MAX
        }
    }

    /// Whether the sample can be written as the family's variables.
    pub(in crate::law) fn holds(&self, sample: &Sample) -> bool {
        self.fixed_length()
            .is_none_or(|length| length == sample.entries.len())
            && sample
                .entries
                .iter()
                .all(|entry| (0..=self.largest_entry()).contains(entry))
    }

    /// The family's variables, for a sample that is a member.
    pub(in crate::law) fn values(&self, sample: &Sample) -> Result<Args> {
        let mut values: Args = self.subject.family.sorts.iter().map(|_| 0.into()).collect();
        self.parameters
            .iter()
            .zip(&sample.parameters)
            .for_each(|(&variable, &number)| values[variable] = number.into());
        let entries = sample.entries.iter().copied();
        match &self.form {
            Form::List(variable) => values[*variable] = Value::integers(entries)?,
            Form::Word(variable, letters) => {
                values[*variable] = Value::text(
                    entries
                        .map(|entry| letters[entry as usize])
                        .collect::<String>(),
                )
            }
            Form::Spread(variables) => variables
                .iter()
                .zip(entries)
                .for_each(|(&at, number)| values[at] = number.into()),
        }
        Ok(values)
    }

    /// The sample with these variables, if they are of the right sorts and fit machine words.
    pub(in crate::law) fn sample(&self, values: &[Value]) -> Option<Sample> {
        let words = |variables: &[usize]| {
            variables
                .iter()
                .map(|&at| values[at].word())
                .collect::<Option<Vec<_>>>()
        };
        let entries = match &self.form {
            Form::List(variable) => values[*variable]
                .iter()
                .ok()?
                .map(|entry| entry.word())
                .collect(),
            Form::Word(variable, letters) => {
                let place = |letter| {
                    letters
                        .iter()
                        .position(|&known| known == letter)
                        .map(|place| place as i64)
                };
                values[*variable].as_str()?.chars().map(place).collect()
            }
            Form::Spread(variables) => words(variables),
        };
        Some(Sample {
            entries: entries?,
            parameters: words(&self.parameters)?,
        })
    }

    /// The member that the sample names, if there is one.
    pub(in crate::law) fn member(
        &self,
        sample: &Sample,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        budget.spend(8 + sample.entries.len() as u64)?;
        if !self.holds(sample) {
            return Ok(None);
        }
        self.subject.family.at_values(
            &mut Machine::new(self.subject.program, budget),
            self.values(sample)?,
        )
    }
}
