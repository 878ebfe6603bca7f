"""The numbers in each kind of graph, against R's."""

import numpy as np
import pytest

from interp.stats.graphs.smoothers import distance_weighted
from interp.stats.moments import Cases
from tests.expected import agree, from_r, with_pupils
from tests.graphs.reading import layers, pairs, plot
from tests.support import close, with_data

R = from_r("graphs")
SETTINGS = {"plain": "", "frequency": "FREQUENCY count", "weight": "WEIGHT mass"}
UNWEIGHTED = ["plain", "frequency"]


def drawn(command, setting="plain"):
    return plot(with_pupils(), f"{SETTINGS[setting]}\n{command}")


@pytest.mark.parametrize(
    ("options", "name", "settings"),
    [
        ("SMOOTH=LINEAR", "linear", SETTINGS),
        ("SMOOTH=QUAD", "quad", SETTINGS),
        ("SMOOTH=LOWESS", "lowess", UNWEIGHTED),
        ("SMOOTH=LOWESS TENSION=.9", "stiff", UNWEIGHTED),
        ("SMOOTH=LOWESS TENSION=.2", "limp", UNWEIGHTED),
        ("SMOOTH=DWLS", "dwls", UNWEIGHTED),
    ],
)
def test_smoothers(options, name, settings):
    for setting in settings:
        (curve,) = layers(drawn(f"PLOT x6*x4 / {options}", setting), "line")
        agree(curve["y"], R[setting][name], 1e-6, setting)


@pytest.mark.parametrize("setting", UNWEIGHTED)
@pytest.mark.parametrize(("option", "name"), [("ELL", "ellipse"), ("ELL=.95", "wide")])
def test_ellipses_reach_as_far_as_cars_in_three_directions(option, name, setting):
    x, y = pairs(layers(drawn(f"PLOT x6*x4 / {option}", setting), "line")[0])
    agree([end(each) for each in (x, y, x - y) for end in (min, max)], R[setting][name], 2e-3)


def test_an_ellipse_holds_its_share_of_normal_cases():
    from matplotlib.path import Path

    cases = np.random.default_rng(1).multivariate_normal([1, 2], [[1, -1.2], [-1.2, 4]], 15_000)
    outline = pairs(layers(plot(with_data(cases), "PLOT v2*v1 / ELL=.9"), "line")[0])
    close(Path(outline.T).contains_points(cases).mean(), 0.9, 0.008)


@pytest.mark.parametrize("setting", SETTINGS)
def test_bins_and_means(setting):
    (bars,) = layers(drawn("HISTOGRAM x1 / BWIDTH=.75 XMIN=0 XMAX=9", setting), "bars")
    agree(bars["y"], R[setting]["bins"], 1e-9)
    close([bars["x"], bars["widths"]], [np.arange(0.375, 9, 0.75), [0.75] * 12])
    assert layers(drawn("DENSITY x1 / BARS=12 XMIN=0 XMAX=9", setting), "bars") == [bars]
    for command, mark in (("BAR", "bars"), ("DOT", "points"), ("LINE", "line")):
        agree(pairs(layers(drawn(f"{command} g6*c1", setting), mark)[0]), [[1, 2, 3, 4], R[setting]["means"]], 1e-9)


def test_the_usual_bins_and_their_curves():
    histogram = drawn("HISTOGRAM x1 / NORMAL KERNEL")
    assert layers(histogram, "bars")[0]["y"] == R["usual_bins"]
    agree([curve["y"] for curve in layers(histogram, "line")], [R["normal_curve"], R["kernel"]], 1e-8)


@pytest.mark.parametrize(
    ("values", "options", "middles", "counts"),
    [
        ([1, 1, 2, 5], "", [1, 2, 3, 4, 5], [2, 1, 0, 0, 1]),
        ([0.1, 0.2, 0.3, 0.3, 0.4], "BWIDTH=.1", [0.15, 0.25, 0.35, 0.45], [1, 1, 2, 1]),
        ([2.5, 2.5], "", [2.5], [2]),
        ([1, 2, 10, 99, 100], "XLOG BARS=2", [5.5, 55], [2, 3]),
    ],
)
def test_where_a_value_falls(values, options, middles, counts):
    close(pairs(layers(plot(with_data(np.c_[values]), f"HISTOGRAM v1 / {options}"), "bars")[0]), [middles, counts])


@pytest.mark.parametrize("setting", UNWEIGHTED)
def test_counts_and_standard_errors(setting):
    expected = R[setting]
    assert layers(drawn("BAR c1", setting), "bars")[0]["y"] == expected["counts"]
    low, high, _ = pairs(layers(drawn("BAR g6*c1 / SERROR", setting), "line")[0])[1].reshape(-1, 3).T
    agree([(low + high) / 2, (high - low) / 2], [expected["means"], expected["errors"]], 1e-9)


def boxes_in(plot):
    whiskers, medians = (pairs(layer)[1].reshape(-1, 3)[:, :2] for layer in layers(plot, "line"))
    hinges, count = pairs(layers(plot, "areas")[0])[1].reshape(-1, 2), len(medians)
    return np.column_stack([whiskers[:count, 0], hinges[:, 0], medians[:, 0], hinges[:, 1], whiskers[count:, 1]])


@pytest.mark.parametrize("setting", UNWEIGHTED)
def test_boxes(setting):
    found, expected = drawn("BOX x6*c1", setting), R[setting]["boxes"]
    agree(boxes_in(found), [box["stats"] for box in expected], 1e-9)
    outside = {(place, value) for place, box in enumerate(expected, 1) for value in box["out"]}
    assert set(map(tuple, pairs(layers(found, "points")[0]).T)) == outside


@pytest.mark.parametrize(
    ("count", "hinges"), [(1, [1, 1]), (2, [1, 2]), (5, [2, 4]), (6, [2, 5]), (7, [2.5, 5.5]), (8, [2.5, 6.5])]
)
def test_a_hinge_is_the_median_of_a_half(count, hinges):
    close(boxes_in(plot(with_data(np.c_[1.0 : count + 1]), "BOX v1"))[0, [1, 3]], hinges)


def test_weights_move_the_hinges_by_their_ratios():
    """Of the weight 8, a quarter lies at or below 2, a half at or below 4, and three quarters within 5."""
    session = with_data(np.c_[1.0:7], w=np.array([1.5, 1, 0.5, 1, 3, 1]) / 7)
    close(boxes_in(plot(session, "WEIGHT w\nBOX v1")), [[1, 2, 4.5, 5, 6]])


@pytest.mark.parametrize("setting", UNWEIGHTED)
def test_normal_scores(setting):
    agree(pairs(layers(drawn("PPLOT x1", setting), "points")[0]), list(R[setting]["normal"].values()), 1e-8)
    agree(layers(drawn("SELECT CASE<8\nPPLOT x1"), "points")[0]["y"], R["few_scores"], 1e-8)


def test_on_logarithmic_axes_the_line_is_fitted_to_the_logarithms():
    agree(pairs(layers(drawn("PLOT x6*x4 / XLOG YLOG SMOOTH=LINEAR"), "line")[0])[1, [0, -1]], R["logarithmic"], 1e-8)


def test_contours_lie_where_the_surface_has_their_height():
    contours = layers(drawn("PLOT x6*x5*x4 / CONTOUR SMOOTH=LINEAR ZMIN=1 ZMAX=3 ZTICK=4"), "line")
    assert [line["values"] for line in contours] == [[1], [1.5], [2], [2.5], [3]]
    for line in contours:
        heights = R["plane"][0] + np.dot(R["plane"][1:], pairs(line))
        close(heights[~np.isnan(heights)], line["values"][0], 1e-7)


def test_the_distance_weighted_surface():
    data = with_pupils().data.to_dict()
    cases = Cases([np.array(data[name]) for name in ("X4", "X5", "X6")])
    agree(distance_weighted(cases, np.array([[2, 3], [3, 4.5], [4.5, 6]]), 0.5), R["surface"], 1e-7)
    for line in layers(drawn("PLOT x6*x5*x4 / CONTOUR"), "line"):
        places = pairs(line).T
        close(distance_weighted(cases, places[~np.isnan(places[:, 0])], 0.5), line["values"][0], 0.01)


@pytest.mark.parametrize(("factors", "places"), [("", [0, 1]), ("3 1", [2, 0])])
def test_a_biplot_has_the_scores_and_loadings_of_prcomp(factors, places):
    found = drawn(f"FACTOR\nMODEL x1..x9\nESTIMATE\nBIPLOT {factors}")
    agree(pairs(layers(found, "arrows")[0]), np.transpose(R["biplot"]["loadings"])[places], 1e-8)
    agree(pairs(layers(found, "points")[0])[:, :20], np.transpose(R["biplot"]["scores"])[places], 1e-8)


def test_the_rotated_axes_are_where_the_variables_were_put(session):
    """Two clusters at right angles, which the first component lies between."""
    turned = np.array([[0.8, 0], [0.7, 0], [0.6, 0], [0, 0.8], [0, 0.7], [0, 0.5]])
    phi = np.array([[1, 0.5], [0.5, 1]])
    matrix = turned @ phi @ turned.T
    np.fill_diagonal(matrix, 1)
    rows = "\n".join(" ".join(map(str, row)) for row in matrix)
    session.run(f"TYPE CORRELATION\nINPUT a b c d e f\nRUN\n{rows}\n~\nFACTOR")
    found = plot(session, "ESTIMATE / METHOD=ULS NUMBER=2 ROTATE=OBLIMIN\nGSHOW AXES")
    axes, before = pairs(layers(found, "arrows")[0]), pairs(layers(found, "points", 0)[0])
    close(axes.T @ axes, phi, 1e-4)
    close(before, axes @ turned.T, 1e-4)
    close(pairs(layers(found, "points", 1)[0]), turned.T, 1e-4)


def test_the_angle_between_two_factors_has_their_congruence_as_its_cosine(session):
    found = plot(session, "MAT a=[.3; .4; 0]\nMAT b=[-.4; -.3; 0]\nMATCH a b\nGSHOW ANGLES")
    close([pairs(arrow).ravel() for arrow in layers(found, "arrows")], [[1, 0], [24 / 25, 7 / 25]])
    assert layers(found, "labels")[0]["texts"] == ["16.3°"]


def test_the_scree_plot_has_the_eigenvalues_of_unrelated_variables():
    random = np.random.default_rng(5)
    chance = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=(9, 301))))[::-1] for _ in range(1000)]
    found = drawn("FACTOR\nMODEL x1..x9\nESTIMATE\nGSHOW SCREE")
    close(layers(found, "line")[1]["y"], np.quantile(chance, 0.95, axis=0), 0.025)


def test_formulas(session):
    x, y = pairs(layers(plot(session, "MAT k=3\nFPLOT y=k*t/2; XMIN=1, XMAX=4"), "line")[0])
    close([x[0], x[-1]], [1, 4])
    close(y, 1.5 * x)
    (circle,) = layers(plot(session, "FPLOT z=x*x+y*y; CONTOUR ZMIN=-24 ZMAX=25 ZTICK=1"), "line")
    close(np.hypot(*pairs(circle))[:-1], 5, 0.01)
    x, _ = pairs(layers(plot(session, "FPLOT y=TAN(x) / XMIN=0 XMAX=6"), "line")[0])
    close(x[np.flatnonzero(np.isnan(x)) - 1], [np.pi / 2, 3 * np.pi / 2], 0.012)


def test_many_cases_are_merged_but_none_is_lost_and_the_curves_are_of_all():
    random = np.random.default_rng(2)
    x = random.normal(size=60_000)
    y = x * x + random.normal(size=60_000)
    x[0], y[0] = 0, 99
    session = with_data(np.c_[x, y])
    (cloud,) = layers(plot(session, "PLOT v2*v1"), "cloud")
    assert (sum(cloud["values"]), max(cloud["y"])) == (60_000, 99)
    assert len(cloud["x"]) < 20_000
    close(np.average(pairs(cloud), axis=1, weights=cloud["values"]), [x.mean(), y.mean()])
    for smoother in ("DWLS", "LOWESS TENSION=.05"):
        at, fitted = pairs(layers(plot(session, f"PLOT v2*v1 / SMOOTH={smoother}"), "line")[0])
        close(fitted[abs(at) < 1.8], at[abs(at) < 1.8] ** 2, 0.08)
    (line,) = layers(plot(session, "PLOT v2 / LINE SIZE=0"), "line")
    assert (len(line["y"]) <= 10_002, min(line["y"]), max(line["y"])) == (True, y.min(), 99)
    assert pairs(layers(plot(session, "PPLOT v1"), "points")[0])[0, [0, -1]].tolist() == [x.min(), x.max()]
