"""What a picture shows, read from matplotlib's figure at the moment when it would be saved."""

import numpy as np
import pytest

from interp import SycError
from interp.model.plots import Axis, Layer, Panel, Plot
from interp.render.gallery import picture
from tests.support import close


@pytest.fixture
def drawn(monkeypatch):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, *_, **__: figures.append(figure))

    def draw(*panels, title="Title"):
        picture(Plot("any", title, panels, "Key"), ".PNG")
        return figures.pop()

    return draw


def words(texts):
    return [text.get_text() for text in texts]


def test_a_plot_is_not_saved_in_an_unknown_form():
    with pytest.raises(SycError, match=r"cannot be saved as \.doc"):
        picture(Plot("any", "", []), ".doc")


def test_titles_labels_limits_and_the_legend(drawn):
    layers = [Layer("line", [1, 2], [3, 4], "a", dashes="dashed"), Layer("points", [1], [2], hollow=True)]
    x, y = Axis("x" * 40, (0, 2), whole_numbers=True), Axis("y" * 99, (1, 4), whole_numbers=True)
    figure = drawn(Panel(layers, x, y, "Panel"))
    (axes,) = figure.axes
    assert (figure.get_suptitle(), axes.get_title()) == ("Title", "Panel")
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x" * 40, "y" * 33 + "\n" + "y" * 30 + "...")
    assert (axes.get_xlim(), axes.get_ylim()) == ((0, 2), (1, 4))
    assert (list(axes.get_xticks()), list(axes.get_yticks())) == ([0, 1, 2], [1, 2, 3, 4])
    assert words([axes.get_legend().get_title(), *axes.get_legend().texts]) == ["Key", "a"]
    line, points = axes.lines
    assert (line.get_xydata().tolist(), line.get_linestyle()) == ([[1, 3], [2, 4]], "--")
    assert (points.get_xydata().tolist(), points.get_markerfacecolor()) == ([[1, 2]], "white")
    assert line.zorder < points.zorder


def test_panels_in_a_row_share_their_names_and_their_legend(drawn):
    names, layers = Axis("Variable", categories=["a", "b"]), [Layer("points", [1], [1], "same")]
    figure = drawn(Panel(layers, y=names), Panel(layers, y=names), Panel(layers, y=Axis("Other", categories=["c"])))
    assert [words(axes.get_yticklabels()) for axes in figure.axes] == [["a", "b"], [], ["c"]]
    assert [axes.get_ylabel() for axes in figure.axes] == ["Variable", "", "Other"]
    assert (list(figure.axes[0].get_yticks()), figure.axes[0].get_ylim()) == ([1, 2], (2.5, 0.5))
    assert [words(legend.texts) for legend in figure.legends] == [["same"]]
    assert [line[0, 1] for line in figure.axes[0].collections[0].get_segments()] == [1, 2], "a guide for each name"


def test_each_row_of_panels_is_drawn(drawn):
    named = Axis(categories=["a"])
    figure = drawn(Panel([], named, title="c", row=2), Panel([], named, title="d", row=2), Panel([], named, title="a"))
    assert [[axes.get_title() for axes in strip.axes] for strip in figure.subfigs] == [["a"], ["c", "d"]]
    assert not any(strip.legends for strip in figure.subfigs)


@pytest.mark.parametrize(
    ("axis", "count", "step", "turned"),
    [
        ("x", 15, 1, False),
        ("x", 30, 1, True),
        ("x", 60, 2, True),
        ("y", 80, 1, 0),
        ("y", 150, 2, 0),
    ],
)
def test_crowded_names_are_turned_and_then_thinned(axis, count, step, turned, drawn):
    names = [f"{number:03}" for number in range(1, count + 1)]
    (axes,) = drawn(Panel([], **{axis: Axis(categories=names)})).axes
    shown = getattr(axes, f"{axis}axis")
    assert words(shown.get_ticklabels()) == names[::step]
    assert list(shown.get_ticklocs()) == list(range(1, count + 1, step))
    assert sorted(shown.get_view_interval()) == [0.5, count + 0.5]
    assert shown.get_ticklabels()[0].get_rotation() == 90 * turned


@pytest.mark.parametrize("horizontal", [False, True])
def test_bars_run_from_zero_and_negative_ones_have_their_own_colour(horizontal, drawn):
    order = slice(None, None, -1 if horizontal else 1)
    x, y = ([1, 2, 3], [5, -4, np.nan])[order]
    (axes,) = drawn(Panel([Layer("bars", x, y, horizontal=horizontal, thickness=0.5, negative_colour="black")])).axes
    (up,), (down,) = (bars.get_paths() for bars in axes.collections)
    close(up.vertices[:4, order], [[0.75, 0], [0.75, 5], [1.25, 5], [1.25, 0]])
    close(down.vertices[:4, order], [[1.75, 0], [1.75, -4], [2.25, -4], [2.25, 0]])
    assert [bars.get_facecolor()[0, :3].any() for bars in axes.collections] == [True, False]


@pytest.mark.parametrize(("value", "reach"), [(0.5, 1), (-3, 3)])
def test_tiles_lie_at_their_places_and_are_shaded_evenly_about_zero(value, reach, drawn):
    axes, _colour_bar = drawn(Panel([Layer("tiles", [2, 4], [5, 6], values=[value, 0.25])])).axes
    (image,) = axes.images
    close(image.get_array().filled(np.nan), [[value, np.nan, np.nan], [np.nan, np.nan, 0.25]])
    assert (list(image.get_extent()), image.origin) == ([1.5, 4.5, 4.5, 6.5], "lower")
    assert image.get_clim() == (-reach, reach)
    red, _, blue, _ = image.to_rgba(-1.0)
    assert red > blue


def test_rules_texts_and_boxes_lie_at_their_places(drawn):
    x, y = [2, np.nan, 4], [3, 1, np.nan]
    (axes,) = drawn(Panel([Layer("rule", [7], [8]), Layer("text", x, y, texts="abc"), Layer("boxes", x, y)])).axes
    upright, level = axes.lines
    assert (list(upright.get_xdata()), list(level.get_ydata())) == ([7, 7], [8, 8])
    assert [(text.get_text(), text.get_position()) for text in axes.texts] == [("a", (2, 3))]
    assert [(box.get_bbox().bounds, box.get_fill()) for box in axes.patches] == [((1.5, 2.5, 1, 1), False)]


def test_a_picture_grows_with_its_names_up_to_a_page(drawn):
    def inches(mark, rows, columns):
        names = [Axis(categories=["a"] * count) for count in (columns, rows)]
        return drawn(Panel([Layer(mark)], *names)).get_size_inches()

    for mark, tallest in (("points", 15), ("boxes", 7)):
        small, larger, huge = inches(mark, 6, 1), inches(mark, 12, 3), inches(mark, 200, 20)
        assert (small < larger).all()
        assert (larger < huge).all()
        assert (huge <= [9, tallest]).all()


def test_a_character_that_the_font_lacks_is_reported_and_raises_no_warning(recwarn):
    content, (fault,) = picture(Plot("any", "\U00013000", [Panel([])]), ".SVG")
    assert b"<svg" in content
    assert "has \U00013000" in fault
    assert not [each for each in recwarn if "Glyph" in str(each.message)]
