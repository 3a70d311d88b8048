//! A quotient by generators and relations, as the papers print it.

use super::monoid::{Element, IDENTITY, Monoid};

const LETTERS: usize = 26;

/// Generators by their numbers, ascending.
type Word = Vec<usize>;

/// Names each element by its least word: of two, the one with fewer of the last generator at which they differ.
pub(crate) struct Presentation<'m> {
    monoid: &'m Monoid,
    /// In the order of their first heaps. None is a product of the others.
    generators: Vec<Element>,
    /// The elements in the order of their names.
    order: Vec<Element>,
    names: Vec<Word>,
}

impl<'m> Presentation<'m> {
    pub(crate) fn new(monoid: &'m Monoid) -> Self {
        let origins = monoid.elements().zip(&monoid.origins).skip(1);
        let mut generators: Vec<Element> = origins
            .filter(|(_, origin)| origin.rest == 0)
            .map(|(element, _)| element)
            .collect();
        for place in (0..generators.len()).rev() {
            let spared = generators.remove(place);
            if generate(monoid, &generators, |_, _, _| ()).len() < monoid.order() {
                generators.insert(place, spared);
            }
        }
        let mut names = vec![Word::new(); monoid.order()];
        let order = generate(monoid, &generators, |product, rest, last| {
            names[usize::from(product)] = [&names[usize::from(rest)][..], &[last]].concat();
        });
        Self {
            monoid,
            generators,
            order,
            names,
        }
    }

    pub(crate) fn generators(&self) -> Vec<String> {
        (0..self.generators.len()).map(letter).collect()
    }

    /// Such as `ab^2`, or `1`.
    pub(crate) fn name(&self, element: Element) -> String {
        spelled(&self.names[usize::from(element)])
    }

    pub(crate) fn p_portion(&self) -> Vec<String> {
        self.order
            .iter()
            .filter(|&&element| self.monoid.is_lost(element))
            .map(|&lost| self.name(lost))
            .collect()
    }

    /// The name of a word's element.
    fn reduced<'w>(&self, word: impl Iterator<Item = &'w usize>) -> &Word {
        let product = word.fold(IDENTITY, |product, &number| {
            self.monoid.times(self.generators[number], product)
        });
        &self.names[usize::from(product)]
    }

    /// One relation for each minimal word that is not a name: removing any letter from it leaves a name. Applied from left to
    /// right, the relations rewrite any word to its element's name.
    pub(crate) fn relations(&self) -> Vec<String> {
        let is_name_without = |word: &[usize], place: usize| {
            let part = || word[..place].iter().chain(&word[place + 1..]);
            part().eq(self.reduced(part()))
        };
        let mut relations = Vec::new();
        for last in 0..self.generators.len() {
            let starts = self
                .order
                .iter()
                .map(|&element| &self.names[usize::from(element)]);
            for start in
                starts.take_while(|start| start.last().is_none_or(|&generator| generator <= last))
            {
                let word = [&start[..], &[last]].concat();
                let name = self.reduced(word.iter());
                if *name != word && (0..word.len()).all(|place| is_name_without(&word, place)) {
                    relations.push(format!("{} = {}", spelled(&word), spelled(name)));
                }
            }
        }
        relations
    }
}

/// The products of some generators, in the order of their least words. For each but the identity, `found` gets the
/// product, the element of its word without the last generator, and that generator's number.
fn generate(
    monoid: &Monoid,
    generators: &[Element],
    mut found: impl FnMut(Element, Element, usize),
) -> Vec<Element> {
    let mut reached = vec![IDENTITY];
    let mut is_reached: Vec<bool> = monoid
        .elements()
        .map(|element| element == IDENTITY)
        .collect();
    for (number, &generator) in generators.iter().enumerate() {
        let mut next = 0;
        while let Some(&rest) = reached.get(next) {
            let product = monoid.times(generator, rest);
            if !std::mem::replace(&mut is_reached[usize::from(product)], true) {
                found(product, rest, number);
                reached.push(product);
            }
            next += 1;
        }
    }
    reached
}

/// `a` to `z`, then `a1` to `z1`, and so on.
fn letter(number: usize) -> String {
    let letter = char::from(b'a' + (number % LETTERS) as u8);
    if number < LETTERS {
        letter.into()
    } else {
        format!("{letter}{}", number / LETTERS)
    }
}

fn spelled(word: &[usize]) -> String {
    let power = |same: &[usize]| match same.len() {
        1 => letter(same[0]),
        exponent => format!("{}^{exponent}", letter(same[0])),
    };
    if word.is_empty() {
        "1".into()
    } else {
        word.chunk_by(|a, b| a == b).map(power).collect()
    }
}
