"""The greatest or least value of a function of one real variable, by a scan and then refinement."""

from __future__ import annotations

from flint import arb, ctx

from verify.core.terms import Term
from verify.numeric.calculus.curves import curve
from verify.numeric.calculus.zeros import grid, heights, landmarks, minimise
from verify.numeric.evaluation.points import DEEP_BITS, Point
from verify.numeric.evaluation.values import Unsettled, Unsupported, Value, ball, blur, is_infinite


def extreme(term: Term, point: Point) -> Value:
    variable, body, *region = term.args
    if variable.op != "sym" or (region and region[0].op != "interval" and region[0].name != "R"):
        raise Unsupported("an extreme is only found over an interval or a finite set")
    if point.bits >= DEEP_BITS:
        raise Unsettled("an extreme is not computed to so many digits")
    ends = [ball(point.value(end)) for end in region[0].args] if region else []
    low, high = (None if is_infinite(end) else end.mid() for end in ends) if ends else (None, None)
    side = -1 if "max" in term.op else 1
    function = curve(body, variable.name, point)
    height = heights(function, side)
    marks = map(arb, landmarks(body, variable.name, point, low, high))
    places = [
        *grid(low, high, 77 if point.second_opinion else 48),
        *marks,
        *filter(None, [low, high]),
        arb(0),
    ]
    places = sorted(x.mid() for x in places if (low is None or x >= low) and (high is None or x <= high))
    samples = [
        (x, y) for k, x in enumerate(places) if (not k or x > places[k - 1]) and (y := height(x)) is not None
    ]
    point.spend(len(places))
    point.estimated = True
    found = [sample for sample in (*samples[:1], *samples[-1:]) if sample[0] in (low, high)]
    for triple in zip(samples, samples[1:], samples[2:], strict=False):
        if triple[0][1] > triple[1][1] <= triple[2][1]:
            found.append(minimise(height, list(triple), 60, stop_below_zero=False))
    found.sort(key=lambda sample: sample[1])
    if not found or found[0][1] > min(y for _, y in samples):
        raise Unsettled("an extreme is not reached, or not within the range searched")
    (x, y), error = found[0], arb(2) ** -min(point.bits * 3 // 4, ctx.prec // 3)
    if not term.op.startswith("arg"):
        return blur(side * y, error * (abs(y) + error))
    if len(found) > 1 and found[1][1] - y < error * (1 + abs(y)):
        raise Unsettled("an extreme is reached at more than one place")
    return blur(x, error * (1 + abs(x)))
