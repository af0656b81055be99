"""The notations of physics, signals and optimisation, on pages and by themselves."""

from pathlib import Path

import pytest

from verify import check

EXAMPLES = Path(__file__).parents[2] / "examples"


def findings(report):
    return [result for result in report if result.verdict in ("refuted", "slip")]


@pytest.mark.parametrize(
    ("name", "line", "wrong", "right"),
    [
        ("descent.tex", 18, r"\frac{L}{4}", r"\frac{L}{2}"),
        ("electromagnetism.md", 14, r"+ \mathbf{E} \cdot", r"- \mathbf{E} \cdot"),
    ],
)
def test_an_example_has_one_mistake_and_is_clean_once_mended(audited, name, line, wrong, right):
    text = (EXAMPLES / name).read_text(encoding="utf-8")
    (finding,) = findings(audited(text, name))
    assert finding.line == line
    assert right in finding.correction
    mended = audited(text.replace(wrong, right), name)
    assert {result.verdict for result in mended} <= {"proved", "tested", "premise"}


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("", r"\partial_k (v_i v_k) = v_k \partial_k v_i + v_i \partial_k v_k", "+ v_i|- v_i"),
        ("", r"[P, QM] = [P, Q]M + Q[P, M]", "+ Q|- Q"),
        ("", r"\mathcal{Z}\{b^n u[n]\} = \frac{z}{z - b}", "z - b|z + b"),
        ("Let $g$ be increasing.", r"g(t) + 2 \le g(t + 1) + 2 \le g(t + 3) + 2", "t + 3|t - 3"),
        ("", r"1 - \sin^2 t = \cos^2 t \in [0, 1]", "[0, 1]|[0, 1/2]"),
        ("", r"6 \cdot 7 \ne 41", "41|42"),
        ("", r"\cos \colon [0, \pi] \to [-1, 1]", "-1|0"),
        ("", r"\operatorname{Re}(w^2) = (\operatorname{Re} w)^2 - (\operatorname{Im} w)^2", "-|+"),
        ("Let $Y$ be a positive random variable. Hence", r"2 E[\log Y] \le 2 \log E[Y]", r"\le|\ge"),
        ("Let $w > 0$. Hence", r"2 \operatorname{Re}(w e^{it}) = 2 w \cos t", r"\cos|\sin"),
        ("", r"23 \equiv 2\ (7)", r"v 2|v 3"),
        ("", r"\int (u + v) w \, dx = \int u w \, dx + \int v w \, dx", r"\int v w|v \int w"),
        ("", r"e^{i t \sigma_z} = I \cos t + i \sigma_z \sin t", "+ i|- i"),
    ],
)
def test_a_page_confirms_the_right_step_and_not_the_wrong(audited, words, right, wrong):
    def last_step(formula):
        return list(audited(f"{words}\n\n$${formula}$$\n"))[-1]

    assert last_step(right).verdict in ("proved", "tested")
    assert last_step(right.replace(*wrong.split("|"))).verdict in ("refuted", "undecided")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"(4\,\mathrm{mA})(3\,\mathrm{k\Omega}) = 12\,\mathrm{V}", "{V}|{mV}"),
        (r"(4\,\mathrm{kg})(3\,\mathrm{m/s^2}) = 12\,\mathrm{N}", "{N}|{W}"),
        (r"\epsilon_{pjk} \epsilon_{plm} = \delta_{jl} \delta_{km} - \delta_{jm} \delta_{kl}", "-|+"),
    ],
)
def test_a_wrong_unit_or_contraction_is_a_finding(audited, right, wrong):
    assert [result.verdict for result in audited(f"$${right}$$\n")] in (["proved"], ["tested"])
    assert findings(audited(f"$${right.replace(*wrong.split('|'))}$$\n"))


@pytest.mark.parametrize(
    "formula",
    [
        r"1.5\text{ km} \times 1000 = 1500\text{ m}",
        r"4\text{ h} \times 50\text{ km} = 200\text{ km}",
        r"\frac{180\text{ min}}{60\text{ min}} = 3\text{ h}",
    ],
)
def test_a_unit_that_is_merely_left_out_is_no_finding(audited, formula):
    assert not findings(audited(f"$${formula}$$\n"))


@pytest.mark.parametrize(
    "formula", [r"\hat u \times \hat v = \hat v \times \hat u", r"\hat P \hat Q x = \hat Q \hat P x"]
)
def test_letters_with_hats_are_not_taken_to_commute(audited, formula):
    (result,) = audited(f"$${formula}$$")
    assert result.verdict == "undecided"


@pytest.mark.parametrize(
    "law",
    [
        r"\nabla \times \mathbf{E} = -\frac{\partial \mathbf{B}}{\partial t}",
        r"\frac{\partial \rho}{\partial t} + \nabla \cdot (\rho \mathbf{u}) = 0",
        r"\frac{\partial^2 u}{\partial t^2} = \nabla^2 u",
        r"F_{\mu\nu} = -F_{\nu\mu}, \quad \partial_\mu F^{\mu\nu} = J^\nu",
        r"H \lvert \psi \rangle = E \lvert \psi \rangle",
    ],
)
def test_a_law_of_nature_is_no_finding(audited, law):
    report = audited(f"The field obeys\n\n$${law}$$\n")
    assert {result.verdict for result in report} <= {"premise", "undecided"}


@pytest.mark.parametrize(
    ("latex", "condition"),
    [
        (r"\nabla (\mathbf{c} \cdot \mathbf{r}) = \mathbf{c}", r"\mathbf{c} is constant"),
        (r"\nabla^2 \ln r = 0", "r is the distance from the origin in the plane"),
        (r"\mathcal{Z}\{x[n + 1]\} = z X(z) - z x[0]", "the z-transform is one-sided"),
        (r"\langle \phi \vert \phi \rangle = 1", "the states are normalised"),
    ],
)
def test_a_confirmation_names_the_convention_that_it_took(latex, condition):
    assert condition in check(latex).conditions


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\gamma^\mu \gamma_\mu = 4", "flat spacetime"),
        (r"[\hat{x}, \hat{p}_y] = 0", "usual meaning"),
        (r"\int_0^\infty \delta(t) dt = \frac12", "end of the range"),
        (r"\nabla (w^2 + b^2) = (2w, 2b)", "coordinates"),
        (r"3\,\mathrm{GB} = 3072\,\mathrm{MB}", "other usual sizes"),
        (r"\epsilon_{ijk} a_j b_j c_j = 0", "more than twice"),
    ],
)
def test_what_has_no_model_is_undecided_and_says_why(latex, reason):
    result = check(latex)
    assert result.verdict == "undecided"
    assert reason in result.method


def test_a_unit_that_is_not_known_refutes_nothing():
    assert check(r"2\,\mathrm{fortnight} = 28\,\mathrm{day}").verdict == "unread"


@pytest.mark.parametrize(("most", "holds"), [("2", True), ("3", False)])
def test_a_bound_on_the_step_size_brings_in_the_smoothness(audited, most, holds):
    prose = rf"Let $g$ be $L$-smooth, and let $0 < \eta \le {most}/L$. Hence"
    step = list(audited(prose + "\n\n" + r"$$g(w - \eta \nabla g(w)) \le g(w)$$"))[-1]
    assert (step.verdict == "tested") == holds
