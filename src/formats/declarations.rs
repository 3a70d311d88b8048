//! Generates the reports' types for the web page and the Python package from the schema of their JSON, and fails if
//! the files are stale. `BLESS=1 cargo test --lib declarations` rewrites them.

use std::path::Path;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::json::{CheckKeys, ComparisonKeys, LawKeys, ProofKeys, QuotientKeys};
use crate::{Solution, Surveyed, Tally, Verification, Verified};

const NOTICE: &str =
    "Generated from the Rust reports by `BLESS=1 cargo test --lib declarations`. Do not edit.";

const PYTHON_IMPORTS: &str = "# isort: skip_file
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ._report import Printed, Report
";

/// The Python classes that display as their fields. The others display as the command prints them.
const UNPRINTED: [&str; 5] = [
    "Counterexample",
    "Mismatch",
    "Surveyed",
    "ValuedOption",
    "Verified",
];

/// The schema of each report, and of each type inside one, by name.
fn schemas() -> Map<String, Value> {
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    let reports = [
        ("Comparison", ComparisonKeys::json_schema as fn(&mut _) -> _),
        ("Law", LawKeys::json_schema),
        ("Proof", ProofKeys::json_schema),
        ("Quotient", QuotientKeys::json_schema),
        ("Solution", Solution::json_schema),
        ("Surveyed", Surveyed::json_schema),
        ("Tally", Tally::json_schema),
        ("Verification", CheckKeys::<Verification>::json_schema),
        ("Verified", CheckKeys::<Verified>::json_schema),
    ];
    let reports =
        reports.map(|(name, schema)| (name.to_owned(), schema(&mut generator).to_value()));
    generator
        .take_definitions(true)
        .into_iter()
        .chain(reports)
        .collect()
}

#[derive(Clone, Copy)]
enum Language {
    TypeScript,
    Python,
}

impl Language {
    /// The type that a schema describes.
    fn spell(self, schema: &Value) -> String {
        let all = |schemas: &[Value], separator| {
            schemas
                .iter()
                .map(|schema| self.spell(schema))
                .collect::<Vec<_>>()
                .join(separator)
        };
        if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            return all(choices, " | ");
        }
        // A schema with several types is a union of copies that have one each.
        let split = |key: &str, single: &str| {
            let copy = |choice: &Value| {
                let mut copy = schema.clone();
                copy[key] = Value::Null;
                copy[single] = choice.clone();
                copy
            };
            Some(schema[key].as_array()?.iter().map(copy).collect::<Vec<_>>())
        };
        if let Some(choices) = split("type", "type").or(split("enum", "const")) {
            return all(&choices, " | ");
        }
        let name = schema["$ref"]
            .as_str()
            .map(|path| path.trim_start_matches("#/$defs/"));
        let (typescript, python, inner) = match (name, schema["type"].as_str()) {
            (Some("Decimal"), _) => ("string", "int", String::new()),
            (Some("Written"), _) => ("string", "Any", String::new()),
            (Some(name), _) => ("_", "_", name.into()),
            _ if schema["const"].is_string() => ("_", "Literal[_]", schema["const"].to_string()),
            (_, Some("null")) => ("null", "None", String::new()),
            (_, Some("boolean")) => ("boolean", "bool", String::new()),
            (_, Some("integer")) => ("number", "int", String::new()),
            (_, Some("string")) => ("string", "str", String::new()),
            (_, Some("object")) => (
                "Record<string, _>",
                "dict[str, _]",
                self.spell(&schema["additionalProperties"]),
            ),
            (_, Some("array")) => match schema["prefixItems"].as_array() {
                Some(items) => ("[_]", "tuple[_]", all(items, ", ")),
                None => ("Array<_>", "list[_]", self.spell(&schema["items"])),
            },
            _ => panic!("no type is known for the schema {schema}"),
        };
        match self {
            Self::TypeScript => typescript.replace('_', &inner),
            Self::Python => python.replace('_', &inner),
        }
    }
}

fn is_required(schema: &Value, key: &str) -> bool {
    schema["required"]
        .as_array()
        .is_some_and(|keys| keys.contains(&key.into()))
}

fn typescript(name: &str, schema: &Value) -> String {
    let Some(properties) = schema["properties"].as_object() else {
        return format!(
            "\nexport type {name} = {};\n",
            Language::TypeScript.spell(schema)
        );
    };
    let mut interface = format!("\nexport interface {name} {{\n");
    for (key, property) in properties {
        let kind = Language::TypeScript.spell(property);
        interface += &if is_required(schema, key) {
            format!("  {key}: {kind};\n")
        } else {
            // Such a key is left out rather than null.
            format!("  {key}?: {};\n", kind.trim_end_matches(" | null"))
        };
    }
    interface + "}\n"
}

fn python(name: &str, schema: &Value) -> String {
    let Some(properties) = schema["properties"].as_object() else {
        return format!("\n\n{name} = {}\n", Language::Python.spell(schema));
    };
    let base = if UNPRINTED.contains(&name) {
        "Report"
    } else {
        "Printed"
    };
    let mut class = format!("\n\n@dataclass(frozen=True, repr=False)\nclass {name}({base}):\n");
    for (key, property) in properties {
        let mut kind = Language::Python.spell(property);
        // A missing key is read as `None`, or as an empty list.
        if !is_required(schema, key) && property["type"] != "array" && !kind.ends_with("None") {
            kind += " | None";
        }
        class += &match (name, key.as_str()) {
            // `from` is a keyword.
            ("Move", "from") => {
                format!("    component: {kind} = field(metadata={{\"key\": \"from\"}})\n")
            }
            ("Verified", "from") => {
                format!("    start: {kind} = field(metadata={{\"key\": \"from\"}})\n")
            }
            (_, "options") => format!("    {key}: {kind} = field(repr=False)\n"),
            _ => format!("    {key}: {kind}\n"),
        };
    }
    class
}

#[test]
fn the_generated_declarations_are_fresh() {
    let mut schemas = schemas();
    schemas.retain(|name, _| name != "Decimal" && name != "Written");
    schemas.sort_keys();
    let files = [
        (
            "web/src/engine/reports.ts",
            format!("// {NOTICE}\n"),
            typescript as fn(&str, &Value) -> String,
        ),
        (
            "python/sprague/_fields.py",
            format!("\"\"\"{NOTICE}\"\"\"\n\n{PYTHON_IMPORTS}"),
            python,
        ),
    ];
    for (file, mut text, declare) in files {
        text.extend(schemas.iter().map(|(name, schema)| declare(name, schema)));
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let found = std::fs::read_to_string(&path).unwrap();
        assert!(
            found.lines().eq(text.lines()),
            "{file} is stale: run `BLESS=1 cargo test --lib declarations`"
        );
    }
}
