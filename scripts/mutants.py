"""Measures how strong the tests of a package are, on mutants of the solution in Python.

Usage: python3 scripts/mutants.py SPRAGUE FILE.game...

A mutant differs if the package's tests, those of two packages with other seeds, or 300 small inputs show that it does.
"""

import ast
import copy
import io
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

Test = tuple[bytes, bytes]

SECONDS_FOR_A_TEST = 5
SWAPS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.BitXor: ast.BitOr,
    ast.BitOr: ast.BitXor,
    ast.BitAnd: ast.BitOr,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}


def slips(node: ast.AST) -> Iterator[tuple[str, object]]:
    """Each field of the node that a slip could change, with its new value."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield "value", node.value + 1
        yield "value", node.value - 1
    elif isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp) and type(node.op) in SWAPS:
        yield "op", SWAPS[type(node.op)]()
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        yield "ops", [SWAPS[type(node.ops[0])](), *node.ops[1:]]


def mutants(code: str) -> Iterator[ast.Module]:
    tree = ast.parse(code)
    for place, node in enumerate(ast.walk(tree)):
        for field, value in slips(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[place], field, value)
            yield mutant


def passes(program: ast.Module, tests: list[Test]) -> bool:
    """Runs the program on each test in a child process, which may crash or hang."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        code = compile(program, "mutant", "exec")
        for given, expected in tests:
            signal.alarm(SECONDS_FOR_A_TEST)
            output = io.BytesIO()
            sys.stdin = io.TextIOWrapper(io.BytesIO(given))
            sys.stdout = io.TextIOWrapper(output, write_through=True)
            exec(code, {})
            if output.getvalue().split() != expected.split():
                os._exit(1)
        os._exit(0)
    finally:
        os._exit(1)


def measure(command: str, problem: str) -> tuple[int, int]:
    """How many mutants the package catches, and how many differ."""

    def sprague(*args: str, given: bytes = b"") -> bytes:
        return subprocess.run([command, *args], input=given, capture_output=True, check=True).stdout

    def package(seed: int) -> list[Test]:
        with tempfile.TemporaryDirectory() as folder:
            sprague("package", problem, "--as", "oj", "--seed", str(seed), "--output", folder)
            inputs = Path(folder).glob("test/*.in")
            return [(path.read_bytes(), path.with_suffix(".out").read_bytes()) for path in inputs]

    def by_size(tests: list[Test]) -> list[Test]:
        return sorted(tests, key=lambda test: len(test[0]))

    small = [sprague("judge", problem, "--generate", "--size", "small", "--seed", str(seed)) for seed in range(300)]
    tests = by_size(package(0))
    others = by_size([*package(1), *package(2), *((given, sprague("judge", problem, given=given)) for given in small)])
    code = sprague("judge", problem, "--emit", "python").decode()
    if not passes(ast.parse(code), tests + others):
        sys.exit(f"the solution of {problem} fails its own tests")
    caught = 0
    missed = 0
    for mutant in mutants(code):
        if not passes(mutant, tests):
            caught += 1
        elif not passes(mutant, others):
            missed += 1
    return caught, caught + missed


if __name__ == "__main__":
    for path in sys.argv[2:]:
        caught, differing = measure(sys.argv[1], path)
        print(f"{path}: {caught} of {differing}", flush=True)
