"""Matrix functions and distributions, against tests/expected/functions.R."""

import numpy as np
import pytest

from tests.expected import agree, from_r

EXPECTED = from_r("functions")


@pytest.fixture
def given(session):
    for name, values in EXPECTED["given"].items():
        session[name] = values
    return session


@pytest.mark.parametrize("expression", EXPECTED["values"])
def test_a_functions_value(given, expression):
    given.run(f"MAT x={expression}")
    agree(given["x"], EXPECTED["values"][expression], 1e-10)


@pytest.mark.parametrize("function", EXPECTED["quantiles"])
def test_random_values_have_their_distributions_quantiles(session, function):
    session.run(f"REPEAT 50000\nLET x={function}")
    shares = [(session.data.column(0) < quantile).mean() for quantile in EXPECTED["quantiles"][function]]
    agree(shares, np.arange(1, 20) / 20, 0.008)


def signs_against(found, expected):
    """A decomposition leaves the sign of each column open."""
    return np.sign((np.asarray(found) * expected).sum(axis=0))


def test_eigen(given):
    given.run("CALL EIGEN(values, vectors, s)")
    values, vectors = EXPECTED["eigen"]["values"], EXPECTED["eigen"]["vectors"]
    agree(given["values"], np.diag(values), 1e-10)
    agree(given["vectors"], vectors * signs_against(given["vectors"], vectors), 1e-10)


def test_svd(given):
    given.run("CALL SVD(u, d, v, b)")
    expected = EXPECTED["svd"]
    signs = signs_against(given["u"], expected["u"])
    agree(given["d"], np.diag(expected["d"]), 1e-10)
    agree(given["u"], expected["u"] * signs, 1e-10)
    agree(given["v"], expected["v"] * signs, 1e-10)


def test_qrd(given):
    given.run("CALL QRD(q, r, b)")
    expected = EXPECTED["qr"]
    signs = np.sign(np.diag(expected["r"]))
    agree(given["q"], expected["q"] * signs, 1e-10)
    agree(given["r"], expected["r"] * signs[:, None], 1e-10)
