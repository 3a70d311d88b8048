//! The part of the file that a reader must trust: the positions, the rules, the textbook definitions and the law.

use super::terms::{ARGUMENT, CONJUNCT, binder, term, variable, whole};
use super::{File, library};
use crate::base::text;
use crate::ir::{Binary, Node, Op};
use crate::prove::{Call, Clause, FlatGame, FlatMove};

/// The position that an option with no component is, where options are single positions.
pub(super) const END: &str = ".end";

/// One move, in the parts that its rule and its proofs are written from.
pub(super) struct Rule {
    /// The name of each slot.
    pub names: Vec<String>,
    pub loops: Vec<String>,
    /// In the order of the clauses: each loop's variable, and each condition.
    pub links: Vec<Link>,
    pub option: String,
}

pub(super) enum Link {
    Variable(String),
    Condition(String),
}

impl Rule {
    pub(super) fn conditions(&self) -> impl Iterator<Item = &str> {
        self.links.iter().filter_map(|link| match link {
            Link::Condition(condition) => Some(condition.as_str()),
            Link::Variable(_) => None,
        })
    }

    /// A name for the proof of each condition.
    pub(super) fn labels(&self) -> Vec<String> {
        (1..=self.conditions().count())
            .map(|place| format!("clause{place}"))
            .collect()
    }

    /// What says that `last` holds in some pass through the clauses.
    pub(super) fn for_some_pass(&self, last: &str) -> String {
        let written = |link: &Link| match link {
            Link::Variable(name) => format!("∃ {name} : Int, "),
            Link::Condition(condition) => format!("{condition} ∧ "),
        };
        format!(
            "({}{last})",
            self.links.iter().map(written).collect::<String>()
        )
    }

    /// The pattern that takes such a statement apart, or the term that builds it.
    pub(super) fn pattern(&self, last: &str) -> String {
        let mut labels = self.labels().into_iter();
        let named = |link: &Link| match link {
            Link::Variable(name) => Some(name.clone()),
            Link::Condition(_) => labels.next(),
        };
        match &self.links[..] {
            [] => last.into(),
            links => format!(
                "⟨{}, {last}⟩",
                text::joined(links.iter().filter_map(named), ", ")
            ),
        }
    }
}

pub(super) fn variables(names: &[String]) -> Vec<String> {
    names.iter().fold(Vec::new(), |mut taken, name| {
        taken.push(variable(name, &taken));
        taken
    })
}

impl File<'_> {
    pub(super) fn is_for_winner(&self) -> bool {
        self.games[0].law.is_boolean()
    }

    pub(super) fn has_end(&self) -> bool {
        self.is_for_winner()
            && self
                .games
                .iter()
                .flat_map(|game| &game.moves)
                .any(|form| form.calls.is_empty())
    }

    /// A component, in brackets.
    pub(super) fn component(&self, call: &Call, names: &[String]) -> String {
        let args = call
            .args
            .iter()
            .map(|arg| format!(" {}", term(arg, names, ARGUMENT)));
        format!(
            "(.{}{})",
            self.constructors[call.game],
            args.collect::<String>()
        )
    }

    /// The component of a game whose variables have their own names.
    pub(super) fn general(&self, game: usize) -> String {
        let names = variables(&self.games[game].names);
        self.component(
            &Call {
                game,
                args: (0..names.len()).map(Node::slot).collect(),
            },
            &names,
        )
    }

    pub(super) fn position(&self, calls: &[Call], names: &[String]) -> String {
        match calls {
            [] if self.is_for_winner() => END.into(),
            [call] if self.is_for_winner() => self.component(call, names),
            _ => format!(
                "[{}]",
                text::joined(calls.iter().map(|call| self.component(call, names)), ", ")
            ),
        }
    }

    fn rule(&self, game: &FlatGame, form: &FlatMove) -> Rule {
        let mut names = variables(&game.names);
        names.push("target".into());
        for name in &form.names {
            names.push(variable(name, &names));
        }
        self.rule_with(game, form, &names)
    }

    /// The move, with this text for each slot.
    pub(super) fn rule_with(&self, game: &FlatGame, form: &FlatMove, names: &[String]) -> Rule {
        let condition = |node: &Node| Link::Condition(term(node, names, CONJUNCT));
        let mut slot = game.target();
        let mut links = Vec::new();
        for clause in &form.clauses {
            if !matches!(clause, Clause::Guard(_)) {
                slot += 1;
                links.push(Link::Variable(names[slot].clone()));
            }
            match clause {
                Clause::Guard(guard) => links.push(condition(guard)),
                Clause::Between([first, last]) => {
                    links.push(condition(&Node::binary(
                        Binary::AtMost,
                        first.clone(),
                        Node::slot(slot),
                    )));
                    links.push(condition(&Node::binary(
                        Binary::AtMost,
                        Node::slot(slot),
                        last.clone(),
                    )));
                }
                Clause::Among(items) => {
                    let items = text::joined(items.iter().map(|item| whole(item, names)), ", ");
                    links.push(Link::Condition(format!("{} ∈ [{items}]", names[slot])));
                }
            }
        }
        Rule {
            option: self.position(&form.calls, names),
            loops: names[game.first_loop()..].to_vec(),
            names: names.to_vec(),
            links,
        }
    }

    pub(super) fn rules(&self, game: &FlatGame) -> Vec<Rule> {
        game.moves
            .iter()
            .map(|form| self.rule(game, form))
            .collect()
    }

    /// A function of positions, with one line for each game, and one for the end if there is one.
    pub(super) fn by_games(
        &self,
        heading: &str,
        of_game: impl Fn(usize, &[String]) -> String,
        at_end: &str,
    ) -> String {
        let line = |game: usize| {
            format!(
                "  | {} => {}\n",
                self.general(game),
                of_game(game, &variables(&self.games[game].names))
            )
        };
        let end = if self.has_end() {
            format!("  | {END} => {at_end}\n")
        } else {
            String::new()
        };
        format!(
            "{heading}\n{}{end}",
            (0..self.games.len()).map(line).collect::<String>()
        )
    }

    /// Whether the rules, the laws or the family's law use an operator.
    pub(super) fn uses(&self, op: Binary) -> bool {
        let legalities = self.games.iter().flat_map(|game| {
            game.moves
                .iter()
                .map(|form| form.legality(game.first_loop(), self.games))
        });
        let others = self
            .games
            .iter()
            .flat_map(|game| [&game.law, &game.domain])
            .chain(self.family.map(|(_, law)| law));
        legalities
            .chain(others.cloned())
            .any(|node| node.count(|part| part.op == Op::Binary(op)) > 0)
    }

    pub(super) fn statement(&self) -> Vec<String> {
        let constructor = |game: usize| {
            format!(
                "  /-- {} -/\n  | {}{}\n",
                self.captions[game],
                self.constructors[game],
                binder(&variables(&self.games[game].names))
            )
        };
        let mut positions = format!(
            "inductive Position\n{}",
            (0..self.games.len()).map(constructor).collect::<String>()
        );
        if self.has_end() {
            positions += "  | end\n";
        }
        let mut parts = vec![positions];
        if self.uses(Binary::Xor) || !self.is_for_winner() {
            parts.push(library("xor"));
        }
        if self.uses(Binary::Index) {
            parts.push(library("entry"));
        }
        let domain = |game: usize, names: &[String]| whole(&self.games[game].domain, names);
        parts.push(self.by_games(
            "/-- The domain. -/\ndef Valid : Position → Prop",
            domain,
            "True",
        ));
        let rules = |game: usize, _: &[String]| {
            let lines = self
                .rules(&self.games[game])
                .into_iter()
                .map(|rule| rule.for_some_pass(&format!("next = {}", rule.option)));
            match self.games[game].moves.len() {
                0 => "fun _ => False".into(),
                _ => format!("fun next =>\n    {}", text::joined(lines, " ∨\n    ")),
            }
        };
        let option = if self.is_for_winner() {
            "Position"
        } else {
            "List Position"
        };
        let heading =
            format!("/-- The rules, one move to a line. -/\ndef Rule : Position → {option} → Prop");
        parts.push(self.by_games(&heading, rules, "fun _ => False"));
        let law = |game: usize, names: &[String]| whole(&self.games[game].law, names);
        if self.is_for_winner() {
            parts.push(library(if self.misere {
                "misère play"
            } else {
                "normal play"
            }));
            let heading =
                "/-- The law: whether the player to move wins. -/\ndef law : Position → Prop";
            parts.push(self.by_games(heading, law, if self.misere { "True" } else { "False" }));
        } else {
            parts.push(library("values"));
            parts.push(self.by_games(
                "/-- The law: the Grundy value. -/\ndef law : Position → Int",
                law,
                "",
            ));
            parts.push(library("total"));
        }
        parts.extend(self.claim());
        parts
    }

    /// What the law says of every position.
    pub(super) fn general_claim(&self) -> &'static str {
        match self.is_for_winner() {
            true => "∀ p, Valid p → (Wins p ↔ law p) ∧ (Loses p ↔ ¬ law p)",
            false => {
                "∀ sum, (∀ p ∈ sum, Valid p) → ∀ value : Nat, Value sum value ↔ value = total sum"
            }
        }
    }
}
