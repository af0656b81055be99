"""Standard formulas that are one edit off are reported by name, and right ones are left alone."""

import re
from random import Random

import pytest

import verify
from verify.catalogue.entries import catalogue
from verify.catalogue.matching import matches
from verify.catalogue.shapes import shape_of
from verify.core.edits import apply_edits
from verify.core.terms import Term, rewrite

MISQUOTED = {
    "gamma density": r"The gamma density is $$f(x) = \frac{\beta^k}{\Gamma(k)} x^{k«+|-»1} e^{-\beta x}$$",
    "binomial probability": r"A binomial count has $$P(X = k) = \binom{n}{k} p^k (1-p)^{n«+|-»k}$$",
    "Weibull density": r"Weibull: $$f(x) = \frac{k}{\lambda} (x/\lambda)^{k-1} \exp(«|-»(x/\lambda)^k)$$",
    "Simpson's rule": r"Simpson's rule: $$S = \frac{b-a}{6} (f(a) + 4f(\frac{a«-|+»b}{2}) + f(b))$$",
    "Lorentz factor": r"The Lorentz factor is $$\gamma = \frac{1}{\sqrt{1 «+|-» v^2/c^2}}$$",
    "descent lemma": r"As $f$ is smooth, $$f(y) \le f(x) + \nabla f(x)^T (y-x) + \frac{L}{2}\|x«+|-»y\|^2$$",
    "Bellman equation for actions": r"Bellman: $$Q^\pi(s,a) = R(s,a) + \gamma \sum_u P(u|s,a) V^\pi(«s|u»)$$",
    "normal density": r"A mixture of normal densities: $$p(x) = \sum_k w_k \frac{1}{\sqrt{2\pi} s_k}"
    r" e^{-\frac{(x-m_k)^2}{2 s«|_k»^2}}$$",
    "Planck's law": r"黑体辐射：$$B = \frac{2 h c^2}{\lambda^«4|5»} \frac{1}{e^{h c/(\lambda k T)} - 1}$$",
}


def version(text, which):
    return re.sub("«(.*?)\\|(.*?)»", which, text)


def doubts(text):
    return [result for result in verify.audit_text(text, format="markdown") if "compare" in result.method]


@pytest.mark.parametrize("name", MISQUOTED)
def test_a_misquotation_is_found_named_and_mended(name):
    wrong, right = version(MISQUOTED[name], r"\1"), version(MISQUOTED[name], r"\2")
    (found,) = doubts(wrong)
    assert found.verdict == "slip" and name in found.method
    assert apply_edits(wrong, found.edits).replace(" ", "") == right.replace(" ", "")
    assert not doubts(right)


@pytest.mark.parametrize(
    "text",
    [
        r"A normal density: $$g(t) = (2\pi)^{-1/2} s^{-1} e^{-\frac12 \left(\frac{m - t}{s}\right)^2}$$",
        r"A normal density is $$g(x) \propto e^{-(x-\mu)^2/(2\sigma^2)}$$",
        r"The Fourier transform is $$F(\omega) = \int f(t) e^{i\omega t} dt$$",
        r"Gradient descent with a fixed step: $$x_{k+1} = x_k - \frac{1}{L}\nabla f(x_k)$$",
        r"By the triangle inequality, $$x + y \le |x| + |y|$$",
        r"The residual sum of squares has the slope $$g = -\sum_i (y_i - \beta_0 - \beta_1 x_i)$$",
        r"The squared Euclidean distance is $$D = \sum_i (x_i - y_i)^2$$",
        r"Projected gradient descent: $$y_{t+1} = x_t - \eta \nabla f(x_t)$$",
        r"A concave function is not convex: $$f(t x + (1-t) y) \ge t f(x) + (1-t) f(y)$$",
    ],
)
def test_an_equivalent_a_convention_or_a_special_case_is_no_finding(text):
    assert not verify.audit_text(text, format="markdown").findings


def test_every_form_fits_itself_renamed_and_reordered():
    random = Random(0)

    def shuffled(term):
        if term.op == "sym" and term.name not in ("e", r"\pi"):
            return Term("sym", (), rf"\tilde{{{term.name}}}")
        return (
            term.with_args(tuple(random.sample(term.args, len(term.args))))
            if term.op in ("add", "mul")
            else term
        )

    for form in catalogue().forms:
        subject = shape_of(rewrite(form.term, shuffled))
        assert any(matches(form.shape, subject, form.counts, exact=True)), form.latex
