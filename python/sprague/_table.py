"""A family's values."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import InputError
from ._fields import Certainty
from ._numbers import parsed, shown
from ._stored import StoredTable

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

_SHOWN_ROWS = 20


@dataclass(frozen=True, repr=False)
class Table:
    """One row for each member, in the order of the family's clauses.

    A table of winners has 1 for the first player, and 2 for a draw. One of `genera` also has the normal values.
    """

    variables: list[str]
    of: Literal["value", "winner", "genus"]
    certainty: Certainty
    _table: _native.Table | StoredTable
    genera: list[str] | None = None

    def __getstate__(self) -> dict[str, Any]:
        stored = self._table if isinstance(self._table, StoredTable) else StoredTable(self._table)
        return {**{name: getattr(self, name) for name in ("variables", "of", "certainty", "genera")}, "_table": stored}

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Each row's variables, and then its value or its genus."""
        rows = enumerate(self._table.rows(len(self)))
        return ((*map(parsed, point), self.genera[row] if self.genera else value) for row, (point, value) in rows)

    @cached_property
    def values(self) -> list[int]:
        """The values, as Python integers."""
        return self._table.values()

    def to_numpy(self, variable: str | None = None) -> NDArray[Any]:
        """The values, or one variable, as `int64` made in one piece; or as objects if any is not such an integer."""
        import numpy

        if variable is None:
            try:
                return numpy.frombuffer(self._table.packed_values(), dtype=numpy.int64)
            except OverflowError:
                return numpy.array(self.values, dtype=object)
        if variable not in self.variables:
            raise InputError(f"the table has no variable `{variable}`; it has {self.variables}")
        index = self.variables.index(variable)
        packed = self._table.packed_column(index)
        if packed is None:
            return numpy.fromiter((row[index] for row in self), dtype=object)
        return numpy.frombuffer(packed, dtype=numpy.int64)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a table keeps its values in a narrower form, so the array must be a copy")
        return self.to_numpy() if dtype is None else self.to_numpy().astype(dtype, copy=False)

    def _head(self) -> list[list[str]]:
        first = enumerate(self._table.rows(_SHOWN_ROWS))
        rows = [[*point, self.genera[row] if self.genera else shown(value)] for row, (point, value) in first]
        heading = [*self.variables, "first wins" if self.of == "winner" else self.of]
        return [heading, *rows, *([["..."] * len(heading)] if len(self) > len(rows) else [])]

    def _caption(self) -> str:
        return f"{len(self)} {'row' if len(self) == 1 else 'rows'}, {self.certainty}"

    def __repr__(self) -> str:
        rows = self._head()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join([*("  ".join(map(str.rjust, row, widths)) for row in rows), self._caption()])

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        heading, *rows = self._head()
        body = "".join(line("td", row) for row in rows)
        return f"<table><caption>{self._caption()}</caption>{line('th', heading)}{body}</table>"
