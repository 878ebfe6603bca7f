"""The numbers in plots' layers, and that any plot made of marks is drawn."""

import io
import json
from typing import get_args

import numpy as np
import pytest

from interp import render
from interp.model.matrix import Matrix
from interp.model.plots import Axis, Layer, Mark, Panel, Plot
from interp.procedures.factor.plots import loadings_panels, scree_panels
from interp.procedures.match.plots import matching_plot
from interp.render import characters
from interp.render.gallery import picture
from tests.support import close, with_matrix


def as_json(*outputs):
    return [entry for entry in json.loads(render.report("json", outputs)) if entry["type"] == "plot"]


def layers(plot, mark):
    return [layer for layer in plot["layers"] if layer["mark"] == mark]


def test_estimates_plots_hold_the_known_roots_and_loadings_of_equal_correlations():
    """With p variables that all correlate r, the roots are 1 + (p - 1)r and 1 - r, and each loading is sqrt(root/p)."""
    session = with_matrix([[1], [0.5, 1], [0.5, 0.5, 1]])
    scree, _, loadings = as_json(*session.run("ESTIMATE / NUMBER=1"))
    assert (scree["kind"], scree["title"], loadings["kind"]) == ("scree", "Scree plot", "loadings")
    close(layers(scree, "line")[0]["y"], [2, 0.5, 0.5])
    assert {layer["label"]: layer["x"] for layer in layers(scree, "points")} == {"Kept": [1], "Not kept": [2, 3]}
    close(layers(scree, "rule")[0]["y"], [1])
    (bars,) = layers(loadings, "bars")
    close(bars["x"], [(2 / 3) ** 0.5] * 3)
    assert bars["y"] == [1, 2, 3]
    assert loadings["panels"][bars["panel"]]["y"]["categories"] == ["A", "B", "C"]


def test_a_long_scree_is_cut_with_its_random_line_but_its_mean_is_of_all():
    roots = np.arange(100.0, 0, -1)
    (plot,) = as_json(Plot("", "", scree_panels(roots, 2, lambda: roots / 2)))
    assert [layer["y"] for layer in layers(plot, "line")] == [list(roots[:60]), list(roots[:60] / 2)]
    assert layers(plot, "rule")[0]["y"] == [50.5]


def test_many_factors_make_a_heat_map():
    (plot,) = as_json(Plot("", "", loadings_panels(Matrix.of(np.arange(18).reshape(2, 9)), {})))
    (cells,) = layers(plot, "tiles")
    assert (cells["x"][11], cells["y"][11], cells["values"][11]) == (3, 2, 11)


def test_matchs_plot_holds_the_cosines_and_the_reversed_loadings(session):
    """(3, 4, 0) with (-4, -3, 0) has the cosine -24/25, and (0, 0, 1) with (0, 3, 4) has 4/5."""
    _, plot = as_json(*session.run("MAT a=[.3 0; .4 0; 0 1]\nMAT b=[0 -.4; .3 -.3; .4 0]\nMATCH a b"))
    close(layers(plot, "tiles")[0]["values"], [0.48, -0.96, 0.8, 0])
    (boxes,) = layers(plot, "boxes")
    assert (boxes["x"], boxes["y"]) == ([2, 1], [1, 2])
    assert [layer["texts"] for layer in layers(plot, "text")] == [["-0.96", "0.80"], ["0.48", "0.00"]]
    assert [panel["title"] for panel in plot["panels"][1:]] == ["1 with 2\n0.960, reversed", "2 with 1\n0.800"]
    close([layer["x"] for layer in layers(plot, "bars") if layer["panel"] == 1], [[0.3, 0.4, 0], [0.4, 0.3, 0]])


def test_of_many_pairs_the_least_congruent_are_shown():
    places, congruences = list(range(10)), Matrix.of(np.diag(np.linspace(1, 0.1, 10)))
    plot = matching_plot(("a", "b"), congruences, (places, places), Matrix.of(np.eye(10)), np.eye(10))
    assert [panel.title.split()[0] for panel in plot.rows[1]] == [str(number) for number in range(3, 11)]
    assert "8 least congruent" in plot.legend_title


def any_plot(mark, x, y):
    layer = Layer(mark, x, y, "_$a$", "orange", values=[0.5] * len(x), texts=["$b$"] * len(x))
    return Plot("new", "Anything", [Panel([layer], Axis("x"), Axis("y"))])


def pixels(plot):
    png = picture(plot, ".png").content
    from matplotlib.image import imread

    return imread(io.BytesIO(png))[..., :3]


@pytest.mark.parametrize("mark", get_args(Mark))
def test_each_mark_is_drawn_in_a_plot_of_a_new_kind(mark):
    plot = any_plot(mark, [11, 12, 14], [3, 1, 2])
    layer = plot.panels[0].layers[0]._replace(label="")
    drawn = pixels(Plot("new", "", [Panel([layer])]))
    assert (np.ptp(drawn, axis=2) > 0.2).any(), "nothing but black, white and grey"
    assert picture(any_plot(mark, [], []), ".svg").content
    assert characters.lines(plot, 79) != characters.lines(any_plot(mark, [], []), 79)


@pytest.mark.parametrize("mark", sorted(set(get_args(Mark)) - {"tiles"}))
def test_a_missing_number_is_passed_over_and_is_null_in_json(mark):
    plot = any_plot(mark, [1, 2, 3], [1, np.nan, 2])
    assert picture(plot, ".png").content.startswith(b"\x89PNG")
    assert as_json(plot)[0]["layers"][0]["y"] == [1, None, 2]
