"""Times common jobs at a usual size and at ten times that, and prints a table in Markdown.

Usage: python3 scripts/scaling.py target/release/sprague
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

RUNS = 3
G = ["-e", "game g(n): move g(n - k) for k in [1, n / 2, isqrt(n)] if k > 0"]
HALF = ["-e", "game half(n): move half(n - k) for k in 1..=n/2"]

draw = random.Random(1).randrange


def file(lines: Iterable[object], name: str = "input") -> str:
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name


def heaps(game: str, count: int) -> str:
    return f"sum({game}(h) for h in @{file(draw(10**18) for _ in range(count))})"


def quarries(count: int) -> list[tuple[int, int]]:
    return [(draw(1, 10**16), draw(1, 10**16)) for _ in range(count)]


def board(coins: int) -> str:
    return file("".join("HT"[draw(2)] for _ in range(1000)) for _ in range(coins // 1000))


def tree(edges: int) -> str:
    return file(f"{vertex} {draw(vertex)}" for vertex in range(1, edges + 1))


def chain(games: int) -> str:
    rules = (f"game g{k}(n): move g{k}(n - 1) move g{max(k - 1, 0)}(n - 2)" for k in range(games))
    return file(rules, "rules.game")


# Each job, its usual size, what that counts, and the arguments for a size.
JOBS: list[tuple[str, int, str, Callable[[int], list[str]]]] = [
    (
        "`solve`, a sum of quarries",
        10**5,
        "terms",
        lambda n: ["solve", "@" + file([" + ".join(f"quarry{pair}" for pair in quarries(n))])],
    ),
    ("`solve`, Kayles heaps to 10^18 from a file", 10**5, "heaps", lambda n: ["solve", heaps("kayles", n)]),
    ("`solve`, `half` heaps to 10^18", 10**4, "heaps", lambda n: ["solve", heaps("half", n), *HALF]),
    ("`solve`, a board of `block`", 10**6, "coins", lambda n: ["solve", f"tails(block, @{board(n)})"]),
    ("`solve`, `hackenbush` with a move", 10**5, "edges", lambda n: ["solve", f"hackenbush(@{tree(n)})"]),
    ("`solve`, `graph`", 10**5, "edges", lambda n: ["solve", f"graph(@{tree(n)}, {n})"]),
    ("`solve --proved`, `g`", 10**6, "tokens", lambda n: ["solve", f"g({n})", "--proved", *G]),
    ("`solve`, a long rule file", 10**3, "games", lambda n: ["solve", f"g{n - 1}(20)", "-r", chain(n)]),
    ("`table --format csv`, `g`", 10**6, "rows", lambda n: ["table", f"--to={n}", "--format=csv", *G]),
    ("`table --plot`, `g`", 10**6, "points", lambda n: ["table", f"--to={n}", "--plot=g.png", *G]),
    (
        "`table --summary --checkpoint`, `g`",
        10**6,
        "rows",
        lambda n: ["table", f"--to={n}", "--summary", "--checkpoint=saved", *G],
    ),
    (
        "`check --to`, `half`",
        10**5,
        "heaps",
        lambda n: ["check", f"--to={n}", "--law=if n % 2 == 0 then n / 2 else law(n / 2)", *HALF],
    ),
    ("`check --program cat`, Nim", 200, "runs", lambda n: ["check", "nim", f"--to={n - 1}", "--program=cat"]),
    (
        "`count --copies 1e18 --mod 1e9+7`, `g`",
        10**6,
        "members",
        lambda n: ["count", f"--to={n}", "--copies=1e18", "--mod=1e9+7", *G],
    ),
    (
        "`judge cf15c`",
        10**6,
        "quarries",
        lambda n: ["judge", "cf15c", file([n, *(f"{x} {m}" for x, m in quarries(n))])],
    ),
    (
        "`survey --to 2000`",
        400,
        "codes",
        lambda n: ["survey", "@" + file(f"0.{code:04o}" for code in range(1, n + 1)), "--to=2000"],
    ),
    ("`play`, the engine's first move", 10**4, "Nim heaps", lambda n: ["play", heaps("nim", n), "--second"]),
    ("`eval`, a sum", 10**6, "terms", lambda n: ["eval", f"sum(k * k % 7 for k in 0..<{n})"]),
]


def measured(command: list[str]) -> str:
    """The least time of a few runs and the memory of that run, as two cells."""
    runs = []
    for _ in range(RUNS):
        Path("saved").unlink(missing_ok=True)
        start = time.perf_counter()
        # GNU time is small, so the peak that it reports is the command's and not this script's.
        timed = ["time", "--format=%M", "--output=peak", *command]
        subprocess.run(timed, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
        runs.append((time.perf_counter() - start, int(Path("peak").read_text()) // 1024))
    seconds, megabytes = min(runs)
    return f"{seconds:.2f} s | {megabytes} MB"


def main() -> None:
    sprague = str(Path(sys.argv[1]).resolve())
    print("| Job | Usual size | Time | Memory | Time at 10× | Memory at 10× |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job, size, unit, arguments in JOBS:
            cells = [measured([sprague, *arguments(times * size)]) for times in (1, 10)]
            print(f"| {job} | {size:,} {unit} | {cells[0]} | {cells[1]} |", flush=True)


if __name__ == "__main__":
    main()
