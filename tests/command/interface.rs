//! The flags, exit statuses and JSON keys that the docs list, where no transcript shows them.
//!
//! Each line of `interface.jsonl` has `args`, and may have `stdin`, `exit` (else 0), the whole `stdout`, or `json`: keys
//! that must be there, each with its value, or with `"*"` for any value. `three.game` lies in the working folder.

use serde_json::Value;

use crate::shell::run_with;

fn fits(wanted: &Value, found: &Value) -> bool {
    match (wanted, found) {
        _ if wanted == "*" => true,
        (Value::Object(wanted), Value::Object(found)) => wanted
            .iter()
            .all(|(key, wanted)| found.get(key).is_some_and(|found| fits(wanted, found))),
        (Value::Array(wanted), Value::Array(found)) => {
            wanted.len() == found.len()
                && wanted
                    .iter()
                    .zip(found)
                    .all(|(wanted, found)| fits(wanted, found))
        }
        _ => wanted == found,
    }
}

#[test]
fn flags_statuses_and_keys_are_as_documented() {
    let setup = "echo 'game g(n): move g(n - k) for k in 1..=3' > three.game";
    for line in include_str!("interface.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let script = format!("{setup}; sprague {} < data", case["args"].as_str().unwrap());
        let ran = run_with(&script, case["stdin"].as_str().unwrap_or(""));
        let shown = format!("{line}\n{}{}", ran.out, ran.errors);
        assert_eq!(
            ran.status.map(i64::from),
            Some(case["exit"].as_i64().unwrap_or(0)),
            "{shown}"
        );
        assert!(
            case.get("stdout").is_none_or(|wanted| *wanted == ran.out),
            "{shown}"
        );
        let json = || serde_json::from_str(&ran.out).unwrap();
        assert!(
            case.get("json").is_none_or(|wanted| fits(wanted, &json())),
            "{shown}"
        );
    }
}
