"""The hinge, contrastive and triplet losses."""

from sympy import Eq, Max

from verify.derive import Calc, Real, calc, definition, derivation, notation

from .notes import math_knowledge


@notation(math_knowledge.at(132, r"l(y)=\max(0, 1-y\cdot\hat y)"), latex=r"\ell")
def hinge(y: Real, y_hat: Real):
    """The hinge loss of a prediction ŷ for a label y = ±1."""
    return Max(0, 1 - y * y_hat)


@derivation(
    math_knowledge.at(
        130,
        r"当$\hat y > 1$和$\hat y < -1$时，分类器具有确定的结果，loss应当为0",
        fix=r"当$\hat y > 1$且$y=1$，或$\hat y < -1$且$y=-1$时，分类器具有确定且正确的结果，loss应当为0",
    )
)
def confident_prediction(y: Real, y_hat: Real) -> Calc:
    """A prediction above 1 or below −1 costs nothing."""
    return (
        calc(hinge(y, y_hat))
        .given(Eq(y, 1) | Eq(y, -1), (y_hat > 1) | (y_hat < -1))
        .eq(0)
        .needs(
            y * y_hat > 0,
            named="the prediction has the sign of the label",
            why="A confident prediction of the wrong sign has a loss above 2.",
        )
    )


@derivation(math_knowledge.at(130, r"当$\hat y\in (-1,1)$的时，分类器对于结果不确定，loss不为0"))
def unsure_prediction(y: Real, y_hat: Real) -> Calc:
    """A prediction between −1 and 1 costs something, whichever the label."""
    return calc(hinge(y, y_hat)).given(Eq(y, 1) | Eq(y, -1), y_hat > -1, y_hat < 1).gt(0)


@definition(math_knowledge.at(138, r"L=\frac{1}{2N}\sum_{n=1}^Nyd^2+(1-y)\max(margin-d,0)^2"))
def contrastive_loss():
    """The contrastive loss, with margin m. The sum covers both terms, and y and d belong to pair n."""
    return r"L = \frac{1}{2N} \sum_{n=1}^N \left( y_n d_n^2 + (1 - y_n) \max(m - d_n, 0)^2 \right)"


@definition(
    math_knowledge.at(146, r"L=[\Vert f(x_i^a)-f(x_i^p)\Vert^2_2-\Vert f(x_i^a)-f(x_i^n)\Vert^2_2+margin]_+")
)
def triplet_loss():
    """The triplet loss of an anchor a, a positive p and a negative n, with margin m."""
    return r"L = \max(\|f(a) - f(p)\|_2^2 - \|f(a) - f(n)\|_2^2 + m, 0)"
