"""Soundness on random formulas."""

from fractions import Fraction

import mpmath
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from verify.core.claims import Claim
from verify.core.terms import INFINITY, ONE, TWO, ZERO, add, fn, mul, neg, node, num, sub, substitute, sym
from verify.numeric.sampling import examine

X, Y, T = sym("x"), sym("y"), sym("t")
FUNCTIONS = {"sin": mpmath.sin, "exp": mpmath.exp, "atan": mpmath.atan, "abs": abs, "sqrt": mpmath.sqrt}
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)

terms = st.recursive(
    st.sampled_from([X, X, Y, ONE, TWO, num(7)]),
    lambda inner: st.one_of(
        st.builds(node, st.sampled_from(["add", "mul", "div"]), inner, inner),
        st.builds(neg, inner),
        st.builds(fn, st.sampled_from(sorted(FUNCTIONS)), inner),
    ),
    max_leaves=6,
)


def square(u):
    return node("pow", u, TWO)


# Each gives a term that equals u wherever it is defined.
DISGUISES = [
    lambda u: fn("log", fn("exp", u)),
    lambda u: mul(u, add(square(fn("sin", u)), square(fn("cos", u)))),
    lambda u: mul(fn("sign", u), fn("sqrt", square(u))),
    lambda u: sub(add(u, num(10**30)), num(10**30)),
    lambda u: add(fn("max", u, ZERO), fn("min", u, ZERO)),
    lambda u: fn("tan", fn("atan", u)),
    lambda u: node("derivative", T, mul(T, u), ONE),
    lambda u: node("sum", T, node("div", u, node("pow", TWO, T)), ONE, INFINITY),
    lambda u: node("integral", T, mul(u, fn("exp", neg(T))), ZERO, INFINITY),
    lambda u: node("limit", T, node("div", fn("sin", mul(u, T)), T), ZERO),
]
disguises = st.sampled_from(DISGUISES)


@seeded
@given(terms, disguises, st.sampled_from(DISGUISES[:6]), st.sampled_from(["eq", "le"]), st.integers(0, 99))
def test_an_identity_is_never_refuted(term, outer, inner, relation, seed):
    disguised = outer(substitute(term, {"x": inner(X)}))
    assert examine(Claim(node(relation, disguised, term)), seed).holds is not False


@seeded
@given(terms, disguises, st.integers(1, 8), st.integers(0, 99))
def test_a_perturbed_identity_is_never_confirmed(term, disguise, digits, seed):
    perturbed = add(term, node("div", add(ONE, square(term)), num(10**digits)))
    assert not examine(Claim(node("eq", disguise(term), perturbed)), seed).holds


def recomputed(term, at):
    if term.op in ("sym", "num"):
        value = Fraction(at[term.name] if term.op == "sym" else term.name)
        return mpmath.mpf(value.numerator) / value.denominator
    args = [recomputed(arg, at) for arg in term.args]
    if term.op in ("fn", "neg"):
        return FUNCTIONS[term.name](*args) if term.op == "fn" else -args[0]
    return {"add": mpmath.fadd, "mul": mpmath.fmul, "div": mpmath.fdiv}[term.op](*args)


@seeded
@given(terms, terms, st.integers(0, 99))
def test_a_certified_counterexample_recomputes_in_mpmath(left, right, seed):
    found = examine(Claim(node("eq", left, right), (node("gt", X, Y),)), seed).counterexample
    assume(found)
    assert found.certified
    with mpmath.workdps(80):
        values = [recomputed(side, found.at) for side in (left, right)]
        assert values[0] != values[1]
        for value, shown in zip(values, (found.left, found.right), strict=True):
            assert mpmath.almosteq(value, mpmath.mpmathify(shown), rel_eps=1e-5, abs_eps=1e-40)
    if {"x", "y"} <= found.at.keys():
        assert Fraction(found.at["x"]) > Fraction(found.at["y"])
