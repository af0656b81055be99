"""Families of arrays, such as the observations y_1, …, y_n."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.terms import node
from verify.elaborate.arrays.givens import Givens
from verify.numeric.evaluation.points import Point
from verify.numeric.evaluation.values import Rejected, Structure, Value, as_term, show
from verify.numeric.matrices.matrices import Matrix
from verify.numeric.matrices.properties import has, random_array


class Family(Structure):
    """Arrays of one shape, each defined by an assumption or drawn when it is first used."""

    def __init__(self, name: str, shape: tuple[int, int], givens: Givens, point: Point) -> None:
        self.name, self.shape, self.givens, self.point = name, shape, givens, point
        self.drawn: dict[str, Matrix] = {}

    def entry(self, indices: Sequence[Value]) -> Value:
        point, is_general = self.point, self.givens.is_general
        for member, body in (
            rule.args for rule in self.givens.members if rule.args[0].args[0].name == self.name
        ):
            pairs = list(zip(member.args[1:], indices, strict=False))
            if all(is_general(subscript) or point.value(subscript) == index for subscript, index in pairs):
                for subscript, index in pairs:
                    body = node("at", subscript, body, as_term(index)) if is_general(subscript) else body
                return point.value(body)
        label = ", ".join(map(show, indices))
        if label not in self.drawn:
            properties = self.givens.properties.get(self.name, set())
            array = random_array(f"{self.name} {label}", self.shape, properties, point)
            if not has(array, properties):
                raise Rejected()
            self.drawn[label] = array
        return self.drawn[label]

    def show(self, digits: int) -> str:
        return "; ".join(f"[{label}] {array.show(digits)}" for label, array in sorted(self.drawn.items()))
