"""Convex polygons. Corners run clockwise on a screen, where y points down."""

import math
from collections.abc import Iterable, Iterator

Point = tuple[float, float]
Polygon = list[Point]


def _turn(a: Point, b: Point, c: Point) -> float:
    """Twice the area of the triangle: positive if it runs clockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def edges(polygon: Polygon) -> Iterator[tuple[Point, Point]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def area(polygon: Polygon) -> float:
    return sum(_turn((0, 0), a, b) for a, b in edges(polygon)) / 2


def outward(a: Point, b: Point) -> Point:
    """The direction of length 1 that leaves a polygon through its edge from `a` to `b`."""
    length = math.dist(a, b)
    return (b[1] - a[1]) / length, (a[0] - b[0]) / length


def hull(points: Iterable[Point]) -> Polygon:
    """The smallest convex polygon around the points, by Andrew's monotone chain."""
    ordered = sorted(set(points))
    polygon: Polygon = []
    for side in (ordered, ordered[::-1]):
        chain: Polygon = []
        for point in side:
            while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        polygon += chain[:-1]
    return polygon


def simplify(polygon: Polygon, corners: int) -> Polygon:
    """A polygon around this one with at most `corners` (4 or more) corners.

    It only ever grows: each step drops the edge whose two neighbours, extended until they meet,
    add the least area. With five edges or more, some pair of neighbours does meet.
    """
    while len(polygon) > corners:
        options = []
        for i in range(len(polygon)):
            before, a, b, after = (polygon[i + k] for k in (-3, -2, -1, 0))
            bend = _turn(before, a, after) - _turn(before, a, b)
            if bend > 1e-9:
                along = _turn(a, b, after) / bend
                meet = a[0] + (a[0] - before[0]) * along, a[1] + (a[1] - before[1]) * along
                options.append((_turn(a, meet, b), i, meet))
        _, i, meet = min(options)
        polygon = [meet, *(polygon[i:] + polygon[:i])[:-2]]
    return polygon


def arc(radius: float, start: float, step: float, count: int) -> Polygon:
    """`count` corners, `step` radians apart, whose edges just clear a circle about (0, 0)."""
    out = radius / math.cos(step / 2)
    return [
        (out * math.cos(start + step * i), out * math.sin(start + step * i)) for i in range(count)
    ]
