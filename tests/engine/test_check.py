"""`check` as a whole: proofs, chains, batches and bad input."""

import json

import pytest

import verify


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"\frac{u^3 - v^3}{u - v} = u^2 + uv + v^2", []),
        (r"\tan(s + t) = \frac{\tan s + \tan t}{1 - \tan s \tan t}", []),
        (r"\cosh 2t = 1 + 2\sinh^2 t", []),
        (r"\frac{1}{\sqrt{t + 1} - \sqrt{t}} = \sqrt{t + 1} + \sqrt{t}", []),
        (r"12^n = 3^n \cdot 2^{2n}", []),
        (r"\frac{(n + 2)!}{n!} = n^2 + 3n + 2", []),
        (r"\log_4 32 = \frac52", []),
        (r"\frac{d}{dt} t e^{2t} = (1 + 2t) e^{2t}", []),
        (r"\int t e^t \, dt = (t - 1) e^t + C", []),
        (r"\left[ t^3 \right]_1^u = u^3 - 1", []),
        ("u^2 = 9 v^2", ["u = 3v"]),
        ("u^2 - v^2 = 2(u - v)", ["u + v = 2"]),
    ],
)
def test_routine_steps_are_proved_without_sympy(formula, assume):
    assert verify.check(formula, assume).verdict == "proved"


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"\sqrt{t^2} = t", []),
        (r"\sqrt{w} \sqrt{z} = \sqrt{wz}", [r"w, z \in \mathbb{C}"]),
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", []),
        (r"\frac{0}{0} = \frac{0}{0}", []),
        (r"\infty - \infty = 0", []),
        (r"\sqrt{-1 - t^2} = \sqrt{-1 - t^2}", []),
        ("t = t", ["t > 1", "t < 0"]),
        ("t = 5", ["t = 1", "t = 2"]),
        (r"t \int 0 \, dt + t = \int 2 \, dt", []),
    ],
)
def test_nothing_is_confirmed_falsely_or_vacuously(formula, assume):
    assert verify.check(formula, assume).verdict not in ("proved", "tested")


@pytest.mark.parametrize("formula", ["9^{9^{9^9}} = 2", "(10^9)! = 7", "(x - a)^{6000} = (x + a)^{6000}"])
def test_huge_values_are_answered_without_a_time_out(formula):
    result = verify.check(formula)
    assert result.verdict in ("refuted", "undecided")
    assert "ran out" not in result.method


def test_a_chain_takes_its_worst_step_and_blames_the_odd_side():
    result = verify.check("2(t + 1) = 2t + 2 = 2t - 2 = 2 + 2t")
    assert (result.verdict, result.correction) == ("refuted", "2(t + 1) = 2t + 2 = 2t + 2 = 2 + 2t")


def test_what_is_not_understood_is_pointed_at():
    result = verify.check(r"t + \mystery = 2")
    assert (result.verdict, result.column) == ("unread", 5)
    assert r"\mystery" in result.method


def test_a_strict_inequality_is_refuted_once_its_tie_is_proved():
    result = verify.check(r"\sin t + \cos t < \sqrt{2}", prove=True)
    assert (result.verdict, result.counterexample.certified) == ("refuted", True)


def test_a_result_prints_as_one_line():
    assert str(verify.check("t + t = 3t")) == "refuted: t + t = 3 t (exact arithmetic); corrected: t + t = 2t"


def test_a_formula_must_be_text():
    with pytest.raises(TypeError, match="LaTeX"):
        verify.check(1 == 1)


def test_a_malformed_batch_line_costs_only_itself(cli, tmp_path):
    batch = tmp_path / "batch.jsonl"
    lines = [
        json.dumps({"id": "good", "latex": "t + t = 2t"}),
        "{not json",
        json.dumps({"id": "no formula"}),
        "",
        json.dumps({"id": "odd", "latex": "1 = 1", "assume": 3}),
        "[" * 100_000,
        json.dumps({"id": "bad", "latex": "|t| = t", "assume": ["t < 0"]}),
    ]
    batch.write_text("\r\n".join(lines))
    outcome = cli("check", "--batch", batch, "--format", "json")
    assert [(r["id"], r["verdict"], r["line"]) for r in outcome.results] == [
        ("good", "proved", 1),
        ("bad", "refuted", 7),
    ]
    assert [problem["line"] for problem in json.loads(outcome.out)["problems"]] == [2, 3, 5, 6]
    assert outcome.code == 1
