//! A virtual machine that interprets lowered code. It runs the code until compiling pays, and always in a build without
//! the compiler.

use super::code::{HALT, Instruction, MOST_DEPTH, PASS_FUEL, Routine};
use super::runtime::Runtime;

pub(super) struct Vm {
    routines: Vec<Routine>,
    /// For each routine, where each of its labels lies.
    places: Vec<Vec<usize>>,
    /// For each routine, frames that hold its constants and are not in use.
    frames: Vec<Vec<Vec<i64>>>,
}

impl Vm {
    pub(super) fn new(routines: Vec<Routine>) -> Self {
        let places = |routine: &Routine| {
            let mut places = vec![0; routine.labels];
            for (place, instruction) in routine.instructions.iter().enumerate() {
                if let Instruction::Label(label) = instruction {
                    places[usize::from(*label)] = place + 1;
                }
            }
            places
        };
        Self {
            places: routines.iter().map(places).collect(),
            frames: vec![Vec::new(); routines.len()],
            routines,
        }
    }

    pub(super) fn routines(&self) -> &[Routine] {
        &self.routines
    }

    /// Runs a routine on the runtime's arguments.
    pub(super) fn run(&mut self, routine: usize, runtime: &mut Runtime) -> Option<i64> {
        let Self {
            routines,
            places,
            frames,
        } = self;
        Run {
            routines,
            places,
            frames,
            runtime,
        }
        .call(routine)
    }
}

struct Run<'r> {
    routines: &'r [Routine],
    places: &'r [Vec<usize>],
    frames: &'r mut [Vec<Vec<i64>>],
    runtime: &'r mut Runtime,
}

impl Run<'_> {
    fn call(&mut self, number: usize) -> Option<i64> {
        let routine = &self.routines[number];
        let mut frame = self.frames[number].pop().unwrap_or_else(|| {
            let mut frame = vec![0; routine.registers];
            for &(register, value) in &routine.constants {
                frame[usize::from(register)] = value;
            }
            frame
        });
        frame[..routine.params].copy_from_slice(&self.runtime.args[..routine.params]);
        let result = self.execute(&routine.instructions, &self.places[number], &mut frame);
        self.frames[number].push(frame);
        result
    }

    fn execute(
        &mut self,
        instructions: &[Instruction],
        places: &[usize],
        frame: &mut [i64],
    ) -> Option<i64> {
        let mut next = 0;
        loop {
            let read = |register: u16| frame[usize::from(register)];
            let instruction = &instructions[next];
            next += 1;
            let (to, value) = match *instruction {
                Instruction::Copy { to, from } => (to, read(from)),
                Instruction::Binary {
                    op,
                    to,
                    left,
                    right,
                } => (to, op.on_words(read(left), read(right))?),
                Instruction::Unary { op, to, operand } => (to, op.on_word(read(operand))?),
                Instruction::Item {
                    to,
                    sequence,
                    index,
                    shift,
                } => (
                    to,
                    self.runtime
                        .arena
                        .item(read(sequence), read(index), shift)?,
                ),
                Instruction::Mark(to) => (to, self.runtime.arena.top as i64),
                Instruction::Help {
                    helper,
                    to,
                    args: [a, b, c, d],
                } => (
                    to,
                    Some(helper(self.runtime, read(a), read(b), read(c), read(d)))
                        .filter(|&word| word != HALT)?,
                ),
                Instruction::Call { routine, to } => {
                    self.runtime.depth += 1;
                    let result = if self.runtime.depth > MOST_DEPTH {
                        None
                    } else {
                        self.call(routine.into())
                    };
                    self.runtime.depth -= 1;
                    (to, result.filter(|&word| word != HALT)?)
                }
                Instruction::Return(result) => return Some(read(result)),
                Instruction::Label(_) => continue,
                Instruction::Jump(label) => {
                    next = places[usize::from(label)];
                    continue;
                }
                Instruction::Branch {
                    op,
                    left,
                    right,
                    label,
                } => {
                    if op.accepts(read(left).cmp(&read(right))) {
                        next = places[usize::from(label)];
                    }
                    continue;
                }
                Instruction::Release(mark) => {
                    self.runtime.arena.top = read(mark) as usize;
                    continue;
                }
                Instruction::Pass => {
                    self.runtime.fuel -= PASS_FUEL;
                    if self.runtime.fuel < 0 {
                        self.runtime.refuel()?;
                    }
                    continue;
                }
                Instruction::Argument { place, from } => {
                    self.runtime.args[usize::from(place)] = read(from);
                    continue;
                }
            };
            frame[usize::from(to)] = value;
        }
    }
}
