"""The Bregman divergence, from the squared Euclidean distance."""

from verify.derive import Calc, Matrix, Vector, calc, definition, derivation, fact

from .notes import math_knowledge

Point = Vector("n")


@definition(math_knowledge.at(118, r"d^2(x,y):=\sum_{i=1}^n(x_i-y_i)^2"))
def squared_distance(x: Point, y: Point) -> Calc:
    """The squared Euclidean distance."""
    return calc(r"\|x - y\|^2").eq(r"\sum_{i=1}^n (x_i - y_i)^2")


@definition(math_knowledge.at(118, r"<x,y>:=\sum_{i=1}^nx_iy_i"))
def inner_product(x: Point, y: Point) -> Calc:
    """The inner product."""
    return calc(r"\langle x, y \rangle").eq(r"\sum_{i=1}^n x_i y_i")


@derivation(math_knowledge.at(118, r"\Vert x-y\Vert^2=<x-y,x-y>=\Vert x\Vert^2-\Vert y\Vert^2-<2y,x-y>"))
def distance_from_the_tangent(x: Point, y: Point) -> Calc:
    """The squared distance is ‖x‖² less a function that is linear in x."""
    return (
        calc(r"\|x - y\|^2")
        .eq(r"\langle x - y, x - y \rangle")
        .eq(r"\|x\|^2 - \|y\|^2 - \langle 2 y, x - y \rangle")
    )


@derivation(math_knowledge.at(120, r"注意到$2y$是$\Vert y \Vert^2$的导数"))
def gradient_of_the_squared_norm(y: Point) -> Calc:
    """The gradient of ‖y‖² is 2y."""
    return calc(r"\nabla_y \|y\|^2").eq("2 y")


@derivation(math_knowledge.at(120, r"\Vert y\Vert^2+<2y,x-y>"))
def tangent_plane(x: Point, y: Point) -> Calc:
    """So ‖y‖² + ⟨2y, x − y⟩ is the tangent plane of ‖·‖² at y, taken at x."""
    return calc(r"\|y\|^2 + \langle \nabla_y \|y\|^2, x - y \rangle").eq(
        r"\|y\|^2 + \langle 2 y, x - y \rangle"
    )


@definition(math_knowledge.at(124, r"d(x,y):=f(x)-(f(y)+<\triangledown f(y), x-y>)"))
def bregman_divergence() -> str:
    """How far f lies above its tangent plane at y."""
    return r"d(x, y) = f(x) - (f(y) + \langle \nabla f(y), x - y \rangle)"


@fact(math_knowledge.at(124, r"\forall x,y\in {\R}^n"))
def tangents_of_a_convex_function() -> str:
    """A differentiable function lies above all its tangent planes exactly if it is convex."""
    return r"f(x) \ge f(y) + \langle \nabla f(y), x - y \rangle \text{ if } f \text{ is convex}"


@derivation(
    math_knowledge.at(
        124,
        r"f(x)\ge f(y)+<\triangledown f(y), x-y>",
        fix=r"f\text{为可微凸函数：}f(x)\ge f(y)+<\triangledown f(y), x-y>",
    )
)
def above_the_tangent(x: Point, y: Point, Q: Matrix("n", "n", "symmetric")) -> Calc:
    """An example of a function that lies above its tangent planes: f(x) = xᵀQx."""
    tangent = r"y^T Q y + \langle \nabla_y (y^T Q y), x - y \rangle"
    return (
        calc("x^T Q x")
        .eq(f"{tangent} + (x - y)^T Q (x - y)")
        .ge(tangent)
        .needs(
            "Q positive semidefinite",
            named="f is convex (here: Q is positive semidefinite)",
            why="The note never asks f to be convex. A concave f lies below its tangent planes.",
        )
    )
