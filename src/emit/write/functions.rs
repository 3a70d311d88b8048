//! Writes definitions and their calls. A recursive call in tail position becomes a loop.

use super::Writer;
use super::blocks::{Body, mentions};
use super::code::{Code, Kind};
use crate::base::{Error, Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::Shape;
use crate::emit::with_stack;
use crate::ir::{Binary, Function, Node, Op};

#[derive(Clone)]
pub(super) struct Signature {
    pub name: String,
    /// Each is the code for a parameter.
    pub params: Vec<Code>,
    pub result: Kind,
    /// Whether it is given the stores, which in Rust are not global.
    pub takes_memo: bool,
    /// The constant that replaces its calls, if it is computed only once.
    constant: Option<Code>,
    is_written: bool,
}

impl Signature {
    pub(super) fn param_names(&self) -> Vec<String> {
        self.params.iter().map(|param| param.text.clone()).collect()
    }

    /// A call of `name`, which has the same signature, with this function's parameters as its arguments.
    pub(super) fn forwarded(&self, name: &str) -> Code {
        self.call(name, &self.param_names())
    }

    /// A call of `name`, which has the same signature, with these arguments.
    pub(super) fn call(&self, name: &str, args: &[String]) -> Code {
        let memo = self.takes_memo.then_some("memo");
        Code::call(
            self.result.clone(),
            name,
            &args
                .iter()
                .map(String::as_str)
                .chain(memo)
                .collect::<Vec<_>>(),
        )
    }
}

impl Writer<'_> {
    /// Whether the instance has a store or a descent, and so a wrapper around its body.
    fn is_memoised(&self, instance: usize) -> bool {
        self.layout(instance).is_some() || self.bounds.instances[instance].descent.is_some()
    }

    /// Whether a call of the instance can reach a store or a descent.
    fn has_state(&self, instance: usize) -> bool {
        self.is_memoised(instance)
            || self
                .bounds
                .reachable(instance)
                .into_iter()
                .any(|callee| self.is_memoised(callee))
    }

    /// The signature of an instance, which is written on first use.
    pub(super) fn signature(&mut self, instance: usize, name: Option<&str>) -> Result<Signature> {
        if let Some(known) = self.signatures.get(&instance).cloned() {
            let prototype = format!("{};", self.head(&known.name, &known, &[], &[]));

            let needs_prototype =
                !known.is_written && (instance != self.body.instance || self.is_memoised(instance));
            if self.language == Cpp && needs_prototype && !self.prototypes.contains(&prototype) {
                self.prototypes.push(prototype);
            }
            return Ok(known);
        }
        let function = self.bounds.instances[instance].function(self.unit);
        let name = name.map_or_else(|| self.global(&function.name, false), str::to_owned);
        let caller = std::mem::replace(&mut self.body, Body::new(instance, function.slots));
        let signature = self.define(instance, name, function);
        self.body = caller;
        signature.map_err(|error| function.source().into_iter().fold(error, Error::within))
    }

    fn define(&mut self, instance: usize, name: String, function: &Function) -> Result<Signature> {
        let shapes = self.instance();
        let mut params = Vec::new();
        for (slot, wanted) in function.params.iter().enumerate() {
            let kind = self
                .kind(&shapes.slots[slot])
                .map_err(|error| error.at(function.body.span))?;
            params.push(Code::reference(kind, self.local(wanted)));
            self.body.slots[slot] = params.last().cloned();
        }
        let result = self
            .kind(&shapes.result)
            .map_err(|error| error.at(function.body.span))?;
        let takes_memo = self.language == Rust && self.has_state(instance);
        let mut signature = Signature {
            name,
            params,
            result,
            takes_memo,
            constant: None,
            is_written: false,
        };
        self.signatures.insert(instance, signature.clone());
        if self.is_memoised(instance) {
            self.stored(&signature, function)?;
        } else {
            self.add_body(&signature.name, &signature, function, None)?;
        }
        if self.bounds.is_constant(self.unit, instance) && signature.name != "law" {
            let name = self.global(&function.name, true);
            // A constant is worked out apart from all other calls, so its descents have a state of their own.
            let memo = if takes_memo {
                "&mut Memo::default()"
            } else {
                ""
            };
            let value = Code::call(signature.result.clone(), &signature.name, &[memo]);
            signature.constant = Some(self.constant(&name, &value));
        }
        signature.is_written = true;
        self.signatures.insert(instance, signature.clone());
        Ok(signature)
    }

    /// Writes the function's body under this name. It returns at once outside the `domain`, if one is given.
    pub(super) fn add_body(
        &mut self,
        name: &str,
        signature: &Signature,
        function: &Function,
        domain: Option<&Node>,
    ) -> Result<()> {
        let mut lines = self.lines_of(|writer| {
            if let Some(domain) = domain.filter(|domain| writer.settled(domain) != Some(true)) {
                let is_outside = writer.test(domain, false)?;
                writer.return_default_if(&is_outside)?;
            }
            writer.return_node(&function.body, &signature.result)
        })?;
        let looped = self.body.looped.take();
        if looped.is_some() {
            // The loop goes on by itself after its last line.
            lines.pop_if(|last| last == self.pick(["continue;", "continue", "continue;"]));
            lines = self.braced(&self.while_head(None), &lines);
        }
        self.add_function(name, signature, &looped.unwrap_or_default(), lines);
        Ok(())
    }

    /// Under a condition, returns a dummy result, which the caller ignores.
    pub(super) fn return_default_if(&mut self, condition: &Code) -> Result<()> {
        let dummy = self.default_value(&self.signatures[&self.body.instance].result);
        self.statement_if(condition, &format!("return {}", dummy.text))
    }

    /// The first line of a function. `changed` lists the parameters that it assigns to. `lines` is its body, if that is
    /// known, which shows which parameters are unused.
    fn head(
        &self,
        name: &str,
        signature: &Signature,
        changed: &[usize],
        lines: &[String],
    ) -> String {
        let unused_mark = |name: &str| if mentions(lines, name) { "" } else { "_" };
        let declared =
            signature
                .params
                .iter()
                .enumerate()
                .map(|(slot, Code { text, kind, .. })| match self.language {
                    Cpp => format!("{} {text}", self.borrowed_type(kind)),
                    Python => text.clone(),
                    Rust => format!(
                        "{}{text}: {}",
                        if changed.contains(&slot) {
                            "mut "
                        } else {
                            unused_mark(text)
                        },
                        self.borrowed_type(kind)
                    ),
                });
        let memo = signature
            .takes_memo
            .then(|| format!("{}memo: &mut Memo", unused_mark("memo")));
        let declared = text::joined(declared.chain(memo), ", ");
        let result = self.type_name(&signature.result);
        self.pick([
            format!("{result} {name}({declared})"),
            format!("def {name}({declared})"),
            format!("fn {name}({declared}) -> {result}"),
        ])
    }

    pub(super) fn add_function(
        &mut self,
        name: &str,
        signature: &Signature,
        changed: &[usize],
        mut lines: Vec<String>,
    ) {
        if self.language == Rust
            && let Some(last) = lines.last_mut()
            && let Some(value) = last.strip_prefix("return ")
        {
            *last = value.trim_end_matches(';').into();
        }
        let head = self.head(name, signature, changed, &lines);
        self.definitions.push(self.braced(&head, &lines).join("\n"));
    }

    pub(super) fn call(&mut self, node: &Node) -> Result<Code> {
        let instance = self
            .instance()
            .callee(node)
            .expect("a call that is reached has been followed");
        if instance == self.body.instance && self.fills_table() {
            return self.earlier_entry(node);
        }
        let signature = self.signature(instance, None)?;
        if let Some(constant) = signature.constant {
            return Ok(constant);
        }
        let mut args = Vec::new();
        for (arg, param) in node.args.iter().zip(&signature.params) {
            args.push(
                self.value(arg, &param.kind)
                    .map(|arg| self.borrowed(&arg))?,
            );
        }
        let result = signature.call(&signature.name, &args);
        if self.bounds.instances[instance].descent.is_none()
            || !self.bounds.cycle(instance).contains(&self.body.instance)
        {
            return Ok(result);
        }
        let result = self.bind("result", result);
        self.return_default_if(&self.is_interrupted())?;
        Ok(result)
    }

    pub(super) fn return_code(&mut self, value: &Code) {
        self.statement(format!("return {}", self.owned(value)));
    }

    /// Writes statements that return the node's value.
    pub(super) fn return_node(&mut self, node: &Node, kind: &Kind) -> Result<()> {
        let args = &node.args[..];
        match &node.op {
            _ if *self.shape(node) == Shape::Never || self.settled(node).is_some() => {}
            Op::If if let Some(only) = self.instance().only_branch(args) => {
                return self.return_node(only, kind);
            }
            Op::If => {
                let condition = self.test(&args[0], true)?;
                self.when(&condition, |writer| writer.return_node(&args[1], kind))?;
                return with_stack(|| self.return_node(&args[2], kind));
            }
            Op::Binary(op @ (Binary::And | Binary::Or))
                if node.count(|part| matches!(part.op, Op::Each | Op::Recur)) > 0 =>
            {
                let open = self.undecided(*op, args);
                let Some((last, others)) = open.split_last() else {
                    return self.return_node(&args[0], kind);
                };
                others
                    .iter()
                    .try_for_each(|other| self.return_when(other, *op == Binary::Or))?;
                return self.return_node(last, kind);
            }
            Op::Fold(op @ (Binary::And | Binary::Or)) => {
                self.return_when(node, *op == Binary::Or)?;
                self.return_code(&self.truth(*op == Binary::And));
                return Ok(());
            }
            Op::Recur if self.instance().is_tail_call(node) => return self.repeat(node),
            _ => {}
        }
        self.value(node, kind).map(|value| self.return_code(&value))
    }

    /// Writes statements that return `holds` if the condition comes out so.
    fn return_when(&mut self, node: &Node, holds: bool) -> Result<()> {
        let leave = |writer: &mut Self| {
            writer.return_code(&writer.truth(holds));
            Ok(())
        };
        let decided_by_one = if holds { Binary::Or } else { Binary::And };
        match node.op {
            Op::Binary(op) if op == decided_by_one => self
                .undecided(op, &node.args)
                .into_iter()
                .try_for_each(|part| self.return_when(part, holds)),
            Op::Fold(op) if op == decided_by_one => {
                self.each(&node.args[0], None, &mut |writer, entry| {
                    writer.when_entry(entry, holds, leave)
                })
            }
            _ => self
                .test(node, holds)
                .and_then(|condition| self.when(&condition, leave)),
        }
    }

    /// Writes a tail call: assigns the arguments to the parameters, and continues the loop.
    fn repeat(&mut self, call: &Node) -> Result<()> {
        let params = self.signatures[&self.body.instance].params.clone();
        let changed: Vec<usize> = (0..params.len())
            .filter(|&slot| !call.args[slot].is_slot(slot))
            .collect();
        let mut values = Vec::new();
        for (order, &slot) in changed.iter().enumerate() {
            let value = self.value(&call.args[slot], &params[slot].kind)?;
            let reads_assigned = changed[..order]
                .iter()
                .any(|&earlier| mentions(std::slice::from_ref(&value.text), &params[earlier].text));
            values.push(if reads_assigned {
                self.bind(&format!("next_{}", params[slot].text), value)
            } else {
                value
            });
        }
        changed
            .iter()
            .zip(&values)
            .for_each(|(&slot, value)| self.assign(&params[slot], value));
        self.statement("continue");
        self.body.looped.get_or_insert_default().extend(changed);
        Ok(())
    }
}
