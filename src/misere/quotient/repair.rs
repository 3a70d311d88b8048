//! Enlarges a candidate quotient so that it is right at its least failure (Plambeck and Siegel, 2008).
//!
//! The monoid is multiplied by cyclic ones that count some of the failure's heaps, until the failure is the least
//! position of its element. Each element is then labelled by the options of its least position, and those that nothing
//! tells apart are merged. The result is right up to the failure, and at it.

use rustc_hash::FxHashMap;

use super::monoid::{Candidate, Element, Monoid, Origin, least_position};
use crate::base::{Budget, Error, Result};
use crate::misere::heaps::{Heap, Heaps};

/// The largest order of a candidate. Its table takes 512 MiB.
const MOST_ELEMENTS: usize = 1 << 14;
/// The largest order of the product of the counters.
const MOST_COUNTS: usize = 1 << 11;
const UNREACHED: u32 = u32::MAX;

/// Counts one heap up to `index`, and from there on modulo `period`.
#[derive(Clone, Copy)]
struct Counter {
    heap: Heap,
    index: usize,
    period: usize,
}

impl Counter {
    /// A counter that tells `copies` from all fewer.
    ///
    /// Nearly every element of a quotient has the period 1 or 2. A longer period shows as failures with ever more copies of
    /// one heap, so larger counts get a period with more divisors.
    fn new(heap: Heap, copies: usize) -> Self {
        let period = match copies {
            0..6 => 2,
            6..12 => 4,
            _ => 12,
        };
        Self {
            heap,
            index: copies,
            period,
        }
    }

    fn size(&self) -> usize {
        self.index + self.period
    }

    fn add(&self, left: usize, right: usize) -> usize {
        let sum = left + right;
        if sum < self.size() {
            sum
        } else {
            self.index + (sum - self.index) % self.period
        }
    }
}

/// An element of the product.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Counted {
    element: Element,
    counts: u16,
}

/// The part of a monoid times its counters that positions reach.
struct Product<'m> {
    monoid: &'m Monoid,
    /// The order of the product of the counters, and its table.
    span: usize,
    sums: Vec<u16>,
    images: Vec<Counted>,
    /// In the order of their least positions.
    members: Vec<Counted>,
    origins: Vec<Origin>,
    /// The place of each element among the members.
    places: Vec<u32>,
    /// The heaps whose images no earlier heaps generate.
    generators: Vec<Heap>,
}

/// The next candidate, given that this one labels all positions less than `failure` rightly.
pub(super) fn repaired(
    heaps: &Heaps,
    candidate: &Candidate,
    failure: &[Heap],
    budget: &Budget,
) -> Result<Candidate> {
    let mut counters = Vec::new();
    loop {
        let product = Product::new(candidate, &counters, budget)?;
        // The least position with the failure's image. Counting the last heap at which they differ tells them apart.
        let rival: Vec<Heap> =
            least_position(&product.origins, product.place(product.image(failure))).collect();
        let shared = failure
            .iter()
            .zip(&rival)
            .take_while(|(left, right)| left == right)
            .count();
        let Some(&heap) = failure.get(shared) else {
            let lost = product.labels(heaps, budget)?;
            return product.merged(&lost, budget);
        };
        counters.push(Counter::new(
            heap,
            failure.iter().filter(|&&other| other == heap).count(),
        ));
    }
}

fn too_large() -> Error {
    Error::limit(format!(
        "the search for the quotient needs a monoid of more than {MOST_ELEMENTS} elements"
    ))
}

impl<'m> Product<'m> {
    fn new(
        Candidate { monoid, images }: &'m Candidate,
        counters: &[Counter],
        budget: &Budget,
    ) -> Result<Self> {
        let mut images: Vec<Counted> = images
            .iter()
            .map(|&element| Counted { element, counts: 0 })
            .collect();
        let mut span = 1;
        let mut sums = vec![0];
        for counter in counters {
            let wider = span * counter.size();
            if wider > MOST_COUNTS {
                return Err(too_large());
            }
            budget.reserve((wider * wider) as u64, size_of::<u16>())?;
            let sum = |left: usize, right: usize| {
                sums[left % span * span + right % span]
                    + (span * counter.add(left / span, right / span)) as u16
            };
            sums = (0..wider * wider)
                .map(|cell| sum(cell / wider, cell % wider))
                .collect();
            images[counter.heap as usize].counts = span as u16;
            span = wider;
        }
        budget.reserve((monoid.order() * span) as u64, size_of::<u32>())?;
        let mut product = Self {
            monoid,
            span,
            sums,
            images,
            members: vec![Counted::default()],
            origins: vec![Origin::default()],
            places: vec![UNREACHED; monoid.order() * span],
            generators: Vec::new(),
        };
        product.places[0] = 0;
        product.generate(budget).map(|()| product)
    }

    fn generate(&mut self, budget: &Budget) -> Result<()> {
        for heap in 0..self.images.len() as Heap {
            let image = self.images[heap as usize];
            if self.places[self.cell(image)] != UNREACHED {
                continue;
            }
            self.generators.push(heap);
            let mut rest = 0;
            while let Some(&member) = self.members.get(rest) {
                let larger = self.times(member, image);
                let cell = self.cell(larger);
                if self.places[cell] == UNREACHED {
                    budget.grow(&mut self.origins, 1)?;
                    self.places[cell] = self.members.len() as u32;
                    self.members.push(larger);
                    self.origins.push(Origin {
                        rest: rest as u32,
                        heap,
                    });
                }
                rest += 1;
            }
            budget.spend(1 + rest as u64 / 8)?;
        }
        Ok(())
    }

    fn cell(&self, member: Counted) -> usize {
        usize::from(member.counts) * self.monoid.order() + usize::from(member.element)
    }

    fn place(&self, member: Counted) -> usize {
        self.places[self.cell(member)] as usize
    }

    #[inline]
    fn times(&self, left: Counted, right: Counted) -> Counted {
        Counted {
            element: self.monoid.times(right.element, left.element),
            counts: self.sums[usize::from(right.counts) * self.span + usize::from(left.counts)],
        }
    }

    fn image(&self, sum: &[Heap]) -> Counted {
        sum.iter().fold(Counted::default(), |product, &heap| {
            self.times(product, self.images[heap as usize])
        })
    }

    /// For each member, whether its least position has a move, and none to a member that is labelled lost.
    fn labels(&self, heaps: &Heaps, budget: &Budget) -> Result<Vec<bool>> {
        let mut options = vec![Vec::new(); self.images.len()];
        for &heap in &self.generators {
            let images = &mut options[heap as usize];
            heaps.each_option(heap, budget, |sum| images.push(self.image(sum)))?;
            images.sort_unstable();
            images.dedup();
        }
        let mut lost = vec![false; self.members.len()];
        for member in 1..self.members.len() {
            let mut tried = 0;
            let mut later = Counted::default();
            let mut prefix = member;
            let mut is_won = false;
            while prefix != 0 && !is_won {
                let Origin { rest, heap } = self.origins[prefix];
                let others = self.times(self.members[rest as usize], later);
                is_won = options[heap as usize]
                    .iter()
                    .any(|&option| lost[self.place(self.times(option, others))]);
                tried += options[heap as usize].len();
                later = self.times(later, self.images[heap as usize]);
                prefix = rest as usize;
            }
            budget.spend(1 + tried as u64 / 8)?;
            lost[member] = !is_won;
        }
        Ok(lost)
    }

    /// Numbers the classes of members that no multiplier tells apart, in the order of their first members (Moore, 1956).
    fn classes(&self, lost: &[bool], budget: &Budget) -> Result<Vec<u32>> {
        budget.reserve(
            (self.members.len() * self.generators.len()) as u64,
            size_of::<u32>(),
        )?;
        let action = |&heap: &Heap| -> Vec<u32> {
            self.members
                .iter()
                .map(|&member| self.place(self.times(member, self.images[heap as usize])) as u32)
                .collect()
        };
        let actions: Vec<Vec<u32>> = self.generators.iter().map(action).collect();
        let mut classes: Vec<u32> = lost.iter().map(|&lost| lost.into()).collect();
        let mut numbers = FxHashMap::default();
        let mut idle = 0;
        for action in actions.iter().cycle() {
            budget.spend(1 + classes.len() as u64 / 4)?;
            let before = numbers.len();
            numbers.clear();
            let number = |(&class, &product): (&u32, &u32)| {
                let next = numbers.len() as u32;
                *numbers
                    .entry(u64::from(class) << 32 | u64::from(classes[product as usize]))
                    .or_insert(next)
            };
            classes = classes.iter().zip(action).map(number).collect();
            if numbers.len() > MOST_ELEMENTS {
                return Err(too_large());
            }
            idle = if numbers.len() == before { idle + 1 } else { 0 };
            if idle == actions.len() {
                break;
            }
        }
        Ok(classes)
    }

    /// The reduced monoid, which has one element for each class.
    fn merged(&self, lost: &[bool], budget: &Budget) -> Result<Candidate> {
        let classes = self.classes(lost, budget)?;
        let class = |member: Counted| classes[self.place(member)] as Element;
        let mut firsts = Vec::new();
        for (place, &class) in classes.iter().enumerate() {
            if class as usize == firsts.len() {
                firsts.push(place);
            }
        }
        let order = firsts.len();
        let origin = |&first: &usize| Origin {
            rest: classes[self.origins[first].rest as usize],
            ..self.origins[first]
        };
        let origins: Vec<Origin> = firsts.iter().map(origin).collect();
        budget.reserve((order * order) as u64, size_of::<Element>())?;
        let mut table = Vec::with_capacity(order * order);
        table.extend(0..order as Element);
        for same_heap in origins[1..].chunk_by(|a, b| a.heap == b.heap) {
            let image = self.images[same_heap[0].heap as usize];
            let action: Vec<Element> = firsts
                .iter()
                .map(|&first| class(self.times(self.members[first], image)))
                .collect();
            for &Origin { rest, .. } in same_heap {
                budget.spend(1 + order as u64 / 32)?;
                let start = table.len();
                table.extend_from_within(rest as usize * order..(rest as usize + 1) * order);
                table[start..]
                    .iter_mut()
                    .for_each(|product| *product = action[usize::from(*product)]);
            }
        }
        let monoid = Monoid {
            table,
            lost: firsts.iter().map(|&first| lost[first]).collect(),
            origins,
        };
        Ok(Candidate {
            monoid: monoid.into(),
            images: self.images.iter().map(|&image| class(image)).collect(),
        })
    }
}
