//! Recursions that could nest too deeply for the machine's stack, and so keep a stack of their own.
//!
//! A [`Descent`] is written as three functions. The innermost is the body. The middle one counts the depth, and
//! interrupts all calls in progress once there are too many. The outermost finishes the calls that are waiting.

use super::Writer;
use super::code::{Code, Kind, Ownership};
use super::functions::Signature;
use crate::base::{Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::{Descent, Layout};

/// The variable that holds the number of the descent that is being interrupted, or 0.
const INTERRUPTED: &str = "interrupted";

/// The names in one descent's emitted code.
struct Names {
    /// The function that makes one call.
    step: String,
    /// How many of its calls are in progress.
    depth: String,
    /// The stack of the keys of interrupted calls, which are finished from the top.
    waiting: Code,
    interrupted: String,
    /// The parameters that make up a key.
    keys: Vec<Code>,
    /// The number by which `interrupted` tells this descent from others.
    number: usize,
}

impl Writer<'_> {
    pub(super) fn is_interrupted(&self) -> Code {
        Code::condition(format!("{} != 0", self.persistent(INTERRUPTED)))
    }

    /// Writes the two functions around the body, which is named `worker`.
    pub(super) fn descent(
        &mut self,
        descent: &Descent,
        layout: &Layout,
        signature: &Signature,
        worker: &str,
        keys: Vec<Code>,
    ) -> Result<()> {
        let [step, depth, waiting] = ["step", "depth", "waiting"]
            .map(|suffix| self.global(&format!("{}_{suffix}", signature.name), false));
        let integer = self.type_name(&Kind::Int);
        let stack_type = format!(
            "{}<{}>",
            self.pick(["std::vector", "", "Vec"]),
            self.tuple_type(&keys)
        );
        let waiting = self.declare_persistent(waiting, stack_type, "[]");
        let names = Names {
            step,
            depth: self.declare_persistent(depth, integer.clone(), "0"),
            waiting: Code::place(Kind::list(Kind::Int), waiting),
            interrupted: self.declare_persistent(INTERRUPTED.into(), integer, "0"),
            keys,
            number: self.body.instance,
        };
        let lines =
            self.lines_of(|writer| writer.step(descent, layout, signature, worker, &names))?;
        self.add_function(&names.step, signature, &[], lines);
        let lines = self.lines_of(|writer| writer.finish_waiting(descent, signature, &names))?;
        self.add_function(&signature.name, signature, &[], lines);
        Ok(())
    }

    /// Whether the current function is memoised only so that each restart of its descent gets further.
    fn keeps_only_while_deep(&self) -> bool {
        self.instance().layout.is_none()
    }

    fn length_of(&self, container: &str) -> String {
        self.pick([
            format!("{container}.size()"),
            format!("len({container})"),
            format!("{container}.len()"),
        ])
    }

    /// Writes the middle function, which counts the depth around one call of the body.
    fn step(
        &mut self,
        descent: &Descent,
        layout: &Layout,
        signature: &Signature,
        worker: &str,
        names: &Names,
    ) -> Result<()> {
        let Names {
            depth,
            waiting,
            interrupted,
            keys,
            number,
            ..
        } = names;

        if self.language == Python {
            self.line(format!("global {depth}, {interrupted}"));
        }
        let is_halfway = Code::condition(format!("{depth} == {}", descent.deepest / 2));
        let lookup = |writer: &mut Self| {
            let key = writer.key(layout, signature, keys);
            writer
                .return_if_known(layout, &key, &signature.result)
                .map(|()| key)
        };
        let mut key = None;
        if descent.is_chain {
            self.when(&is_halfway, |writer| lookup(writer).map(drop))?;
        } else {
            key = Some(lookup(self)?);
        }
        self.when(
            &Code::condition(format!("{depth} == {}", descent.deepest)),
            |writer| {
                writer.statement(format!("{interrupted} = {number}"));
                writer.return_code(&writer.default_value(&signature.result));
                Ok(())
            },
        )?;
        self.statement(format!("{depth} += 1"));
        let value = self.bind("value", signature.forwarded(worker));
        self.statement(format!("{depth} -= 1"));
        let is_this_descent = Code::condition(format!("{interrupted} == {number}"));
        self.when(&self.and(&is_this_descent, &is_halfway), |writer| {
            writer.push(waiting, &writer.tuple(keys));
            Ok(())
        })?;
        let mut is_kept = Code::condition(format!("{interrupted} == 0"));
        if self.keeps_only_while_deep() {
            let has_gone_deep = Code::condition(format!(
                "{} + {} > 1",
                self.length_of(&waiting.text),
                self.length_of(&self.store_name())
            ));
            is_kept = self.and(&is_kept, &has_gone_deep);
        }
        if descent.is_chain {
            is_kept = self.and(&is_kept, &Code::condition(format!("{depth} == 0")));
        }
        self.when(&is_kept, |writer| {
            let key = key.unwrap_or_else(|| writer.key(layout, signature, keys));
            writer.remember(layout, &key, &value);
            Ok(())
        })?;
        self.return_code(&Code {
            ownership: Ownership::Fresh,
            ..value
        });
        Ok(())
    }

    /// Writes the outermost function, which loops until no interrupted call is left.
    fn finish_waiting(
        &mut self,
        descent: &Descent,
        signature: &Signature,
        names: &Names,
    ) -> Result<()> {
        let Names {
            step,
            depth,
            waiting,
            interrupted,
            keys,
            number,
        } = names;

        if self.language == Python {
            self.line(format!("global {interrupted}"));
        }
        self.statement_if(
            &Code::condition(format!("{depth} > 0")),
            &format!("return {}", signature.forwarded(step).text),
        )?;
        let note = "Calls that nest too deeply are interrupted. The one halfway down then waits here, and is finished first.";
        self.line(format!("{} {note}", self.language.comment_mark()));
        self.statement(format!("{}.clear()", waiting.text));
        self.push(waiting, &self.tuple(keys));
        let lines = self.lines_of(|writer| {
            let args = writer.arguments_of_last(descent, signature, &waiting.text);
            let value = writer.bind("value", signature.call(step, &args));
            writer.when(
                &Code::condition(format!("{interrupted} == {number}")),
                |writer| {
                    writer.statement(format!("{interrupted} = 0"));
                    writer.statement("continue");
                    Ok(())
                },
            )?;
            writer.statement(format!(
                "{}.{}()",
                waiting.text,
                writer.pick(["pop_back", "pop", "pop"])
            ));
            let is_last = writer.emptiness(&waiting.text);
            writer.when(&writer.or(&is_last, &writer.is_interrupted()), |writer| {
                if writer.keeps_only_while_deep() {
                    writer.statement(format!("{}.clear()", writer.store_name()));
                }
                writer.return_code(&Code {
                    ownership: Ownership::Fresh,
                    ..value
                });
                Ok(())
            })
        })?;
        self.body
            .lines
            .extend(self.braced(&self.while_head(None), &lines));
        Ok(())
    }

    /// Unpacks the key on top of the stack, and returns the arguments of the call that it stands for.
    fn arguments_of_last(
        &mut self,
        descent: &Descent,
        signature: &Signature,
        stack: &str,
    ) -> Vec<String> {
        let mut args = signature.param_names();
        let mut names = Vec::new();
        for &slot in &descent.keys {
            let name = self.local(&format!("next_{}", signature.params[slot].text));
            args[slot] = self.borrowed(&Code::place(signature.params[slot].kind.clone(), &name));
            names.push(name);
        }
        let pattern = match (&names[..], self.language) {
            ([], _) => return args,
            ([only], _) => only.clone(),
            (_, Cpp) => format!("[{}]", text::joined(names, ", ")),
            (_, Python) => text::joined(names, ", "),
            (_, Rust) => format!("({})", text::joined(names, ", ")),
        };
        self.statement(self.pick([
            format!("auto {pattern} = {stack}.back()"),
            format!("{pattern} = {stack}[-1]"),
            format!("let {pattern} = {stack}.last().cloned().unwrap()"),
        ]));
        args
    }
}
