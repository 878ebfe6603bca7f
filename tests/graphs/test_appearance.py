"""What holds for every graph: it fits a terminal, and its labels and text can be read."""

from itertools import combinations

import numpy as np
import pytest

from interp import Session
from interp.errors import text_width
from interp.model.plots import Axis, Layer, Panel, Plot, Size
from interp.render import characters
from interp.render.gallery import picture
from tests.support import with_data

GRAPHS = [
    "PLOT v1..{last}*v2 / SMOOTH=LINEAR ELL",
    "PLOT v1*v2 / GROUP=g$ OVERLAY LABEL",
    "PLOT v1*v2*v3 / CONTOUR",
    "HISTOGRAM v1..{last}",
    "BOX v1..{last}",
    "BOX v1*g$",
    "BAR v1..{last} / REPEAT GROUP=g$ OVERLAY SERROR",
    "LINE v1..{last}*g$ / OVERLAY",
    "PPLOT v1..{last}",
    "SPLOM v1..{last}",
    "BIPLOT / GROUP=g$",
    *(f"GSHOW {kind}" for kind in ("SCREE", "AXES", "HEATMAP", "LOADINGS")),
    *(f"MATCH a a\nGSHOW {kind}" for kind in ("ANGLES", "MATCHING")),
]


@pytest.mark.parametrize("variables", [3, 60])
def test_every_graph_fits_a_small_terminal(variables):
    groups = ["漢字 and a name that goes on for rather a long time \x1b[2J", "b", "c"] * 30
    session = with_data(np.random.default_rng(1).normal(size=(90, variables)), g=groups)
    for command in GRAPHS:
        session.run("PRINT NONE\nMODEL\nESTIMATE / NUMBER=3 ROTATE=VARIMAX NAME=a")
        plot = session.run(command.format(last=f"v{variables}"))[-1]
        for width in (79, 40):
            lines = characters.lines(plot, width)
            assert 4 < len(lines) <= 20, command
            assert max(map(text_width, lines)) <= width, command
            assert all(line.isprintable() for line in lines), command


def test_characters_stand_where_their_numbers_say():
    layers = [Layer("bars", [1, 2], [2, 4], thickness=0.5), Layer("points", [3], [1], series=1)]
    panel = Panel(layers, Axis(categories="abc"), Axis(limits=(0, 4.5)))
    *rows, _, names = characters.lines(Plot("any", "", [panel]), 79)
    a, b, c = ("".join(row.ljust(79)[names.index(name)] for row in reversed(rows)) for name in "abc")
    assert (a.rstrip(), b.rstrip(), c.rstrip()) == ("█" * 9, "█" * 17, "    x")
    assert [row[0] for row in reversed(rows)][::4] == list("01234")


def test_what_does_not_fit_is_said():
    session = with_data(np.random.default_rng(1).normal(size=(90, 30)))
    assert "Only 6 of 30 panels fit here" in str(session.run("HISTOGRAM v1..v30"))
    assert "of 30 rows fit here" in str(session.run("ESTIMATE / NUMBER=2\nGSHOW LOADINGS"))
    shown = str(session.run("GSHOW HEATMAP"))
    assert all(f"V{number}┤" in shown for number in range(1, 31))


@pytest.fixture
def figure_of(monkeypatch):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, *_, **__: figures.append(figure))

    def draw(plot, size=Size()):  # noqa: B008
        faults = picture(plot, ".png", size).faults
        figures[-1].canvas.draw()
        return figures.pop(), faults

    return draw


@pytest.mark.parametrize("width", [None, 3])
def test_labels_do_not_overprint_and_any_left_out_are_counted(width, figure_of):
    plot = Session().run("USE usdata\nFACTOR\nESTIMATE / NUMBER=2\nBIPLOT / LABEL=state$")[-1]
    figure, faults = figure_of(plot, Size(width))
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert len(boxes) == 53 if width is None else f"leaves out {53 - len(boxes)} labels" in faults[-1]


def test_series_differ_in_grey_too(figure_of):
    from matplotlib.colors import to_rgb

    layers = [Layer(mark, [1, 2], [series, 1], series=series) for mark in ("points", "line") for series in range(4)]
    lines = figure_of(Plot("any", "", [Panel(layers)]))[0].axes[0].lines
    assert len({line.get_marker() for line in lines[:4]}) == len({line.get_linestyle() for line in lines[4:]}) == 4
    first, second = (np.dot(to_rgb(line.get_color()), [0.3, 0.59, 0.11]) for line in lines[:2])
    assert second - first > 0.25


def test_no_text_is_read_as_a_formula(figure_of):
    odd = r"$\frac{_a$"
    layers = [Layer("labels", [1], [1], texts=[odd]), Layer("points", [1], [1], "_" + odd, symbol="$")]
    panel = Panel(layers, Axis(odd, scale="log"), Axis(odd, categories=[odd]), odd)
    figure, faults = figure_of(Plot("any", odd, [panel], odd, odd, "flow"))
    assert (figure.get_suptitle(), figure.legends[0].texts[0].get_text(), faults) == (odd, "_" + odd, ())
