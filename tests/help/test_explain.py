"""EXPLAIN's figures, against the white paper's, Harman's and numpy's."""

import numpy as np
import pytest

from tests.support import refusal


def explained(session, commands):
    session.run(commands)
    return " ".join(str(session.run("EXPLAIN")).split())


def test_components_of_the_white_paper(session):
    words = explained(session, "USE usdata\nFACTOR\nMODEL spirits wine beer\nESTIMATE / NUMBER=2")
    assert "the first, 2.232, is 74.4%" in words
    assert "kept 2 components, as asked, and accounts for 92.0%" in words
    assert "These are not rotated" in words


def test_loadings_of_covariances_are_read_as_correlations(session):
    words = explained(session, "USE holzinger\nFACTOR\nMODEL visual..lozenges\nESTIMATE / COV NUMBER=1")
    cases = np.column_stack([session.data.to_dict()[name] for name in ("VISUAL", "CUBES", "LOZENGES")])
    scores = cases @ np.linalg.eigh(np.cov(cases.T))[1][:, -1]
    correlation = abs(np.corrcoef(scores, cases[:, 0])[0, 1])
    assert f"VISUAL ({correlation:.3f})" in words


def test_a_slope_and_a_correlation(session):
    words = explained(session, "USE usdata\nREGRESS\nMODEL wine = CONSTANT + beer\nESTIMATE")
    wine, beer = (session.data.to_dict()[name] for name in ("WINE", "BEER"))
    assert f"BEER goes with {np.polyfit(beer, wine, 1)[0]:.4g} more of WINE" in words
    assert f"{np.corrcoef(wine, beer)[0, 1] ** 2:.1%} of the variance" in words
    assert f"{np.corrcoef(wine, beer)[0, 1]:.3f}, between WINE and BEER" in explained(
        session, "CORR\nPEARSON wine beer"
    )


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("TTEST\nTEST paragraph * school$", "the data show that there is a difference"),
        ("TTEST\nTEST visual * school$", "nor do they rule it out"),
        ("TABULATE sex * school$", "do not show that SEX and SCHOOL$ are related"),
        ("ANOVA\nDEPEND paragraph\nCATEGORY school$ sex\nESTIMATE", "show that SCHOOL$ helps to account for PARAGRAPH"),
        ("CRONBACH paragraph..wordmean", "Alpha is 0.883"),
        ("FACTOR\nMODEL visual..capitals\nESTIMATE / NUMBER=1..4", "Parallel analysis of components: keep 3"),
        ("BY school$\nFACTOR\nMODEL visual..capitals\nESTIMATE / METHOD=MLA NUMBER=3", "SCHOOL$ = Pasteur"),
        ("MAT a=[1; 0; 0]\nMAT b=[-.6; .8; 0]\nMATCH a b", "0.600 in size, which counts as low"),
    ],
)
def test_each_analysis(commands, expected, session):
    assert expected in explained(session, f"USE holzinger\n{commands}")


def test_an_earlier_analysis_is_not_taken_for_one_that_failed(session):
    session.run("USE usdata\nFACTOR\nESTIMATE")
    refusal(session, "ESTIMATE / NUMBER=9")
    assert "no analysis to explain" in refusal(session, "EXPLAIN")
