//! Writes memoised functions. The memo is a table that is filled bottom-up, an array or a map.

use super::Writer;
use super::code::{Code, Kind, Ownership, Precedence};
use super::functions::Signature;
use crate::base::{Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::{Axis, Layout};
use crate::ir::{Function, Node};

/// A store that has been written.
pub(super) struct DeclaredStore {
    instance: usize,
    /// How code refers to it.
    name: String,
    /// The type of an entry, if that is smaller than the function's result.
    small_type: Option<&'static str>,
}

impl<'a> Writer<'a> {
    pub(super) fn layout(&self, instance: usize) -> Option<&'a Layout> {
        self.bounds.instances[instance].layout.as_ref()
    }

    pub(super) fn fills_table(&self) -> bool {
        matches!(self.layout(self.body.instance), Some(Layout::Table(_)))
    }

    fn store(&self) -> &DeclaredStore {
        self.stores
            .iter()
            .find(|store| store.instance == self.body.instance)
            .expect("it is noted before its body is written")
    }

    /// The name of the store of the current function.
    pub(super) fn store_name(&self) -> String {
        self.store().name.clone()
    }

    /// Declares a variable that lasts from call to call, and returns the expression that refers to it. In Rust it is a
    /// field of `Memo`, and elsewhere it is global. C++ and Rust start it empty or at 0 by themselves.
    pub(super) fn declare_persistent(
        &mut self,
        name: String,
        type_name: String,
        python_start: &str,
    ) -> String {
        let declaration = self.pick([
            format!("{type_name} {name};"),
            format!("{name} = {python_start}"),
            format!("{name}: {type_name},"),
        ]);
        if !self.state.contains(&declaration) {
            self.state.push(declaration);
        }
        self.persistent(&name)
    }

    pub(super) fn persistent(&self, name: &str) -> String {
        format!("{}{name}", self.pick(["", "", "memo."]))
    }

    pub(super) fn state_declarations(&self) -> String {
        if self
            .signatures
            .values()
            .any(|signature| signature.takes_memo)
        {
            return format!(
                "#[derive(Default)]\n{}",
                self.braced("struct Memo", &self.state).join("\n")
            );
        }
        self.state.join("\n")
    }

    /// The statements that empty the stores whose settings the problem's statement in this place has changed.
    pub(super) fn clearings(&self, place: usize) -> Vec<String> {
        let is_stale = |store: &&DeclaredStore| {
            self.unit
                .store(self.bounds.instances[store.instance].def)
                .is_some_and(|store| store.cleared_after == Some(place))
        };
        let end = self.pick([";", "", ";"]);
        self.stores
            .iter()
            .filter(is_stale)
            .map(|store| format!("{}.clear(){end}", store.name))
            .collect()
    }

    /// The condition that a container is empty.
    pub(super) fn emptiness(&self, container: &str) -> Code {
        Code::condition(self.pick([
            format!("{container}.empty()"),
            format!("not {container}"),
            format!("{container}.is_empty()"),
        ]))
    }

    /// The keys as one index, in mixed radix.
    fn packed(&mut self, axes: &[Axis], keys: Vec<Code>) -> Code {
        let mut keys = axes.iter().zip(keys);
        let first = keys.next().map_or_else(|| Code::number(0), |(_, key)| key);
        keys.fold(first, |all, (axis, key)| {
            let shifted = self.operator("*", &self.typed(all), &Code::number(axis.size));
            self.operator("+", &shifted, &key)
        })
    }

    /// An entry of an array or a table, in the type of the result.
    fn loaded(&self, index: &Code, kind: &Kind) -> Code {
        let store = self.store();
        let entry = format!("{}[{}]", store.name, self.subscript(index));
        match (self.language, store.small_type, kind) {
            (Rust, Some(_), Kind::Bool) => {
                Code::new(Kind::Bool, Precedence::Compare, format!("{entry} == 1"))
            }
            (Rust, Some(_), _) => Code::call(Kind::Int, "i64::from", &[&entry]),
            (_, small_type, _) => Code {
                is_untyped: small_type.is_some() && *kind == Kind::Int,
                ..Code::atom(kind.clone(), entry)
            },
        }
    }

    fn as_entry(&self, value: &Code) -> String {
        match self.store().small_type {
            Some(small_type) if self.language == Rust => format!("{} as {small_type}", value.text),
            _ => value.text.clone(),
        }
    }

    /// A recursive call while a table is filled. Its entry is already there, so it is a plain load.
    pub(super) fn earlier_entry(&mut self, call: &Node) -> Result<Code> {
        let axes = self
            .layout(self.body.instance)
            .map_or(&[][..], Layout::axes);
        let keys = axes
            .iter()
            .map(|axis| self.value(&call.args[axis.slot], &Kind::Int))
            .collect::<Result<_>>()?;
        let index = self.packed(axes, keys);
        Ok(self.loaded(&index, &self.signatures[&self.body.instance].result))
    }

    /// Writes the function's body under another name, and the functions that look in the store first.
    pub(super) fn stored(&mut self, signature: &Signature, function: &Function) -> Result<()> {
        let instance = self.instance();
        let store = self.unit.store(instance.def);
        let layout = instance.layout.as_ref().unwrap_or(&Layout::Map);
        let slots = store
            .map(|store| &store.keys)
            .or(instance.descent.as_ref().map(|descent| &descent.keys));
        let keys: Vec<Code> = slots
            .into_iter()
            .flatten()
            .map(|&slot| signature.params[slot].clone())
            .collect();
        self.declare_store(layout, signature, &keys);
        let worker = self.global(&format!("{}_afresh", signature.name), false);
        let domain = if self.fills_table() {
            store.and_then(|store| store.domain.as_ref())
        } else {
            None
        };
        self.add_body(&worker, signature, function, domain)?;
        if let Some(descent) = &instance.descent {
            return self.descent(descent, layout, signature, &worker, keys);
        }
        let lines = self.lines_of(|writer| {
            let key = writer.key(layout, signature, &keys);
            if let Layout::Table(axes) = layout {
                return writer.look_in_table(axes, &key, signature, &worker);
            }
            writer.return_if_known(layout, &key, &signature.result)?;
            let value = writer.bind("value", signature.forwarded(&worker));
            writer.remember(layout, &key, &value);
            writer.return_code(&Code {
                ownership: Ownership::Fresh,
                ..value
            });
            Ok(())
        })?;
        self.add_function(&signature.name, signature, &[], lines);
        Ok(())
    }

    /// Declares the current function's store.
    fn declare_store(&mut self, layout: &Layout, signature: &Signature, keys: &[Code]) {
        let result = self.type_name(&signature.result);
        let small_type = match Layout::entry_bytes(&self.instance().result) {
            _ if !layout.has_cells() => None,
            1 => Some(self.pick(["signed char", "", "i8"])),
            2 => Some(self.pick(["short", "", "i16"])),
            4 => Some(self.pick(["int", "", "i32"])),
            _ => None,
        };
        let entry = small_type.unwrap_or(&result);
        let key = self.tuple_type(keys);
        let [cpp, rust] = match layout {
            Layout::Table(_) | Layout::Array(_) => {
                [format!("std::vector<{entry}>"), format!("Vec<{entry}>")]
            }
            Layout::Packed(_) => [
                format!("std::unordered_map<long long, {entry}>"),
                format!("HashMap<i64, {entry}>"),
            ],
            Layout::Map => [
                format!("std::map<{key}, {entry}>"),
                format!("HashMap<{key}, {entry}>"),
            ],
        };
        let suffix = if matches!(layout, Layout::Table(_)) {
            "table"
        } else {
            "known"
        };
        let name = self.global(&format!("{}_{suffix}", signature.name), false);
        let start = if layout.has_cells() { "[]" } else { "{}" };
        let name = self.declare_persistent(name, self.pick([cpp, String::new(), rust]), start);
        self.stores.push(DeclaredStore {
            instance: self.body.instance,
            name,
            small_type,
        });
    }

    /// Writes a loop that extends the table as far as `index`, and then returns that entry.
    fn look_in_table(
        &mut self,
        axes: &[Axis],
        index: &Code,
        signature: &Signature,
        worker: &str,
    ) -> Result<()> {
        let table = Code::place(Kind::list(Kind::Int), self.store_name());
        let length = self.call_on(Kind::Int, "len", &table);
        let lines = self.lines_of(|writer| {
            let next = writer.bind("next", length.clone());
            let mut args = signature.param_names();
            let mut stride = 1;
            for (order, axis) in axes.iter().enumerate().rev() {
                let whole = if stride == 1 {
                    next.text.clone()
                } else {
                    format!("{} {} {stride}", next.text, writer.pick(["/", "//", "/"]))
                };
                args[axis.slot] = if order == 0 {
                    whole
                } else {
                    format!("{whole} % {}", axis.size)
                };
                stride *= axis.size;
            }
            let value = writer.bind("value", signature.call(worker, &args));
            writer.push(&table, &Code::atom(Kind::Int, writer.as_entry(&value)));
            Ok(())
        })?;
        self.block(
            &self.while_head(Some(&format!("{} <= {}", length.text, index.text))),
            &lines,
        );
        self.return_code(&self.loaded(index, &signature.result));
        Ok(())
    }

    /// The keys as one value.
    pub(super) fn tuple(&self, keys: &[Code]) -> Code {
        let owned = text::joined(keys.iter().map(|key| self.owned(key)), ", ");
        let text = match self.language {
            _ if keys.len() == 1 => owned,
            Cpp => format!("std::make_tuple({owned})"),
            _ => format!("({owned})"),
        };
        Code::atom(Kind::Int, text)
    }

    /// The type of [`Writer::tuple`].
    pub(super) fn tuple_type(&self, keys: &[Code]) -> String {
        let types = text::joined(keys.iter().map(|key| self.type_name(&key.kind)), ", ");
        match self.language {
            _ if keys.len() == 1 => types,
            Cpp => format!("std::tuple<{types}>"),
            _ => format!("({types})"),
        }
    }

    /// Computes the key of the store, and returns it as a name.
    pub(super) fn key(&mut self, layout: &Layout, signature: &Signature, keys: &[Code]) -> Code {
        if !matches!(layout, Layout::Map) {
            let axes = layout.axes();
            let index = self.packed(
                axes,
                axes.iter()
                    .map(|axis| signature.params[axis.slot].clone())
                    .collect(),
            );
            return self.named("index", index);
        }
        // Python cannot hash a list.
        let hashable = |key: &Code| match &key.kind {
            Kind::List(item) if self.language == Python => Code::call(
                Kind::Int,
                if matches!(**item, Kind::List(_)) {
                    "repr"
                } else {
                    "tuple"
                },
                &[&key.text],
            ),
            _ => key.clone(),
        };
        let key = self.tuple(&keys.iter().map(hashable).collect::<Vec<_>>());
        if key.is_short() {
            return key;
        }
        let name = self.local("key");
        self.statement(format!(
            "{}{name} = {}",
            self.pick(["auto ", "", "let "]),
            key.text
        ));
        Code::atom(Kind::Int, name)
    }

    /// Returns the result that an array or a map holds for the key, if it has one. In an array, -1 stands for none.
    pub(super) fn return_if_known(
        &mut self,
        layout: &Layout,
        key: &Code,
        result: &Kind,
    ) -> Result<()> {
        let store = self.store_name();
        if let Layout::Array(_) = layout {
            let cells = layout.cells();

            let filling = match self.language {
                Python => format!("{store}.extend([-1] * {cells})"),
                _ => format!("{store}.resize({cells}, -1)"),
            };
            self.statement_if(&self.emptiness(&store), &filling)?;
            let is_known = Code::condition(format!("{store}[{}] >= 0", self.subscript(key)));
            return self.statement_if(
                &is_known,
                &format!("return {}", self.loaded(key, result).text),
            );
        }
        let key = &key.text;
        let found = self.local("found");
        match self.language {
            Cpp => {
                self.line(format!("auto {found} = {store}.find({key});"));
                self.line(format!(
                    "if ({found} != {store}.end()) return {found}->second;"
                ));
            }
            Python => self.block(
                &format!("if {key} in {store}"),
                &[format!("return {store}[{key}]")],
            ),
            Rust => {
                let copy = if result.is_scalar() {
                    format!("*{found}")
                } else {
                    format!("{found}.clone()")
                };
                self.block(
                    &format!("if let Some({found}) = {store}.get(&{key})"),
                    &[format!("return {copy};")],
                );
            }
        }
        Ok(())
    }

    /// Puts a result in an array or a map.
    pub(super) fn remember(&mut self, layout: &Layout, key: &Code, value: &Code) {
        let store = self.store_name();
        self.statement(match (layout, self.language) {
            (Layout::Array(_), _) => format!(
                "{store}[{}] = {}",
                self.subscript(key),
                self.as_entry(value)
            ),
            (_, Cpp) => format!("{store}.emplace({}, {})", key.text, value.text),
            (_, Python) => format!("{store}[{}] = {}", key.text, value.text),
            (_, Rust) => format!("{store}.insert({}, {})", key.text, self.owned(value)),
        });
    }
}
