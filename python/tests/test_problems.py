import subprocess
import sys
from pathlib import Path

import pytest

import sprague

RULES = "game g(n): move g(n - k) for k in 1..=3 problem: read n in 0..=1e18 play g(n) print value"


def test_an_input_is_judged_and_explained():
    judged = sprague.judge("7\n", explain=True, rules=RULES)
    assert (judged.text, judged.certainty) == ("3\n", "proved")
    assert "g(7) -> g(4)" in judged.explanation
    with pytest.raises(sprague.InputError, match="line 1"):
        sprague.judge(b"x", rules=RULES)


def test_the_submission_solves_a_generated_loss():
    lost = sprague.generate(seed=3, lost=1, rules=RULES).text
    code = sprague.submission("python", rules=RULES).text
    assert subprocess.check_output([sys.executable, "-c", code], input=lost, text=True) == "0\n"


def test_proved_refuses_a_program_that_rests_on_a_conjecture():
    rules = "game g(n, k): move g(n - k, k) problem: read n in 1..=1e18, k in 1..=n play g(n, k) print wins"
    assert sprague.submission("cpp", rules=RULES, proved=True).certainty == "proved"
    with pytest.raises(sprague.LimitError, match="not proved"):
        sprague.submission("cpp", rules=rules, proved=True)


def test_a_wrong_solution_gets_its_least_failure():
    assert sprague.stress(lambda text: int(text) % 4, rules=RULES)
    wrong = sprague.stress(lambda text: int(text) % 5, rules=RULES)
    assert (wrong.input, wrong.expected, wrong.got) == ("4\n", "0\n", "4")
    assert "ZeroDivisionError" in sprague.stress(lambda text: 0 // int(text) + int(text) % 4, rules=RULES).text


def test_a_package_holds_valid_tests_with_their_answers():
    rules = "problem: read n in 1..=99 play nim(n % 3) print wins"
    files = sprague.package("Thirds", judge="oj", samples=[("3\r\n", "false")], rules=rules).files
    assert files["test/01-sample.in"] == "3\n"
    for path in (path for path in files if path.endswith(".in")):
        sprague.validate(files[path], rules=rules)
        assert files[path[:-2] + "out"] == ("true\n" if int(files[path]) % 3 else "false\n")
    with pytest.raises(sprague.InputError, match="line 1"):
        sprague.validate("03\n", rules=rules)


def test_the_wheel_installs_the_command():
    command = Path(sys.executable).with_name("sprague")
    run = subprocess.run([command, "solve", "nim(3) + nim(3"], capture_output=True, text=True)
    assert run.returncode == 2 and "error" in run.stderr
    assert "value 3" in subprocess.run([command, "solve", "nim(3)"], capture_output=True, text=True).stdout
