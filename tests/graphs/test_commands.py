"""What the graphics commands do with their options, their groups and bad input."""

from pathlib import Path

import numpy as np
import pytest

from interp import Session
from tests.graphs.reading import layers, pairs, plot, plots
from tests.support import FIXTURES, close, make, refusal, said, with_data


@pytest.fixture
def small(session):
    make("d.csv", "x,y,g,who,k\n1,2,1,ann,a\n2,1,1,bob,b\n3,,2,cy,a\n4,8,2,di,b\n0,5,2,ed,a\n5,3,,flo,b\n")
    session.run("USE d")
    return session


def legacy(name):
    results = Session().run_file(FIXTURES / "legacy" / f"{name}.syc")
    return plots(results), said(results)


def test_the_old_overlays():
    found, _ = legacy("overlay")
    assert [len(layers(each, "points")[0]["x"]) for each in found] == [156, 145]
    for each in found:
        (panel,), (curve,) = each["panels"], layers(each, "line")
        assert [(panel[axis]["label"], panel[axis]["limits"]) for axis in "xy"] == [
            ("Visual score", [0, 9]),
            ("Pupils", [0, 160]),
        ]
        assert curve["colour"] == "red"
    x, y = pairs(layers(found[0], "line")[0])
    close(y, 78 * np.clip((x - 1) / 7, 0, 1) + 78 * np.clip((x - 3) / 4, 0, 1))


def test_the_old_contours_and_series():
    (found,), notes = legacy("contour")
    assert [line["values"] for line in layers(found, "line")] == [[1], [2], [3], [4], [5]]
    assert (found["layers"][-1]["colour"], len(found["layers"][-1]["x"])) == ("red", 301)
    assert "MAP is not drawn" in notes
    (found,), _ = legacy("series")
    assert [panel["y"]["label"] for panel in found["panels"]] == ["TOTAL", "UNEMPLOY", "ARMFORCE"]
    assert [layer["mark"] for layer in found["layers"]] == ["line", "points"] * 3
    assert found["layers"][0]["x"] == list(range(1947, 1961))


def test_cases_that_are_left_out_are_counted(small):
    results = small.run("PLOT y*x / XLOG YMAX=4 GROUP=g")
    for sentence in ("2 cases with a missing value", "1 case with zero or less", "axes: 1 case of g = 2"):
        assert sentence in said(results)
    assert "missing value: 1 of y and 1 of g" in said(small.run("HISTOGRAM x y g"))


def test_groups_get_panels_on_one_scale_or_share_one_and_have_their_labels(small):
    small.run("LABEL g / 1='Low' 2='High'\nVARLAB y / 'Mood'")
    apart = small.run("PLOT y*x / GROUP=g")[-1].panels
    assert [panel.title for panel in apart] == ["g = Low", "g = High"]
    assert (apart[0].y, apart[0].y.label, apart[0].y.reach) == (apart[1].y, "y: Mood", (1, 8))
    for options in ("GROUP=g OVERLAY", "COLOR=g", "SYMBOL=g"):
        together = plot(small, f"PLOT y*x / {options}")
        assert {layer["label"]: layer["x"] for layer in together["layers"]} == {"Low": [1, 2], "High": [4, 0]}
    assert [layer["label"] for layer in plot(small, "PLOT y g*x / OVER")["layers"]] == ["y: Mood", "g"]
    assert plot(small, "DOT x*g")["panels"][0]["x"]["categories"] == ["Low", "High"]


def test_by_and_select(small):
    found = plots(small.run("SELECT x>0\nBY k$\nPLOT y*x"))
    assert [(each["title"], each["layers"][0]["x"]) for each in found] == [
        ("y against x (k$ = a)", [1]),
        ("y against x (k$ = b)", [2, 4, 5]),
    ]
    assert found[0]["caption"] == "SELECT x>0."
    assert len(plots(small.run("SELECT x>2\nPLOT y*x"))) == 1, "a group with no complete case has no graph"


def test_labels_and_letters(small):
    def named(commands):
        (layer,) = layers(plot(small, commands), "labels")
        return dict(zip(layer["x"], layer["texts"], strict=True))

    assert named("PLOT y*x / LABEL=who$") == {1: "ann", 2: "bob", 4: "di", 0: "ed", 5: "flo"}
    assert (named("PLOT y*x / LABEL")[4], named("IDVAR k$\nPLOT y*x / LABEL")[4]) == ("4", "b")
    letters = small.run("PLOT y*x / SYMBOL=k$")[-1].panels[0].layers
    assert {layer.symbol: list(layer.x) for layer in letters} == {"a": [1, 0], "b": [2, 4, 5]}


def test_styles_go_to_the_series_in_turn(small):
    found = small.run("PLOT y g*x / COLOR=2,gray SYMBOL=8,'?' FILL=0,1 SIZE=2 OVER")[-1].panels[0].layers
    assert [(each.colour, each.symbol, each.hollow, each.size) for each in found] == [
        ("blue", "square", True, 2),
        ("grey", "?", False, 2),
    ]


def test_what_only_styles_is_passed_over_with_one_note(small):
    results = small.run("PLOT g*x / HEI=3IN, WIDTH=50% LOC=-1IN,2CM XGRID LLABEL='a','b' AXES=L TITLE='width=2'")
    assert results[-1].title == "width=2"
    assert results.notes[0].text.endswith("HEIGHT, WIDTH, LOC, XGRID, LLABEL and AXES.")
    assert "Passed over" not in said(small.run("LET width=x\nPLOT y*x / LABEL=width"))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("PLOT y*who$", "who$ is text"),
        ("HISTOGRAM k$", "k$ is text"),
        ("SELECT x>9\nPLOT y*x", "SELECT leaves no cases"),
        ("SELECT x=3\nPLOT y*x", "No case is left to draw"),
        ("PLOT y*x / POLAR", "POLAR is not an option"),
        ("PLOT y*x / SMOOTH=SPLINE", "SPLINE is not a value"),
        ("PLOT y*x / SIZE=g", "cannot make SIZE follow a variable"),
        ("PLOT y*x / COLOR=mauve", "neither a colour nor a variable"),
        ("PLOT y*x / XMIN=3 XMAX=1", "XMIN must be less than XMAX"),
        ("PLOT y*x / XLOG XMIN=0", "has no zero"),
        ("PLOT y*x / CONTOUR", "needs three variables"),
        ("PLOT y*x / SMOOTH=LINEAR TENSION=.3", "TENSION has no meaning"),
        ("PLOT y*x / GROUP=g COLOR=k$", "grouped by one variable"),
        ("PLOT y*x*g / CONTOUR", "at least 6 cases"),
        ("PLOT y=x", "no = or +"),
        ("LET big=x*1e200\nPLOT big*x", "too large to draw"),
        ("DOT y*k$ / XMIN=1", "k$ gives categories"),
        ("DOT y*x / SYMBOL=k$", "does not show single cases"),
        ("BAR g / SERROR", "without means"),
        ("HISTOGRAM x / BWIDTH=.0001", "more than 1,000 bins"),
        ("FPLOT y=a*b*c", "two unknowns at most"),
        ("FPLOT y=LOG(x); XMIN=-2 XMAX=-1", "no value anywhere"),
        ("BEGIN\nBEGIN", "has had no END"),
        ("BEGIN\nPLOT y*x\nGSAVE p", "Put END before GSAVE"),
        ("BEGIN\nPLOT y*x\nBAR y*k$", "cannot share the x axis"),
        ("BEGIN\nPLOT y*x\nPLOT y*x / YLOG", "some have YLOG"),
        ("BIPLOT", "must follow an ESTIMATE"),
        ("FACTOR\nMODEL x y\nESTIMATE / NUMBER=1\nBIPLOT", "the solution has 1 factor"),
        ("FACTOR\nMODEL x y\nESTIMATE / NUMBER=2\nSORT x\nBIPLOT", "moved or deleted"),
        ("FACTOR\nMODEL x y\nESTIMATE / NUMBER=2\nUSE d\nBIPLOT", "on the data in use"),
        ("USE youth\nFACTOR\nESTIMATE\nBIPLOT", "a matrix was factored"),
        ("USE holzinger\nBAR counting*addition / GROUP=wordmean\nBY addition sex\nBOX age", "at most 100"),
    ],
)
def test_refusals(command, message, small):
    assert message in refusal(small, command)


def test_graphs_that_are_lacking_say_so_each_time(small):
    results = small.run("MAP\nPIE g\nMAP\nPLOT y*x*g\nGSAVE p")
    assert [note.text.split(" is not drawn")[0][:6] for note in results.notes[:4]] == ["MAP", "PIE", "MAP", "A PLOT"]
    assert "p was not written" in said(results)


def test_an_overlay_tells_like_graphs_apart_and_a_formula_follows_the_data(small):
    (panel,) = small.run("BEGIN\nPLOT y*x\nPLOT g*x\nFPLOT y=t\nEND")[-1].panels
    assert [(each.series, each.label) for each in panel.layers[:2]] == [(0, "y against x"), (1, "g against x")]
    assert (panel.y.label, min(panel.layers[2].x), max(panel.layers[2].x)) == ("y, g", 0, 5)
    assert len(plots(small.run("BEGIN\nPLOT y*x / LOC=0,0\nBAR k$ / LOC=5IN,0\nEND"))) == 2
    assert [len(each["layers"]) for each in plots(small.run("BY k$\nBEGIN\nFPLOT y=x\nPLOT y*x\nEND"))] == [2, 2]
    assert "BEGIN had no END" in said(small.run("BEGIN\nPLOT y*x\nNEW"))


def test_a_biplot_keeps_the_cases_of_its_estimate_and_takes_a_later_variable(small):
    small.run("FACTOR\nMODEL x y\nESTIMATE / NUMBER=2\nSTATISTICS\nSELECT x=1\nPLOT y*x\nLET side=x>2")
    assert [len(layer["x"]) for layer in layers(plot(small, "BIPLOT / GROUP=side"), "points")] == [3, 2]


def test_a_matrix_of_scatterplots_and_of_too_many():
    values = np.random.default_rng(1).normal(size=(30, 13))
    session = with_data(values)
    found = plot(session, "SPLOM v1..v3 / HALF")
    assert [layer["mark"] for layer in found["layers"]] == ["bars", "points", "bars", "points", "points", "bars"]
    close(pairs(found["layers"][4]), values.T[[1, 2]])
    assert len(plot(session, "SPLOM v1 v2*v3..v5")["panels"]) == 6
    close(layers(plot(session, "SPLOM v1..v13"), "tiles")[0]["values"], np.corrcoef(values.T).ravel())


def test_dates_are_drawn_as_dates(session):
    session.run(f"USE '{FIXTURES / 'labelled.sav'}'")
    day = next(variable.name for variable in session._runtime.data.table if variable.dating)
    results = session.run(f"PLOT {day}")
    assert plots(results)[0]["panels"][0]["y"]["scale"] == "dates"
    assert "20" in str(results).split("┤")[0].split("\n")[-1]


def test_gsave_writes_each_group_at_the_size_asked_for(small):
    from PIL import Image

    small.run("BY k$\nPLOT y*x\nGSAVE fig / WIDTH=10.16 HEIGHT=7.62 CM DPI=50\nBY\nBOX x\nGSAVE old.wmf / DPI=30")
    assert sorted(path.name for path in Path().glob("*.png")) == ["fig-k-a.png", "fig-k-b.png", "old.png"]
    assert Image.open("fig-k-b.png").size == (200, 150)
    assert "dots" in refusal(small, "GSAVE p / WIDTH=90 DPI=2000")
    refusal(small, "PLOT nothing*x")
    assert "no such plot" in refusal(small, "GSAVE stale")


def test_an_analysis_names_its_pictures_and_gshow_draws_them(small):
    text = str(small.run("FACTOR\nMODEL x y\nESTIMATE / NUMBER=2"))
    assert ("Pictures: SCREE, AXES, HEATMAP, LOADINGS. GSHOW" in text, "┤" in text) == (True, False)
    assert str(small.run("BIPLOT\nGSHOW scr")).count("Scree plot") == 1
    assert "Scree plot" in said(small.run("GSAVE p / DPI=30"))
    assert [each["kind"] for each in plots(small.run("GSHOW"))] == ["scree", "axes", "heatmap", "loadings"]


def test_markdown_has_its_pictures_in_a_folder_and_reports_what_the_font_lacks(small):
    results = small.run("OUTPUT 'my lab.md'\nPLOT y*x / TITLE='[a] \U00013000'\nOUTPUT *")
    page = Path("my lab.md").read_text(encoding="utf-8")
    assert "![\\[a\\] \U00013000](my%20lab-figures/1-plot.png)" in page
    assert Path("my lab-figures/1-plot.png").read_bytes().startswith(b"\x89PNG")
    assert "No font at hand has \U00013000" in page
    assert "No font at hand has" in said(results)


def test_answers_to_items_show_their_labels_and_their_ties():
    session = with_data(np.repeat([[1.0, 1], [1, 2], [2, 2]], [10, 1, 5], axis=0))
    results = session.run("LABEL v1 / 1='No' 2='Yes'\nPLOT v2*v1")
    assert list(layers(plots(results)[0], "points")[0]["values"]) == [10] * 10 + [1] + [5] * 5
    assert all(word in str(results) for word in ("No", "Yes", "●", "area shows how many"))
    assert "Yes" in str(session.run("HISTOGRAM v1"))


def test_an_outlier_does_not_lift_the_kernel_above_the_cases():
    session = with_data(np.c_[[*np.linspace(0, 1, 59), 1e6]])
    assert 40 < max(layers(plot(session, "HISTOGRAM v1 / KERNEL"), "line")[0]["y"]) < 60


def test_bars_in_an_overlay_stand_side_by_side_and_take_dots(small):
    found = plot(small, "BEGIN\nBAR x*g\nBAR y*g\nDOT y*g\nEND")
    close([layer["x"] for layer in found["layers"]], [[0.8125, 1.8125], [1.1875, 2.1875], [1, 2]])
    assert plot(small, "DENSITY y*g / BOX")["layers"] == plot(small, "BOX y*g")["layers"]
    assert plot(small, "BAR x*g / TRANSPOSE")["layers"][0]["y"] == [1, 2]


def test_dates_in_a_text_file(session):
    make("d.csv", "day,y\n1970-01-03,1\n1971-01-01,2\n")
    assert layers(plot(session, "USE d\nLINE y*day$"), "line")[0]["x"] == [2, 365]
