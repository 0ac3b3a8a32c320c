"""A Hasse diagram as a figure. All lengths are in points."""

import io
import textwrap
from itertools import pairwise

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, FancyArrowPatch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from otdsl.arrays import Floats
from otdsl.render.diagrams.hasse import Diagram
from otdsl.render.diagrams.layering import place
from otdsl.render.plots.figure import FORMATS, STYLE

TYPE = 10
SMALL = 7.5
RADIUS = 7.5
MARGIN = 8
ARROW = "-|>,head_length=4,head_width=1.6"


def _width(text: str, size: float) -> float:
    return float(text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0])


def _curve(points: Floats) -> Path:
    """A line through the bends of an edge, with its corners rounded off."""
    vertices, codes = [points[0]], [Path.MOVETO]
    for before, bend, after in zip(points, points[1:], points[2:], strict=False):
        near = [bend + (other - bend) * min(0.5, 8 / np.hypot(*(other - bend))) for other in (before, after)]
        vertices += [near[0], bend, near[1]]
        codes += [Path.LINETO, Path.CURVE3, Path.CURVE3]
    return Path(np.array([*vertices, points[-1]]), [*codes, Path.LINETO])


def draw(figure: Figure, diagram: Diagram) -> None:
    count = diagram.constraints
    widths = [_width(label, TYPE) if k < count else 2 * RADIUS + 8 for k, label in enumerate(diagram.labels)]
    axes = figure.add_axes((0, 0, 1, 1))
    left = 0.0
    right = 0.0
    bottom = 0.0
    if diagram.edges:
        # Where disjunctions close a cycle, only an arrow into an `or` may point up.
        edges = sorted(diagram.edges, key=lambda edge: edge[1] >= count)
        x, layer, routes = place(widths, edges)
        runs = np.zeros(max(layer) + 1)
        for a, b in (pair for route in routes for pair in pairwise(route)):
            runs[max(layer[a], layer[b])] = max(runs[max(layer[a], layer[b])], 42, 18 + abs(x[a] - x[b]) / 4)
        spots = np.column_stack((x, -np.cumsum(runs)[layer]))
        for edge, route in zip(edges, routes, strict=True):
            # An edge goes straight through a layer, clear of the names on each side.
            through = np.array([0, 6 * np.sign(spots[route[-1], 1] - spots[route[0], 1])])
            bends = [spots[bend] + side * through for bend in route[1:-1] for side in (-1, 1)]
            points, dashed = np.array([spots[route[0]], *bends, spots[route[-1]]]), diagram.disjunctive(edge)
            for end, next_to in ((0, 1), (-1, -2)):
                away = points[next_to] - spots[route[end]]
                if route[end] >= count:
                    points[end] += RADIUS * away / np.hypot(*away)
                else:
                    points[end] += (away[0] / (abs(away[0]) + 90) * widths[route[end]] / 2, np.sign(away[1]) * 8.5)
            axes.add_artist(PathPatch(_curve(points), fill=False, lw=0.7, ls=(0, (4, 2.5)) if dashed else "-"))
            if dashed:
                back = (points[-2] - points[-1]) / np.hypot(*(points[-2] - points[-1]))
                tip = FancyArrowPatch(points[-1] + 5 * back, points[-1], arrowstyle=ARROW, shrinkA=0, shrinkB=0)
                axes.add_artist(tip).set(color="k", lw=0.5)
        for k, label in enumerate(diagram.labels):
            size, paper = (TYPE, {"fc": "w", "ec": "none", "pad": 1.5}) if k < count else (SMALL, None)
            if k >= count:
                axes.add_artist(Circle(tuple(spots[k]), RADIUS, fc="w", ec="k", lw=0.7, zorder=2))
            axes.text(spots[k, 0], spots[k, 1] - 0.31 * size, label, size=size, ha="center", bbox=paper)
        reach = np.pad(widths, (0, len(x) - len(widths))) / 2
        left = (x - reach).min()
        right = (x + reach).max()
        bottom = spots[:, 1].min() - 12
    middle, span = (left + right) / 2, right - left
    for line in (
        line
        for note in diagram.notes
        for line in textwrap.wrap(note, int(max(span, 280) / 4.1), break_on_hyphens=False)
    ):
        bottom -= 11
        axes.text(middle, bottom, line, size=SMALL, ha="center")
        span = max(span, _width(line, SMALL))
    top = MARGIN + TYPE / 2
    axes.set(xlim=(middle - span / 2 - MARGIN, middle + span / 2 + MARGIN), ylim=(bottom - MARGIN, top))
    axes.set_axis_off()
    figure.set_size_inches((span + 2 * MARGIN) / 72, (top - bottom + MARGIN) / 72)


def hasse_figure(diagram: Diagram) -> Figure:
    with rc_context(STYLE):
        draw(figure := Figure(), diagram)
    return figure


def hasse_picture(diagram: Diagram, kind: str) -> bytes:
    figure = hasse_figure(diagram)
    with rc_context(STYLE), io.BytesIO() as file:
        figure.savefig(file, format=kind, dpi=min(300, 6000 / figure.get_size_inches().max()), metadata=FORMATS[kind])
        return file.getvalue()
