//! An error as JSON, with its place in the source apart from its message, so that the editor can underline it.

use serde_json::{Value, json};

use crate::{Error, ErrorKind};

pub(super) fn describe(error: &Error) -> Value {
    let kind = match error.kind() {
        ErrorKind::Input => "input",
        _ if error.is_out_of_time() => "time",
        _ => "limit",
    };
    // JavaScript counts a text in UTF-16 units.
    let place = error.place().map(|(source, span)| {
        let units = |end: u32| source.text[..source.text.floor_char_boundary(end as usize)].encode_utf16().count();
        json!({ "name": source.name, "text": source.text, "from": units(span.start), "to": units(span.end) })
    });
    let remarks: Vec<&str> = error.remarks().collect();
    json!({ "kind": kind, "message": error.message(), "remarks": remarks, "place": place })
}
