//! The positions that a problem asks about, each as a function of what was read.

use crate::ir::{Binary, GraphForm, Item, Node, Op, Pattern, Problem, Question, Statement, Type};
use crate::synth::inputs::Role;

/// One position, with the clauses around it.
pub(super) struct Site {
    /// The place of its statement.
    pub statement: usize,
    pub clauses: Vec<Node>,
    pub position: Node,
    /// Whether only its winner is asked for.
    pub winner: bool,
    pub variables: Vec<Variable>,
}

/// A variable of the problem that the position depends on, or an entry of one that a loop picks.
pub(super) struct Variable {
    pub node: Node,
    pub name: String,
    pub role: Role,
}

/// The item that a variable is read by, and how many lists lie around that.
fn reading(problem: &Problem, slot: usize) -> Option<(&Item, usize)> {
    let mut items = problem.statements.iter().flat_map(Statement::items);
    let item = items.find(|item| {
        item.variables()
            .iter()
            .any(|variable| variable.slot == slot)
    })?;
    let Item::Repeated { items, lists, .. } = item else {
        return Some((item, 0));
    };
    let column = lists.iter().position(|list| list.slot == slot)?;
    let entry = items.iter().flat_map(Item::variables).nth(column)?;
    reading(problem, entry.slot).map(|(item, depth)| (item, depth + 1))
}

fn name(problem: &Problem, slot: usize) -> Option<String> {
    let mut variables = problem
        .statements
        .iter()
        .flat_map(Statement::items)
        .flat_map(Item::variables);
    Some(
        variables
            .find(|variable| variable.slot == slot)?
            .name
            .text
            .to_string(),
    )
}

fn role(item: &Item, depth: usize) -> Option<Role> {
    Some(match (item, depth) {
        (Item::Integer { .. }, 0) => Role::Number,
        (Item::Integer { .. }, 1) => Role::List,
        (Item::Integer { .. }, 2) => Role::Grid,
        (Item::Word { symbols, .. }, 0) => Role::Word(symbols.clone()),
        (Item::Word { symbols, .. }, 1) => Role::Words(symbols.clone()),
        (Item::Graph { form, vertices, .. }, 0) => {
            let first = vertices.args[0].as_int()?.to_i64()?;
            match form {
                GraphForm::Tree => Role::Tree { first },
                GraphForm::Parents => Role::Rooted { first },
                _ => Role::Graph { first },
            }
        }
        _ => return None,
    })
}

/// Every position that the problem's own statements play or ask about, if its variables can be those of a law.
pub(super) fn sites(problem: &Problem) -> Vec<Site> {
    let mut asked = Vec::new();
    for (place, statement) in problem.statements.iter().enumerate() {
        for root in statement.nodes() {
            questions(root, &mut Vec::new(), &mut |question, clauses, position| {
                asked.push((place, question, clauses.to_vec(), position.clone()));
            });
        }
    }
    let mut sites = Vec::new();
    for (place, statement) in problem.statements.iter().enumerate() {
        if let Statement::Play(variable, position) = statement {
            let mut questions = asked
                .iter()
                .filter(|(.., subject)| subject.is_slot(variable.slot));
            let winner = questions.all(|(_, question, ..)| *question == Question::Wins);
            sites.extend(Site::new(
                problem,
                place,
                Vec::new(),
                position.clone(),
                winner,
            ));
        }
    }
    for (place, question, clauses, position) in asked {
        if position.ty == Type::Position
            && !matches!(position.op, Op::Slot(_))
            && question != Question::WinningMoves
        {
            sites.extend(Site::new(
                problem,
                place,
                clauses,
                position,
                question == Question::Wins,
            ));
        }
    }
    sites
}

fn questions(
    node: &Node,
    around: &mut Vec<Node>,
    visit: &mut impl FnMut(Question, &[Node], &Node),
) {
    if let Op::Ask(question) = node.op {
        return visit(question, around, &node.args[0]);
    }
    let outer = around.len();
    for arg in &node.args {
        questions(arg, around, visit);
        if matches!(arg.op, Op::For(_) | Op::Let(_) | Op::Filter(_)) {
            around.push(arg.clone());
        }
    }
    around.truncate(outer);
}

impl Site {
    fn new(
        problem: &Problem,
        statement: usize,
        clauses: Vec<Node>,
        position: Node,
        winner: bool,
    ) -> Option<Self> {
        let mut site = Self {
            statement,
            clauses,
            position,
            winner,
            variables: Vec::new(),
        };
        site.add_variables_of(&site.position.clone(), problem)?;
        if let Some(law) = problem
            .law
            .as_ref()
            .filter(|law| law.played == site.position.span)
        {
            site.add_variables_of(&law.body, problem)?;
        }
        site.variables
            .sort_by_key(|variable| variable.node.free_slots());
        site.find_places(problem);
        Some(site)
    }

    fn add(&mut self, node: &Node, name: String, role: Role) {
        if self.variables.iter().all(|variable| variable.node != *node) {
            self.variables.push(Variable {
                node: node.clone(),
                name,
                role,
            });
        }
    }

    fn loop_of(&self, slot: usize) -> Option<&Node> {
        self.clauses.iter().find(|clause| {
            clause
                .simple_loop()
                .is_some_and(|(variable, _)| variable == slot)
        })
    }

    fn add_variables_of(&mut self, root: &Node, problem: &Problem) -> Option<()> {
        let mut rest = root.clone();
        let mut entries = Vec::new();
        root.walk(&mut |node| {
            if let Some((
                Binary::Index,
                &Node {
                    op: Op::Slot(list), ..
                },
                &Node {
                    op: Op::Slot(index),
                    ..
                },
            )) = node.sides()
                && self.loop_of(index).is_some()
                && let Some((item, depth @ 1..)) = reading(problem, list)
            {
                entries.push((node, list, role(item, depth - 1)));
            }
        });
        for (entry, list, role) in entries {
            self.add(entry, name(problem, list)?, role?);
            rest = rest.replacing(entry, &0.into());
        }
        rest.free_slots()
            .into_iter()
            .try_for_each(|slot| self.add_variable(slot, problem))
    }

    fn add_variable(&mut self, slot: usize, problem: &Problem) -> Option<()> {
        if let Some((item, depth)) = reading(problem, slot) {
            self.add(&Node::slot(slot), name(problem, slot)?, role(item, depth)?);
            // A law reads best in the sizes that the statement names.
            let outermost = problem.statements.iter().flat_map(Statement::items);
            let holds_it = |outer: &&Item| {
                outer
                    .variables()
                    .iter()
                    .any(|variable| variable.slot == slot)
            };
            let mut sizes = Vec::new();
            for outer in outermost.filter(holds_it) {
                outer.walk(&mut |inner| {
                    if !matches!(inner, Item::Integer { .. }) {
                        sizes.extend(inner.measures().flat_map(Node::free_slots));
                    }
                });
            }
            sizes.retain(|&size| {
                size < slot && matches!(reading(problem, size), Some((Item::Integer { .. }, 0)))
            });
            return sizes
                .into_iter()
                .try_for_each(|size| self.add_variable(size, problem));
        }
        if let Some(clause) = self.loop_of(slot) {
            let Op::For(Pattern::Bind { name, .. }) = &clause.op else {
                return None;
            };
            let role = match clause.args[0].op {
                Op::Slot(list) => reading(problem, list)
                    .and_then(|(item, depth)| role(item, depth.checked_sub(1)?))?,
                _ if clause.args[0].is_range() => Role::Number,
                _ => return None,
            };
            self.add(&Node::slot(slot), name.text.to_string(), role);
            return Some(());
        }
        let naming = problem
            .statements
            .iter()
            .find(|statement| statement.slots().contains(&slot));
        match (
            naming,
            self.clauses
                .iter()
                .find(|clause| clause.bound_slots().contains(&slot)),
        ) {
            (Some(Statement::Let(_, value)), _) => self.add_variables_of(value, problem),
            (None, Some(clause)) if matches!(clause.op, Op::Let(_)) => {
                self.add_variables_of(&clause.args[0].clone(), problem)
            }
            _ => None,
        }
    }

    /// Makes a place of each number whose range is that of a graph's vertices or of a list's entries.
    fn find_places(&mut self, problem: &Problem) {
        let range_of = |node: &Node| {
            let slot = *node.free_slots().first()?;
            match reading(problem, slot) {
                Some((Item::Integer { range, .. }, _)) => range.ends(),
                _ => self.loop_of(slot)?.args[0].ends(),
            }
        };
        let counted_by = |variable: &Variable, [first, last]: &[Node; 2]| {
            let mut items = problem.statements.iter().flat_map(Statement::items);
            let item = items.find(|item| {
                item.variables()
                    .iter()
                    .any(|read| variable.node.is_slot(read.slot))
            });
            match item {
                Some(Item::Graph { vertices, .. }) => {
                    vertices.ends().is_some_and(|[_, end]| end == *last)
                }
                Some(Item::Repeated { count, .. }) => {
                    variable.role == Role::List && count.clone() + (first.clone() - 1) == *last
                }
                _ => false,
            }
        };
        let mut places = Vec::new();
        for (place, number) in self
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.role == Role::Number)
        {
            if let Some(ends) = range_of(&number.node)
                && let Some(first) = ends[0].as_int().and_then(|first| first.to_i64())
                && let Some(of) = self
                    .variables
                    .iter()
                    .rposition(|variable| counted_by(variable, &ends))
            {
                places.push((place, Role::Place { of, first }));
            }
        }
        for (place, role) in places {
            self.variables[place].role = role;
        }
    }
}
