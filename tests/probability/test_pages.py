"""Short pages of statistics, through `verify.audit`."""

import pytest

import verify
from verify.core.results import CONFIRMED, FINDINGS, Verdict

SAMPLE = r"Let $X_1, \ldots, X_n$ be i.i.d. random variables with mean $\mu$ and variance $\sigma^2$."

# What the page says, the sides of a chain, and a typo in its last side.
PAGES = {
    "sample mean": (
        SAMPLE,
        [r"\mathrm{Var}(\bar X)", r"\frac{1}{n^2} \sum_{i=1}^n \mathrm{Var}(X_i)", r"\frac{n \sigma^2}{n^2}"],
        (r"\sigma^2", r"\sigma"),
    ),
    "independence in Chinese": (
        "设随机变量 $X$ 与 $Y$ 相互独立，则",
        ["D(X - Y)", "E[(X - Y)^2] - (E[X - Y])^2", "E[X^2] - E[X]^2 + E[Y^2] - E[Y]^2"],
        ("+", "-"),
    ),
    "a scale parameter": (
        r"Let $X \sim \mathrm{Gamma}(\alpha, \beta)$.",
        ["E[X^2]", r"\mathrm{Var}(X) + E[X]^2", r"\alpha \beta^2 + \alpha^2 \beta^2"],
        ("+", "-"),
    ),
    "a likelihood": (
        r"The counts $y_i \sim \mathrm{Poiss}(\lambda)$ are independent.",
        [
            r"\log p(y \mid \lambda)",
            r"\sum_{i=1}^n \log p(y_i \mid \lambda)",
            r"n \bar y \log \lambda - n \lambda - \sum_{i=1}^n \log(y_i!)",
        ],
        (r"- n \lambda", r"+ n \lambda"),
    ),
    "a constant term": (
        r"The $x_i \sim \mathcal{N}(\mu, 1)$ are independent.",
        [
            r"\log p(x \mid \mu)",
            r"-\frac{n}{2} \log(2\pi) - \frac12 \sum_{i=1}^n (x_i - \mu)^2",
            r"\mu \sum_{i=1}^n x_i - \frac{n}{2} \mu^2 + \mathrm{const}",
        ],
        (r"- \frac", r"+ \frac"),
    ),
    "two laws": (
        r"Compare $X \sim \mathrm{Exp}(a)$ with $X \sim \mathrm{Exp}(b)$.",
        [r"\mathrm{KL}[P \| Q]", r"\ln\frac{a}{b} + (b - a) E[X]", r"\ln\frac{a}{b} + \frac{b}{a} - 1"],
        ("- 1", "+ 1"),
    ),
    "a bound": (
        "",
        [
            r"\mathbb{E}_{q(z|x)}[\log p(x, z) - \log q(z|x)]",
            r"\mathbb{E}_q[\log p(x|z)] + \mathbb{E}_q[\log p(z) - \log q(z|x)]",
            r"\mathbb{E}_q[\log p(x|z)] - D_{KL}(q(z|x) \| p(z))",
        ],
        ("- D", "+ D"),
    ),
    "group means": (
        "",
        [
            r"\sum_{i=1}^a \sum_{j=1}^b (\bar w_{i\bullet} - w_{ij})^2",
            r"\sum_{i=1}^a \sum_{j=1}^b (w_{ij} - \bar w_{i\bullet})^2",
            r"\sum_{i=1}^a \sum_{j=1}^b w_{ij}^2 - b \sum_{i=1}^a \bar w_{i\bullet}^2",
        ],
        ("- b", "+ b"),
    ),
}


def audit(tmp_path, prose, formula):
    page = tmp_path / "page.md"
    page.write_text(f"{prose}\n\n$$\n{formula}\n$$\n", encoding="utf-8")
    return [result for result in verify.audit(page, jobs=1) if result.line > 2]


def chain(first, *sides):
    return "\\begin{aligned}\n" + first + " \\\\\n".join(f" &= {side}" for side in sides) + "\n\\end{aligned}"


@pytest.mark.parametrize("name", PAGES)
def test_a_right_chain_is_confirmed_and_a_typo_in_it_is_found(name, tmp_path):
    prose, sides, (old, new) = PAGES[name]
    assert {result.verdict for result in audit(tmp_path, prose, chain(*sides))} <= CONFIRMED
    results = audit(tmp_path, prose, chain(*sides[:-1], sides[-1].replace(old, new, 1)))
    assert [result.verdict for result in results if result.verdict not in CONFIRMED] == [Verdict.REFUTED]


def test_a_posterior_is_judged_up_to_a_factor(tmp_path):
    prose = r"Let $y \sim \mathrm{Bin}(n, \theta)$ and $\theta \sim \mathrm{Beta}(a, b)$."
    rows = (
        r"p(\theta|y) \propto p(y|\theta) p(\theta) \propto \theta^{y + a - 1} (1 - \theta)^{n - y + b - 1}"
    )
    assert {result.verdict for result in audit(tmp_path, prose, rows)} <= CONFIRMED
    assert any(each.verdict in FINDINGS for each in audit(tmp_path, prose, rows.replace("n - y", "n + y")))


def test_a_derived_distribution_is_checked(tmp_path):
    prose, statement = r"Let $X \sim N(\mu, \sigma^2)$.", r"aX + b \sim N(a\mu + b, a^2 \sigma^2)"
    assert audit(tmp_path, prose, statement)[0].verdict in CONFIRMED
    assert audit(tmp_path, prose, statement.replace("a^2", "a", 1))[0].verdict is Verdict.REFUTED


def test_unstated_independence_is_conditional(tmp_path):
    (result,) = audit(tmp_path, "", r"E[(U + 1) V] - E[V] = E[U] E[V]")
    assert result.verdict is Verdict.CONDITIONAL
    assert "independent" in result.conditions[0]


@pytest.mark.parametrize(
    "formula",
    [
        r"p(x_1, x_2, x_3) = p(x_1) p(x_2 \mid x_1) p(x_3 \mid x_2)",
        r"\sum_b p(c \mid a, b) p(b \mid a) = \sum_b p(c \mid b) p(b \mid a)",
        r"E[X^2] - E[X]^2 = \frac{a b}{(a + b)^2}",
        r"p(u \mid y) = \int p(u \mid \theta) p(\theta \mid y) \, d\theta",
        r"p(g \mid y) = \sum_{j=1}^J p(h_j \mid y)",
    ],
)
def test_the_assumptions_of_a_model_are_not_mistakes(formula, tmp_path):
    (result,) = audit(tmp_path, "", formula)
    assert result.verdict in (Verdict.PREMISE, Verdict.CONDITIONAL, Verdict.UNDECIDED)
