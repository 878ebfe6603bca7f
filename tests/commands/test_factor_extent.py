"""How much ESTIMATE prints and plots, and its figures at the edges."""

import numpy as np
import pytest

from interp.model.plots import Plot
from tests.support import close, refusal, said, with_data, with_matrix

VALUES = np.random.default_rng(3).normal(size=(200, 70))


def plots(results):
    return [output for output in results if isinstance(output, Plot)]


@pytest.mark.parametrize(
    ("size", "commands", "shown"),
    [(30, "", 30), (31, "", 30), (31, "PRINT MEDIUM", 31)],
)
def test_a_short_report_has_thirty_eigenvalues(size, commands, shown):
    results = with_data(VALUES[:, :size]).run(f"{commands}\nESTIMATE / NUMBER=2")
    assert [table.matrix.width for table in results.tables if table.title.startswith("Latent")] == [shown]
    assert (f"PRINT MEDIUM shows all {size}." in said(results)) == (shown < size)


@pytest.mark.parametrize(("kept", "printed", "plotted"), [(2, 30, 60), (32, 37, 64)])
def test_some_eigenvalues_beyond_those_kept_are_shown(kept, printed, plotted):
    results = with_data(VALUES).run(f"ESTIMATE / NUMBER={kept}")
    roots = np.linalg.eigvalsh(np.corrcoef(VALUES.T))[::-1]
    close(results.table("Latent"), [roots[:printed]])
    mean, line, _, filled, hollow = plots(results)[0].panels[0].layers
    close([line.x, line.y], [np.arange(1, plotted + 1), roots[:plotted]])
    close(filled.y, roots[:kept])
    close(hollow.y, roots[kept:plotted])
    close(mean.y, [1])


@pytest.mark.parametrize(("kept", "marks"), [(8, ["bars"] * 8), (9, ["tiles"])])
def test_many_factors_are_one_heat_map(kept, marks):
    plot = plots(with_data(VALUES[:, :10]).run(f"ESTIMATE / NUMBER={kept}"))[-1]
    assert [panel.layers[0].mark for panel in plot.panels] == marks
    assert plot.title == "Loadings"


def test_a_report_has_the_plots_of_twelve_groups_and_no_more():
    session = with_data(VALUES[:65, :2], g=np.arange(65) % 13)
    assert not plots(session.run("BY g\nESTIMATE"))
    assert len(plots(session.run("GSHOW SCREE"))) == 13
    titles = [plot.heading for plot in plots(session.run("SELECT g<12\nESTIMATE / ROTATE=VARIMAX"))]
    assert titles[-3:] == ["Scree plot (g = 11)", "Sorted loadings (g = 11)", "Loadings (g = 11)"]
    assert len(titles) == 36


def test_print_none_shows_no_plot_but_gsave_has_it():
    session = with_data(VALUES[:, :3])
    assert not session.run("PRINT NONE\nESTIMATE")
    assert "The last ones are SCREE, AXES, HEATMAP and LOADINGS" in refusal(session, "GSAVE p / BOX")


@pytest.mark.parametrize(
    ("title", "least"),
    [("Matrix to be factored", 1), ("Differences", 1), ("upper bound", 1), ("KMO", 2), ("Score Coefficients", 2)],
)
def test_what_each_print_length_adds(title, least):
    session = with_data(VALUES[:, :3])
    shown = [title in said(session.run(f"PRINT {length}\nESTIMATE")) for length in ("SHORT", "MEDIUM", "LONG")]
    assert shown == [level >= least for level in range(3)]


def test_the_upper_bound_adds_absolute_values():
    assert "first Eigenvalue = 1.5000" in said(with_matrix([[1, -0.5], [-0.5, 1]]).run("PRINT MEDIUM\nESTIMATE"))


def test_a_model_that_fits_exactly_has_an_rmsea_of_zero_and_no_tli_where_nothing_needs_explaining():
    matrix = np.full((4, 4), 0.04) + 0.96 * np.eye(4)
    fit = with_matrix(matrix).run("ESTIMATE / METHOD=ML NUMBER=1 N=50").table("Fit")
    assert fit.column_names == ("Chi-square", "df", "p", "RMSEA", "Lower", "Upper", "CFI", "TLI", "BIC", "RMSR")
    close(fit, [[0, 2, 1, 0, 0, 0, np.nan, np.nan, -2 * np.log(50), 0]], 1e-6)


def test_a_factor_without_loadings_is_refused():
    session = with_matrix(np.eye(6) + np.pad(0.5 * (1 - np.eye(3)), (0, 3)))
    error = refusal(session, "ESTIMATE / METHOD=ULS NUMBER=2 ROTATE=VARIMAX")
    assert "only 1 common factor" in error
    assert "Use NUMBER=1." in error


def test_a_variable_that_loads_on_nothing_does_not_sway_the_rotation():
    matrix = np.eye(5)
    matrix[:4, :4] = [[1, 0.7, 0.2, 0.1], [0.7, 1, 0.3, 0.2], [0.2, 0.3, 1, 0.6], [0.1, 0.2, 0.6, 1]]
    session = with_matrix(matrix)
    options = "NUMBER=2 ROTATE=QUARTIMAX"
    session.run(f"ESTIMATE / {options} NAME=five\nMODEL a..d\nESTIMATE / {options} NAME=four")
    close(session["five"], [*np.asarray(session["four"]), [0, 0]], 1e-7)


def test_smoothing_keeps_the_variances():
    matrix = np.array([[1, 0.9, 0.9], [0.9, 1, 0.5], [0.9, 0.5, 1]]) * np.outer([1, 2, 3], [1, 2, 3])
    results = with_matrix(matrix, "COVARIANCE").run("PRINT MEDIUM\nESTIMATE / COV SMOOTH")
    close(np.diag(results.table("Matrix to be")), [1, 4, 9])


def test_the_minimum_average_partial_goes_past_ten_components():
    session = with_data(VALUES[:, :12].repeat(4, axis=1) + 0.5 * VALUES[:, 12:60])
    assert "Kept 12 components" in said(session.run("ESTIMATE / NUMBER=MAP"))


def test_it_stops_at_the_rank_of_a_singular_matrix():
    session = with_data(VALUES[:, :1] + 0.1 * VALUES[:, 1:4] @ VALUES[:3, :8])
    assert session.run("ESTIMATE / NUMBER=MAP").table("Mean squared").column_names == ("0", "1", "2", "3")


def test_parallel_analysis_of_fewer_cases_than_variables_has_their_rank():
    session = with_data(VALUES[:4, :1] + 0.01 * VALUES[:4, 1:7])
    chance = np.asarray(session.run("ESTIMATE / NUMBER=PARALLEL DRAWS=20").table("Parallel"))[1]
    assert (chance > 1e-9).tolist() == [True, True, True, False]


def test_a_variable_with_two_values_in_thousands_of_cases_has_its_covariance():
    """The values lie between the cases that are sampled for a first guess at the mean."""
    x = np.arange(3000.0)
    y = np.where(np.isin(x, [1, 4]), 1e9 + x, np.nan)
    results = with_data(np.column_stack([x, y]), "CORR").run("COVARIANCE / PAIRWISE")
    close(np.asarray(results.table("Covariance"))[1], [4.5, 4.5], 1e-6)


@pytest.mark.parametrize("measure", ["SPEARMAN", "TAUB"])
def test_a_pair_with_two_cases_among_many_values(measure):
    x = np.arange(30.0)
    results = with_data(np.column_stack([x, np.where(x < 2, -x, np.nan)]), "CORR").run(f"{measure} / PAIRWISE")
    close(np.asarray(results.tables[0].matrix)[1, 0], -1)


def test_sort_goes_by_the_size_of_a_loading_and_not_its_sign():
    loadings = np.array([0.5, -0.9, 0.7, 0.6])
    session = with_matrix(np.outer(loadings, loadings) + np.diag(1 - loadings**2))
    table = session.run("ESTIMATE / METHOD=ULS NUMBER=1 SORT").table("Factor pattern")
    assert table.row_names == ("B", "C", "D", "A")


@pytest.mark.parametrize(("variance", "reach"), [(0.04, 0.2), (0.25, 1), (9, 3)])
def test_the_bars_reach_one_if_they_look_like_correlations(variance, reach):
    results = with_matrix(np.full((2, 2), variance), "COVARIANCE").run("ESTIMATE / COV")
    close(plots(results)[-1].panels[0].x.limits, [-0.08 * reach, 1.05 * reach])


@pytest.mark.parametrize(
    ("rows", "order"),
    [("c a b", [2, 0, 1]), ("p q r", [0, 1, 2])],
)
def test_a_stored_matrix_is_read_by_its_row_names_or_else_by_place(rows, order):
    matrix = np.array([[1, 0.56, 0.48], [0.56, 1, 0.42], [0.48, 0.42, 1]])
    session = with_matrix(matrix)
    session.run("DSAVE r\nUSE r / MATRIX=r\nROWNAME r=" + rows)
    session.run("SAVE named / MATRIX=r\nUSE named")
    for place, name in enumerate("ABC"):
        session["column"] = matrix[order, place]
        session.run(f"LET {name}=column")
    session.run("ESTIMATE / METHOD=ULS NAME=m")
    close(session["m"], [[0.8], [0.7], [0.6]], 1e-6)


def test_pairwise_is_not_suggested_to_someone_who_uses_it():
    session = with_data([[1, np.nan], [np.nan, np.nan]], "CORR")
    assert "PAIRWISE." not in refusal(session, "PEARSON / PAIRWISE")
