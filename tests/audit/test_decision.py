"""One score decides: words are weights, other arithmetics have to fit, and nothing is taken on trust."""

import ast
import json
import re
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest

import verify
from verify.core.claims import Settings
from verify.core.results import SUSPECT, Verdict
from verify.decide import model
from verify.decide.evidence import CONTEXT, Mechanism
from verify.documents.options import Options
from verify.documents.parts import Part, check_part

PACKAGE = Path(verify.__file__).parent
WRONG = "$$(a - b)^2 = (a - b)(a - b) = a^2 + 2ab + b^2$$"


def audit(text):
    return verify.audit_text(text, format="markdown")


def verdicts(text):
    return [str(result.verdict) for result in audit(text)]


def makes_a_verdict(call):
    name = getattr(call.func, "id", "")
    if name == "Result":
        return any(ast.unparse(argument).startswith("Verdict.") for argument in call.args)
    return name == "Judgement" or (name == "replace" and any(each.arg == "verdict" for each in call.keywords))


def test_only_decide_makes_or_changes_a_verdict():
    places = [
        f"{file.relative_to(PACKAGE).as_posix()}:{part.lineno}"
        for file in PACKAGE.rglob("*.py")
        for part in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(part, ast.Call) and makes_a_verdict(part)
    ]
    assert {place.partition("/")[0] for place in places} == {"decide"}, places


def test_every_weight_belongs_to_a_feature_and_keeps_its_sign():
    modules = walk_packages([str(PACKAGE / "documents")], "verify.documents.")
    values = [value for each in modules for value in vars(import_module(each.name)).values()]
    mechanisms = {each.name: each for each in values if isinstance(each, Mechanism)}
    priors = {f"{m.name}.{name}": f.prior for m in mechanisms.values() for name, f in m.features.items()}
    priors |= {f"{name}.habit": each.habit for name, each in mechanisms.items()}
    priors |= {f"{name}.short_page": CONTEXT["short_page"].prior for name in mechanisms}
    priors |= {name: feature.prior for name, feature in CONTEXT.items()}
    weights = json.loads(model.WEIGHTS.read_text("utf-8"))
    assert weights.keys() <= priors.keys() | mechanisms.keys()
    assert [name for name, weight in weights.items() if weight * priors.get(name, 0) < 0] == []


@pytest.mark.parametrize(
    "target", ["verify.engine.judge.prove_cheaply", "verify.documents.refuting.mends.find_repairs"]
)
def test_an_exception_in_a_prover_or_a_search_is_not_lost(target, monkeypatch, crash_log, tmp_path):
    monkeypatch.setattr(target, lambda *_, **__: 1 / 0)
    (tmp_path / "page.md").write_text(WRONG)
    checked = check_part(Part(str(tmp_path / "page.md"), None, 0, 1, Options(Settings(), (), "i", "e")))
    report = [each.result for each in checked.results]
    assert any(r.verdict is Verdict.UNDECIDED and "ZeroDivisionError" in r.method for r in report)
    assert "ZeroDivisionError" in crash_log.read_text("utf-8")
    crash_log.write_text("")


NEUTRAL = [
    "For the binary classifier we get",
    "In machine learning we get",
    "For naive Bayes we get",
    "For the false positive rate we get",
    "For Young's modulus we get",
    "With floating ice we get",
    "For the estimator with the least squared error we get",
    "With three degrees of freedom we get",
    "对约束条件，得",
    "距离是不对称的，得",
]
PAGES = [
    WRONG,
    WRONG.replace("$$", "$"),
    r"$$\frac{1}{3} + \frac{1}{4} = \frac{4 + 3}{12} = \frac{8}{12}$$",
    r"$$\frac{d}{dx}(x^2 \cos x) = 2x\cos x - x^2 \sin x$$",
    r"$$y^2 + \sin y = (2t + 1)^2 + \sin(2t + 1)$$",
]


@pytest.mark.parametrize("page", PAGES)
def test_words_that_say_nothing_about_a_step_change_no_verdict(page):
    expected = verdicts(f"We get {page}")
    assert {words: verdicts(f"{words} {page}") for words in NEUTRAL} == dict.fromkeys(NEUTRAL, expected)


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("Working modulo 7,", r"5 \cdot 3 + 2 = 3", r"5 \cdot 3 + 2 = 18"),
        ("In binary,", "101 + 11 = 1000", "101 + 11 = 113"),
        ("In degrees,", r"4 \cos 60 + 1 = 3", r"4 \cos 60 + 1 = 7"),
    ],
)
def test_another_arithmetic_excuses_only_what_it_makes_true(words, right, wrong):
    (excused,), (doubted,) = (audit(f"{words} $${step}$$") for step in (right, wrong))
    assert excused.confidence < SUSPECT <= doubted.confidence


@pytest.mark.parametrize("words", ["A common mistake is to write", "Students often believe that"])
def test_an_error_shown_on_purpose_is_no_finding(words):
    assert not audit(f"{words} $(a - b)^2 = a^2 + 2ab + b^2$.").findings


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Let $y = 3u + c$.", "premise"),
        ("Solve $y^2 + u = 3u + c$.", "premise"),
        ("Hence $y^2 + u = 3u + c$.", "undecided"),
        (r"Let $g(t) = t^3 + t$. Its area is $g(t) = \sin(t) + 7t^5 e^t$.", "undecided"),
        (r"Then $12 = 2 \times 3 \times 3$.", "refuted"),
    ],
)
def test_a_premise_is_only_what_is_introduced_or_asked(text, verdict):
    assert verdicts(text)[-1] == verdict


def test_the_comment_that_an_open_step_suggests_settles_it():
    text = r"So $y^2 + \sin y = (2t + 1)^2 + \sin(2t + 1)$."
    (step,) = audit(text)
    comment = re.search("`(<!--.*-->)`", step.why)[1]
    assert verdicts(f"{comment}\n{text}") in (["proved"], ["tested"])


@pytest.mark.parametrize(("formula", "code"), [("y = 3u + c", 1), (r"\odd{x} = 1", 1), ("u + u = 2u", 0)])
def test_a_claim_has_to_be_confirmed(formula, code, cli, tmp_path):
    (tmp_path / "plain.md").write_text(f"$${formula}$$")
    (tmp_path / "claimed.md").write_text(f"<!-- verify: claim -->\n$${formula}$$")
    assert [cli("audit", str(tmp_path / name)).code for name in ("plain.md", "claimed.md")] == [0, code]


def test_a_suspect_is_listed_on_request_and_fails_no_run(cli, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(r"$$\sin(2x) = 2 \sin(kx) \cos(kx)$$")
    quiet, asked = cli("audit", str(page)), cli("audit", str(page), "--suspects")
    assert (quiet.code, asked.code) == (0, 0)
    assert "(kx)" not in quiet.out
    assert "(kx)" in asked.out


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (r"$$\binom{9}{2} - 29 = 36 - 11 = 7$$", "did you mean `29`?"),
        (r"So $\frac{1}{4}(17.5 - 3.25 + 1.125) = 2.906$.", None),
        (
            r"$$\log\frac{e^{z_k}}{\sum_{j=1}^K e^{z_k}} = z_k - \log\sum_{j=1}^K e^{z_j}$$",
            "did you mean `j`?",
        ),
    ],
)
def test_the_repair_is_the_likely_one_or_none(text, hint):
    report = audit(text)
    (doubt,) = report.findings + report.suspects
    assert doubt.hint == hint


def test_a_letter_that_acts_as_an_operator_is_no_mistake():
    assert not audit(
        r"$$\delta(p q - r) = \delta(p q) - \delta r = p\,\delta q + q\,\delta p - \delta r$$"
    ).findings
