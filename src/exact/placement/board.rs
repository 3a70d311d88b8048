//! The arguments of a position, seen as cells that each have a few states.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::operators::bits_of;
use super::path::Path;
use super::term::{Evaluated, Item, Literal, OPENING, Reading, States, Stuck, Term};
use crate::ir::Value;

/// A board with more cells has more moves than can be searched.
pub(super) const MOST_CELLS: usize = 1 << 12;

/// A cell, and the state that a move puts it in.
pub(super) type Write = (usize, usize);

/// How the lists among the arguments are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lists {
    /// A list keeps its length, and each entry is a cell.
    AsRows,
    /// Elements come or go, and each is a cell that says whether it is there.
    AsSets,
}

enum Layout {
    Cell(usize),
    Row { parts: Vec<Layout>, is_text: bool },
    Set(Set),
    Bits(Vec<usize>),
}

#[derive(Default)]
struct Set {
    /// Each element with its cell, in the order of the opening position.
    elements: Vec<(Value, usize)>,
    /// The places in `elements` of those that equal a value.
    places: FxHashMap<Value, SmallVec<[usize; 1]>>,
}

/// The states of every cell, from the one in the opening position.
#[derive(Default)]
struct Cells {
    states: Vec<Vec<Value>>,
    has_grown: bool,
}

pub(super) struct Board {
    /// The arguments that moves change, by their places.
    layouts: Vec<(usize, Layout)>,
    opening: Vec<Value>,
    cells: Cells,
}

impl Cells {
    fn add(&mut self, states: Vec<Value>) -> Evaluated<usize> {
        if self.states.len() == MOST_CELLS {
            return Err(Stuck::Opaque);
        }
        self.states.push(states);
        self.has_grown = true;
        Ok(self.states.len() - 1)
    }

    fn add_element(&mut self, set: &mut Set, element: Value, is_there: bool) -> Evaluated<()> {
        // An element that is not there at first is added only once a move puts it there.
        let states = if is_there {
            vec![true]
        } else {
            vec![false, true]
        };
        let cell = self.add(states.into_iter().map(Value::Bool).collect())?;
        set.places
            .entry(element.clone())
            .or_default()
            .push(set.elements.len());
        set.elements.push((element, cell));
        Ok(())
    }

    fn add_bit(&mut self, is_set: bool) -> Evaluated<usize> {
        self.add(vec![i64::from(is_set).into()])
    }

    fn layout(&mut self, value: &Value, lists: Lists) -> Evaluated<Layout> {
        Ok(match value {
            Value::List(list) if lists == Lists::AsSets => {
                let mut set = Set::default();
                for element in &list.items {
                    self.add_element(&mut set, element.clone(), true)?;
                }
                Layout::Set(set)
            }
            Value::List(list) => {
                let parts = list.items.iter().map(|item| self.layout(item, lists));
                Layout::Row {
                    parts: parts.collect::<Evaluated<_>>()?,
                    is_text: false,
                }
            }
            Value::Text(_) => {
                let parts = value
                    .iter()?
                    .map(|letter| self.add(vec![letter]).map(Layout::Cell));
                Layout::Row {
                    parts: parts.collect::<Evaluated<_>>()?,
                    is_text: true,
                }
            }
            Value::Int(_) | Value::Bool(_) => Layout::Cell(self.add(vec![value.clone()])?),
            Value::Range(_) | Value::Position(_) => return Err(Stuck::Opaque),
        })
    }

    fn reading(&self, cell: usize) -> Reading {
        Reading {
            cell,
            values: self.states[cell][..].into(),
        }
    }

    fn state_of(&self, cell: usize, value: &Value) -> Option<usize> {
        self.states[cell].iter().position(|state| state == value)
    }

    /// The literal that an element of a set is there.
    fn presence(&self, cell: usize) -> Literal {
        let is_there_at_first = self.states[cell][0] == Value::Bool(true);
        Literal {
            cell,
            states: if is_there_at_first {
                OPENING
            } else {
                OPENING << 1
            },
        }
    }

    fn term(&self, layout: &Layout) -> Term {
        match layout {
            Layout::Cell(cell) => Term::Reading(self.reading(*cell)),
            Layout::Row { parts, is_text } => Term::sequence(
                parts.iter().map(|part| self.term(part).into()).collect(),
                *is_text,
            ),
            Layout::Set(set) => {
                let item = |(element, cell): &(Value, usize)| Item {
                    guard: [self.presence(*cell)].into(),
                    term: Term::Known(element.clone()),
                };
                Term::sequence(set.elements.iter().map(item).collect(), false)
            }
            Layout::Bits(cells) => Term::Bits(
                cells
                    .iter()
                    .map(|&cell| Term::Reading(self.reading(cell)))
                    .collect(),
            ),
        }
    }

    /// Records that a cell gets a value. It fails unless the cell had that value or its opening one, so that no cell
    /// changes twice.
    fn write(
        &mut self,
        cell: usize,
        value: Value,
        path: &Path,
        writes: &mut Vec<Write>,
    ) -> Evaluated<()> {
        let state = self
            .state_of(cell, &value)
            .unwrap_or(self.states[cell].len());
        if state == self.states[cell].len() {
            self.states[cell].push(value);
            self.has_grown = true;
        }
        // A cell that was added on this path is not yet among its assumptions.
        let allowed = path.allowed.get(cell).copied().unwrap_or(OPENING);
        if state >= States::BITS as usize || allowed & !(OPENING | 1 << state) != 0 {
            return Err(Stuck::Opaque);
        }
        if state > 0 {
            writes.push((cell, state));
        }
        Ok(())
    }

    fn change_cell(
        &mut self,
        cell: usize,
        new: &Term,
        path: &mut Path,
        writes: &mut Vec<Write>,
    ) -> Evaluated<()> {
        if let Term::Reading(reading) = new
            && reading.cell == cell
            && self.states[cell].starts_with(&reading.values)
        {
            return Ok(());
        }
        path.note_order(new);
        match path.known(new)? {
            value @ (Value::Int(_) | Value::Bool(_) | Value::Text(_)) => {
                self.write(cell, value, path, writes)
            }
            _ => Err(Stuck::Opaque),
        }
    }

    fn change(
        &mut self,
        layout: &mut Layout,
        new: &Term,
        path: &mut Path,
        writes: &mut Vec<Write>,
    ) -> Evaluated<()> {
        match layout {
            Layout::Cell(cell) => self.change_cell(*cell, new, path, writes),
            Layout::Row { parts, is_text } => {
                let row = path.sequence(new)?;
                let terms = path.in_order(&row)?;
                if row.is_text != *is_text || terms.len() != parts.len() {
                    return Err(Stuck::Opaque);
                }
                let mut pairs = parts.iter_mut().zip(&terms);
                pairs.try_for_each(|(part, term)| self.change(part, term, path, writes))
            }
            Layout::Bits(cells) => {
                let bits = match bits_of(new) {
                    Some(bits) => Some(bits),
                    None => bits_of(&Term::Known(path.known(new)?)),
                };
                let mut bits = bits.ok_or(Stuck::Opaque)?;
                while cells.len() < bits.len() {
                    cells.push(self.add_bit(false)?);
                }
                bits.resize(cells.len(), Term::Known(0.into()));
                let mut pairs = cells.iter().zip(&bits);
                pairs.try_for_each(|(&cell, bit)| self.change_cell(cell, bit, path, writes))
            }
            Layout::Set(set) => self.change_set(set, new, path, writes),
        }
    }

    fn change_set(
        &mut self,
        set: &mut Set,
        new: &Term,
        path: &mut Path,
        writes: &mut Vec<Write>,
    ) -> Evaluated<()> {
        #[derive(Clone, Copy, PartialEq)]
        enum Fate {
            Gone,
            /// It is there if it was before.
            Kept,
            There,
        }
        let list = path.sequence(new)?;
        if list.is_text {
            return Err(Stuck::Opaque);
        }
        path.budget.spend(list.items.len() as u64)?;
        let mut fates = vec![Fate::Gone; set.elements.len()];
        // The place in the set of each item, or else its value.
        let mut sources: Vec<Result<usize, Value>> = Vec::new();
        for Item { guard, term } in &list.items {
            path.note_order(term);
            let value = path.known(term)?;
            let presence = |place: usize| self.presence(set.elements[place].1);
            let mut places = set.places.get(&value).into_iter().flatten().copied();
            let own = places
                .find(|&place| fates[place] == Fate::Gone && guard.contains(&presence(place)));
            let mut guard = guard.clone();
            guard.retain(|literal| own.map(presence) != Some(*literal));
            if path.holds(&guard)? {
                own.into_iter().for_each(|place| fates[place] = Fate::Kept);
                sources.push(own.ok_or(value));
            }
        }
        let mut latest = None;
        for source in sources {
            let place = match source {
                Ok(place) => place,
                Err(value) => {
                    if !set.places.contains_key(&value) {
                        self.add_element(set, value.clone(), false)?;
                        fates.push(Fate::Gone);
                    }
                    let mut free = None;
                    for &place in &set.places[&value] {
                        let presence = self.presence(set.elements[place].1);
                        if fates[place] == Fate::Gone
                            || fates[place] == Fate::Kept && !path.decide(presence)?
                        {
                            free = Some(place);
                            break;
                        }
                    }
                    let place = free.ok_or(Stuck::Opaque)?;
                    fates[place] = Fate::There;
                    place
                }
            };
            path.has_moved_items |= latest.replace(place) > Some(place);
        }
        for (&(_, cell), fate) in set.elements.iter().zip(fates) {
            if fate != Fate::Kept {
                self.write(cell, Value::Bool(fate == Fate::There), path, writes)?;
            }
        }
        Ok(())
    }

    /// Sets the state of each cell of the layout from a value, if that is one of the layout's.
    fn locate(
        &self,
        layout: &Layout,
        value: &Value,
        keeps_order: bool,
        states: &mut [usize],
    ) -> Option<()> {
        match layout {
            Layout::Cell(cell) => states[*cell] = self.state_of(*cell, value)?,
            Layout::Row { parts, is_text } => {
                if value.length().ok()? != parts.len() as i64
                    || value.as_str().is_some() != *is_text
                {
                    return None;
                }
                for (part, item) in parts.iter().zip(value.iter().ok()?) {
                    self.locate(part, &item, keeps_order, states)?;
                }
            }
            Layout::Bits(cells) => {
                let mask = value.as_int()?;
                if mask.is_negative() || mask.bit_length() > cells.len() as u64 {
                    return None;
                }
                for (index, &cell) in (0..).zip(cells) {
                    states[cell] = self.state_of(cell, &i64::from(mask.bit(index)).into())?;
                }
            }
            Layout::Set(set) => {
                let Value::List(list) = value else {
                    return None;
                };
                let mut is_there = vec![false; set.elements.len()];
                let mut start = 0;
                for item in &list.items {
                    let mut places = set.places.get(item)?.iter();
                    let &place = places.find(|&&place| place >= start && !is_there[place])?;
                    is_there[place] = true;
                    start = if keeps_order { place } else { 0 };
                }
                for (&(_, cell), is_there) in set.elements.iter().zip(is_there) {
                    states[cell] = self.state_of(cell, &Value::Bool(is_there))?;
                }
            }
        }
        Some(())
    }
}

impl Board {
    /// The board of the arguments in the places `moving`. With `has_masks`, each bit of an integer is a cell.
    pub(super) fn new(
        args: &[Value],
        moving: &[usize],
        lists: Lists,
        has_masks: bool,
    ) -> Evaluated<Self> {
        let mut cells = Cells::default();
        let mut layouts = Vec::new();
        for &place in moving {
            let layout = match &args[place] {
                Value::Int(mask) if has_masks => {
                    let bits = (0..mask.bit_length()).map(|index| cells.add_bit(mask.bit(index)));
                    Layout::Bits(bits.collect::<Evaluated<_>>()?)
                }
                arg => cells.layout(arg, lists)?,
            };
            layouts.push((place, layout));
        }
        Ok(Self {
            layouts,
            opening: args.to_vec(),
            cells,
        })
    }

    /// Whether it has gained cells or states since this was last asked.
    pub(super) fn take_growth(&mut self) -> bool {
        std::mem::take(&mut self.cells.has_grown)
    }

    /// How many states each cell has.
    pub(super) fn counts(&self) -> Vec<usize> {
        self.cells.states.iter().map(Vec::len).collect()
    }

    /// The arguments of any position on the board.
    pub(super) fn terms(&self) -> Vec<Term> {
        let mut terms: Vec<Term> = self.opening.iter().cloned().map(Term::Known).collect();
        for (place, layout) in &self.layouts {
            terms[*place] = self.cells.term(layout);
        }
        terms
    }

    /// What a move to these arguments writes. Any value that is new to the board is added to it.
    pub(super) fn writes(&mut self, args: &[Term], path: &mut Path) -> Evaluated<Vec<Write>> {
        let mut writes = Vec::new();
        for (place, layout) in &mut self.layouts {
            self.cells
                .change(layout, &args[*place], path, &mut writes)?;
        }
        Ok(writes)
    }

    /// The state of each cell in a position, if that lies on the board.
    pub(super) fn locate(&self, args: &[Value], keeps_order: bool) -> Option<Vec<usize>> {
        let mut states = vec![0; self.cells.states.len()];
        let mut layouts = self.layouts.iter().peekable();
        for (place, arg) in args.iter().enumerate() {
            match layouts.next_if(|(moving, _)| *moving == place) {
                Some((_, layout)) => self.cells.locate(layout, arg, keeps_order, &mut states)?,
                None if *arg == self.opening[place] => {}
                None => return None,
            }
        }
        Some(states)
    }
}
