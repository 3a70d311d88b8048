"""What all reports share: how they display, and how they are read from the native half's JSON."""

from __future__ import annotations

import html
from dataclasses import dataclass, fields
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from ._numbers import integer, parsed, shown

R = TypeVar("R", bound="Report")


@dataclass(frozen=True, repr=False)
class Report:
    """A report that displays as its fields, with integers of any size."""

    def __repr__(self) -> str:
        items = (f"{field.name}={shown(getattr(self, field.name))}" for field in fields(self) if field.repr)
        return f"{type(self).__name__}({', '.join(items)})"


@dataclass(frozen=True, repr=False)
class Printed(Report):
    """A report that displays as the command prints it."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


def read(report: type[R], keys: dict[str, Any]) -> R:
    """Make a report from its JSON. The type of each field says how its key is converted."""
    plain: type = report
    return report(*(_converted(kind, keys.get(key)) for key, kind in _types_by_key(plain)))


@cache
def _types_by_key(report: type[Report]) -> list[tuple[str, Any]]:
    types = get_type_hints(report)
    return [(field.metadata.get("key", field.name), types[field.name]) for field in fields(report)]


def _converted(kind: Any, value: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is list:
        return [_converted(parts[0], item) for item in value or ()]
    if value is None:
        return None
    if origin in (Union, UnionType):
        return _converted(parts[0], value)
    if origin is tuple:
        return tuple(map(_converted, parts, value))
    if origin is dict:
        return {key: _converted(parts[1], item) for key, item in value.items()}
    if kind is int:
        return integer(str(value))
    if kind is Any:
        return parsed(value)
    return read(kind, value) if isinstance(value, dict) else value
