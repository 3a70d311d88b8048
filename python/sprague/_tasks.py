"""The requests that part into tasks for an executor."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from ._errors import InputError
from ._report import read
from ._reports import Surveyed, Verified
from ._requests import Limits, Rules, _context, _natural, _warned

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | PathLike[str]
Task = TypeVar("Task")
Result = TypeVar("Result")

LARGEST_HEAP = 2**64 - 1


def _each(work: Callable[[Task], Result], tasks: Iterable[Task], executor: Executor | None) -> list[Result]:
    if executor is None:
        return [work(task) for task in tasks]
    futures = [executor.submit(work, task) for task in tasks]
    try:
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def _threads(executor: Executor | None) -> int | None:
    """An executor decides how many tasks share a machine, so each of them keeps to one thread."""
    return None if executor is None else 1


def survey(
    codes: str | Iterable[str],
    *,
    to: int,
    executor: Executor | None = None,
    misere: bool = False,
    rules: Rules = (),
    checkpoint: Path | None = None,
    **limits: Unpack[Limits],
) -> list[Surveyed]:
    """Tabulate each take-and-break code up to the heap `to`, or until its period is proved.

    A text may also be a family of subtraction sets, or of games in `rules` that have codes.
    Each code is one task for `executor`, or with none is done here in turn. The limits are for each code, and the rows
    are in the order of the codes. `checkpoint` is a folder, in which each finite code that splits a heap in two keeps
    the file `CODE.checkpoint`. One that is damaged is left as it is, with a warning, and its code is computed afresh.
    """
    _natural("to", to)
    reader = _context(rules=rules)
    listed = [code for text in ([codes] if isinstance(codes, str) else codes) for code in reader.codes(text)]
    work = partial(_survey_code, min(to, LARGEST_HEAP), misere, checkpoint, _threads(executor), limits)
    return _each(work, listed, executor)


def _survey_code(
    to: int, misere: bool, folder: Path | None, threads: int | None, limits: Limits, code: str
) -> Surveyed:
    return read(Surveyed, _warned(_context(misere=misere, threads=threads, **limits).survey(code, to, folder)))


def verify(
    checkpoint: Path,
    *,
    start: int = 0,
    to: int | None = None,
    executor: Executor | None = None,
    tasks: int = 1,
    **limits: Unpack[Limits],
) -> Verified:
    """Hold the heaps from `start` to `to` of a code's checkpoint to the rules, given the heaps before them.

    They are parted into `tasks` equal stretches for `executor`, or with none are done here in turn. Only the workers
    need the file. The limits are for each stretch.
    """
    if not _natural("tasks", tasks):
        raise InputError("`tasks` is 0")
    _natural("start", start)
    _natural("to", to)
    work = partial(_verify_stretch, checkpoint, _threads(executor), limits)
    if to is None:
        to = _each(work, [(0, 0)], executor)[0].heaps - 1
    count = to + 1 - start
    parts = max(1, min(tasks, count))
    stretches = [(start + count * part // parts, start + count * (part + 1) // parts - 1) for part in range(parts)]
    reports = _each(work, stretches, executor)
    return replace(next((report for report in reports if not report), reports[0]), start=start, to=to)


def _verify_stretch(checkpoint: Path, threads: int | None, limits: Limits, stretch: tuple[int, int]) -> Verified:
    start, to = (min(heap, LARGEST_HEAP) for heap in stretch)
    return read(Verified, _context(threads=threads, **limits).verify(checkpoint, start, to))
