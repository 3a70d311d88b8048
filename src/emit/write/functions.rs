//! Definitions and their calls. A call of itself in tail position becomes a loop.

use super::Writer;
use super::blocks::{Body, mentions};
use super::code::{Code, Holding, Kind};
use crate::base::{Error, Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::Shape;
use crate::ir::{Binary, Function, Node, Op};

#[derive(Clone)]
pub(super) struct Signature {
    pub name: String,
    /// Each is the code for a parameter.
    pub params: Vec<Code>,
    pub result: Kind,
    /// Whether it is given the stores, which in Rust are not global.
    pub takes_memo: bool,
    /// What stands for its calls, if it is worked out once.
    constant: Option<Code>,
    is_written: bool,
}

impl Signature {
    /// A call by another name, which hands on the function's own parameters.
    pub(super) fn own_call(&self, name: &str) -> Code {
        self.call(name, &self.params.iter().map(|param| param.text.clone()).collect::<Vec<_>>())
    }

    /// A call by another name, with the text of each argument.
    pub(super) fn call(&self, name: &str, args: &[String]) -> Code {
        let memo = self.takes_memo.then_some("memo");
        Code::call(self.result.clone(), name, &args.iter().map(String::as_str).chain(memo).collect::<Vec<_>>())
    }
}

impl<'a> Writer<'a> {
    fn function_of(&self, instance: usize) -> &'a Function {
        self.unit.program.def(self.bounds.instances[instance].def.expect("only the problem has no definition"))
    }

    /// Whether a call of the instance can reach a store or a descent.
    fn has_state(&self, instance: usize) -> bool {
        let keeps_results = |own: usize| self.layout(own).is_some() || self.bounds.instances[own].descent.is_some();
        keeps_results(instance) || self.bounds.reachable(instance).into_iter().any(keeps_results)
    }

    /// The signature of an instance, which is written on first use.
    pub(super) fn signature(&mut self, instance: usize, name: Option<&str>) -> Result<Signature> {
        if let Some(known) = self.signatures.get(&instance).cloned() {
            let prototype = format!("{};", self.head(&known.name, &known, &[], &[]));
            let is_wrapped = self.layout(instance).is_some() || self.bounds.instances[instance].descent.is_some();
            let needs_prototype = !known.is_written && (instance != self.body.instance || is_wrapped);
            if self.language == Cpp && needs_prototype && !self.prototypes.contains(&prototype) {
                self.prototypes.push(prototype);
            }
            return Ok(known);
        }
        let function = self.function_of(instance);
        let name = name.map_or_else(|| self.global(&function.name, false), str::to_owned);
        let caller = std::mem::replace(&mut self.body, Body::new(instance, function.slots));
        let signature = self.define(instance, name, function);
        self.body = caller;
        signature.map_err(|error| function.source().into_iter().fold(error, Error::within))
    }

    fn define(&mut self, instance: usize, name: String, function: &Function) -> Result<Signature> {
        let own = self.instance();
        let mut params = Vec::new();
        for (slot, wanted) in function.params.iter().enumerate() {
            let kind = self.kind(&own.slots[slot]).map_err(|error| error.at(function.body.span))?;
            params.push(Code { holding: Holding::Reference, ..Code::atom(kind, self.local(wanted)) });
            self.body.slots[slot] = params.last().cloned();
        }
        let result = self.kind(&own.result).map_err(|error| error.at(function.body.span))?;
        let takes_memo = self.language == Rust && self.has_state(instance);
        let mut signature = Signature { name, params, result, takes_memo, constant: None, is_written: false };
        self.signatures.insert(instance, signature.clone());
        if own.layout.is_some() || own.descent.is_some() {
            self.stored(&signature, function)?;
        } else {
            self.add_body(&signature.name, &signature, function, None)?;
        }
        if self.bounds.is_constant(self.unit, instance) && signature.name != "law" {
            let name = self.global(&function.name, true);
            // A constant is worked out apart from all other calls, so its descents have a state of their own.
            let memo = if takes_memo { "&mut Memo::default()" } else { "" };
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
        let (mut lines, ()) = self.apart(|writer| {
            if let Some(domain) = domain.filter(|domain| writer.settled(domain) != Some(true)) {
                let is_outside = writer.test(domain, false)?;
                writer.give_nothing_if(&is_outside)?;
            }
            writer.give(&function.body, &signature.result)
        })?;
        let looped = self.body.looped.take();
        if looped.is_some() {
            let passes = without_last(&lines, self.pick(["continue;", "continue", "continue;"]));
            lines = self.braced(&self.while_head(None), passes);
        }
        self.add_function(name, signature, &looped.unwrap_or_default(), lines);
        Ok(())
    }

    /// Under a condition, returns a result that nobody will look at.
    pub(super) fn give_nothing_if(&mut self, condition: &Code) -> Result<()> {
        let nothing = self.nothing(&self.signatures[&self.body.instance].result);
        self.leave_if(condition, &format!("return {}", nothing.text))
    }

    /// `changed` are the parameters that get new values, and `lines` is the body, if it is known.
    fn head(&self, name: &str, signature: &Signature, changed: &[usize], lines: &[String]) -> String {
        let excuse = |name: &str| if mentions(lines, name) { "" } else { "_" };
        let declared = signature.params.iter().enumerate().map(|(slot, Code { text, kind, .. })| match self.language {
            Cpp => format!("{} {text}", self.borrowed_type(kind)),
            Python => text.clone(),
            Rust => format!(
                "{}{text}: {}",
                if changed.contains(&slot) { "mut " } else { excuse(text) },
                self.borrowed_type(kind)
            ),
        });
        let memo = signature.takes_memo.then(|| format!("{}memo: &mut Memo", excuse("memo")));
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
        if let Some(last) = lines.last_mut().filter(|_| self.language == Rust)
            && let Some(value) = last.strip_prefix("return ")
        {
            *last = value.trim_end_matches(';').into();
        }
        let head = self.head(name, signature, changed, &lines);
        self.definitions.push(self.braced(&head, &lines).join("\n"));
    }

    pub(super) fn call(&mut self, node: &Node) -> Result<Code> {
        let instance = self.instance().callee(node).expect("a call that is reached has been followed");
        if instance == self.body.instance && self.fills_table() {
            return self.earlier_entry(node);
        }
        let signature = self.signature(instance, None)?;
        if let Some(constant) = signature.constant {
            return Ok(constant);
        }
        let mut args = Vec::new();
        for (arg, param) in node.args.iter().zip(&signature.params) {
            args.push(self.value(arg, &param.kind).map(|arg| self.borrowed(&arg))?);
        }
        let result = signature.call(&signature.name, &args);
        if self.bounds.instances[instance].descent.is_none()
            || !self.bounds.cycle(instance).contains(&self.body.instance)
        {
            return Ok(result);
        }
        let result = self.bind("result", result);
        self.give_nothing_if(&self.is_interrupted())?;
        Ok(result)
    }

    pub(super) fn leave_with(&mut self, value: &Code) {
        self.statement(format!("return {}", self.owned(value)));
    }

    /// Writes statements that return the node's value.
    pub(super) fn give(&mut self, node: &Node, kind: &Kind) -> Result<()> {
        let args = &node.args[..];
        match &node.op {
            _ if *self.shape(node) == Shape::Never || self.settled(node).is_some() => {}
            Op::If if let Some(only) = self.instance().only_branch(args) => return self.give(only, kind),
            Op::If => {
                let condition = self.test(&args[0], true)?;
                self.when(&condition, |writer| writer.give(&args[1], kind))?;
                return stacker::maybe_grow(1 << 18, 1 << 22, || self.give(&args[2], kind));
            }
            Op::Binary(op @ (Binary::And | Binary::Or))
                if node.count(|part| matches!(part.op, Op::Each | Op::Recur)) > 0 =>
            {
                let open = self.undecided(*op, args);
                let Some((last, others)) = open.split_last() else { return self.give(&args[0], kind) };
                others.iter().try_for_each(|other| self.leave_when(other, *op == Binary::Or))?;
                return self.give(last, kind);
            }
            Op::Fold(op @ (Binary::And | Binary::Or)) => {
                self.leave_when(node, *op == Binary::Or)?;
                self.leave_with(&self.truth(*op == Binary::And));
                return Ok(());
            }
            Op::Recur if self.instance().is_tail_call(node) => return self.repeat(node),
            _ => {}
        }
        self.value(node, kind).map(|value| self.leave_with(&value))
    }

    /// Writes statements that return `holds` if the condition comes out so.
    fn leave_when(&mut self, node: &Node, holds: bool) -> Result<()> {
        let leave = |writer: &mut Self| {
            writer.leave_with(&writer.truth(holds));
            Ok(())
        };
        let decided_by_one = if holds { Binary::Or } else { Binary::And };
        match node.op {
            Op::Binary(op) if op == decided_by_one => {
                self.undecided(op, &node.args).into_iter().try_for_each(|part| self.leave_when(part, holds))
            }
            Op::Fold(op) if op == decided_by_one => {
                self.each(&node.args[0], None, &mut |writer, entry| writer.when_entry(entry, holds, leave))
            }
            _ => self.test(node, holds).and_then(|condition| self.when(&condition, leave)),
        }
    }

    /// Writes a call of itself as the next pass of a loop.
    fn repeat(&mut self, call: &Node) -> Result<()> {
        let params = self.signatures[&self.body.instance].params.clone();
        let changed: Vec<usize> = (0..params.len()).filter(|&slot| !call.args[slot].is_slot(slot)).collect();
        let mut values = Vec::new();
        for (order, &slot) in changed.iter().enumerate() {
            let value = self.value(&call.args[slot], &params[slot].kind)?;
            let is_spoilt = changed[..order]
                .iter()
                .any(|&earlier| mentions(std::slice::from_ref(&value.text), &params[earlier].text));
            values.push(if is_spoilt { self.bind(&format!("next_{}", params[slot].text), value) } else { value });
        }
        changed.iter().zip(&values).for_each(|(&slot, value)| self.assign(&params[slot], value));
        self.statement("continue");
        self.body.looped.get_or_insert_default().extend(changed);
        Ok(())
    }
}

fn without_last<'l>(lines: &'l [String], needless: &str) -> &'l [String] {
    lines.split_last().filter(|(last, _)| *last == needless).map_or(lines, |(_, others)| others)
}
