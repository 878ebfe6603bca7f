"""Which cases REGRESS names, and its figures where settings meet, against plain algebra."""

import re

import numpy as np
import pytest
from scipy import stats

from interp.model.plots import Plot
from tests.support import close, said, saved, with_data


@pytest.mark.parametrize("constant", [True, False])
def test_the_limits_count_the_frequencies_and_the_constant(constant):
    values, counts = np.random.default_rng(1).normal(size=(12, 3)), np.tile([1, 2], 6)
    values[0, 0] = 50
    session = with_data(values, "REGRESS", n=counts)
    text = said(session.run(f"FREQUENCY n\nMODEL v1 = {'CONSTANT + ' * constant}v2 + v3\nESTIMATE"))
    df, least = 18 - 2 - constant, constant / 18
    odds = stats.f.isf(0.1 / 18, 2, df) * 2 / df
    leverage, student = least + (1 - least) * odds / (1 + odds), stats.t.isf(0.05 / 18, df - 1)
    assert f"a limit of {leverage:.3f} for leverage and {student:.3f} for the residual" in text
    assert f"Cook's distance is {stats.f.median(2 + constant, df):.3f}" in text


def test_the_ten_worst_outliers_either_way_are_named_in_their_order():
    values = np.random.default_rng(1).normal(size=(600, 2))
    values[:12, 0] = [30, -41, 42, 43, -31, 44, -45, 46, 47, -48, 49, 50]
    text = said(with_data(values, "REGRESS").run("MODEL v1 = CONSTANT + v2\nESTIMATE"))
    assert list(map(int, re.findall(r"Case (\d+) is an outlier", text))) == [2, 3, 4, *range(6, 13)]
    assert "less strongly, for 2 other cases" in text


def test_weights_without_a_constant_under_by_with_cases_that_do_not_count():
    random = np.random.default_rng(2)
    values, mass, group = random.normal(size=(40, 3)), random.uniform(0.5, 3, 40), np.tile([2, 1], 20)
    mass[3], mass[8], values[5, 2] = 0, np.nan, np.nan
    session = with_data(values, "REGRESS", w=mass, g=group)
    found = saved(session, "RESID", "WEIGHT w\nBY g\nMODEL v1 = v2 + v3\nESTIMATE / NAME=b").to_dict()
    expected = np.full((3, 40), np.nan)
    for value in (1, 2):
        rows = (group == value) & (mass > 0) & ~np.isnan(values[:, 2])
        y, x, w = values[rows, 0], values[rows, 1:], mass[rows]
        inverse = np.linalg.inv(x.T * w @ x)
        slopes, variances = inverse @ (x.T * w) @ y, np.diag(x @ inverse @ x.T)
        square = w @ (y - x @ slopes) ** 2 / (len(y) - 2)
        expected[:, rows] = x @ slopes, variances * w, np.sqrt(variances * square)
        close(np.asarray(session[f"b({value})"])[:, :2].T, [slopes, np.sqrt(np.diag(inverse) * square)])
    close([found["ESTIMATE"], found["LEVERAGE"], found["SEPRED"]], expected)


def test_dropped_cases_are_counted_by_their_frequencies():
    values = np.random.default_rng(1).normal(size=(6, 2))
    values[1, 0] = values[4, 1] = np.nan
    session = with_data(values, "REGRESS", n=[1, 2, 3, 4, 5, 6])
    text = said(session.run("SELECT n<6\nFREQUENCY n\nMODEL v1 = CONSTANT + v2\nESTIMATE"))
    assert "Cases: 8 used, 7 dropped for missing values. SELECT n<6. FREQUENCY n." in text


def test_a_case_with_a_predictor_of_its_own_has_no_residual_to_judge():
    session = with_data(np.random.default_rng(1).normal(size=(12, 2)), "REGRESS", own=np.eye(12)[3])
    found = saved(session, "RESID", "MODEL v1 = CONSTANT + v2 + own\nESTIMATE").to_dict()
    close(found["LEVERAGE"][3], 1)
    assert [np.flatnonzero(np.isnan(found[name])).tolist() for name in ("COOK", "STUDENT")] == [[3], [3]]


def test_a_second_estimate_uses_the_data_as_they_then_are_and_plots_its_residuals():
    y, a, b = np.random.default_rng(1).normal(size=(3, 15))
    session = with_data(np.column_stack([y, a, b]), "REGRESS")
    results = session.run("MODEL v1 = CONSTANT + v2*v3\nESTIMATE\nLET v3=v3+1\nESTIMATE")
    estimates = np.polyval(np.polyfit(a * (b + 1), y, 1), a * (b + 1))
    points = [each for each in results if isinstance(each, Plot)][-1].panels[0].layers[-1]
    close([points.x, points.y], [estimates, y - estimates])
