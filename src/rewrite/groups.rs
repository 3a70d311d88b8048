//! A loop that is run many times, and keeps only the items with one key, takes them from a table of the items by key.

use super::narrowing::guards;
use super::nodes::{entry, function};
use super::rewriter::Rewriter;
use crate::ir::{Binary, ListFunction, Node, Op};

/// The distinct items of a list, ascending.
pub(super) fn distinct(items: Node) -> Node {
    items
        .through(ListFunction::Unique)
        .through(ListFunction::Sorted)
}

/// The clauses that stand in for the loop.
pub(super) fn by_key(rewriter: &mut Rewriter, clause: &Node, later: &[Node]) -> Option<Vec<Node>> {
    let (
        Op::For(pattern),
        list @ Node {
            op: Op::Slot(_), ..
        },
    ) = (&clause.op, &clause.args[0])
    else {
        return None;
    };
    let variables = pattern.whole().free_slots();
    let is_of_item = |side: &Node| variables.iter().any(|&slot| side.mentions(slot));
    let guard = guards(later).into_iter().next()?;
    let (key, sought) = match guard.sides()? {
        (Binary::Equal, key, sought) | (Binary::Equal, sought, key)
            if is_of_item(key) && !is_of_item(sought) =>
        {
            (key, sought)
        }
        _ => return None,
    };
    let keys = Node::each(key.clone(), [clause.clone()]);
    let scopes = &rewriter.scopes;
    if !scopes.is_repeated(&keys) || scopes.level_of(sought) <= scopes.level_of(&keys) {
        return None;
    }
    let keys = rewriter.table("keys", distinct(keys));
    let place_of =
        |key: &Node| function(ListFunction::PlaceInSorted, vec![keys.clone(), key.clone()]);
    // One more group, which stays empty, serves the keys that no item has.
    let count = keys.clone().through(ListFunction::Len) + 1;
    let places = Node::each(place_of(key), [clause.clone()]);
    let groups = rewriter.table(
        "groups",
        function(ListFunction::PlacesByKey, vec![places, count]),
    );
    let place = rewriter.scopes.fresh_slot();
    Some(vec![
        entry(groups, place_of(sought)).looped("place", place),
        Node::built(
            Op::Let(pattern.clone()),
            vec![entry(list.clone(), Node::slot(place))],
        ),
    ])
}
