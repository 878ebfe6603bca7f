"""How often MATCH's intervals cover, and its tests reject. It prints the table of docs/matching.md.

python -m tests.simulations.matching [RUNS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from interp import Session

RESAMPLES = 300
POPULATION = 1_000_000
SKEWED_CUTS = [-0.25, 0.52, 1.04, 1.64]
"""They give answers 1 to 5 shares of 40, 30, 15, 10 and 5%."""
FACTOR_CORRELATIONS = np.full((3, 3), 0.3) + 0.7 * np.eye(3)
BASE = np.kron(np.eye(3), np.array([[0.75], [0.7], [0.6], [0.55], [0.5]]))
PLANTED_VARIABLE = 2


def with_cross_loadings(*cells):
    loadings = BASE.copy()
    for variable, factor, value in cells:
        loadings[variable, factor] = value
    return loadings


SECOND_POPULATIONS = {
    "identical": BASE,
    "planted": with_cross_loadings((PLANTED_VARIABLE, 1, 0.3)),
    "apart": with_cross_loadings((2, 1, 0.45), (3, 1, 0.4), (8, 2, -0.35), (9, 2, 0.4), (14, 0, 0.55), (14, 2, 0)),
}


class Design(NamedTuple):
    items: str
    method: str
    rotation: str
    sizes: tuple[int, int]
    source: str = "cases"
    """Or "matrices" with N, or "table": the second solution as bare loadings with N=."""


FITS = [("PCA", "VARIMAX"), ("MLA", "OBLIMIN"), ("PCA", "OBLIMIN"), ("MLA", "VARIMAX")]
DESIGNS = [
    *(Design(items, *fit, (150, 150)) for items in ("normal", "skewed") for fit in FITS[:2]),
    *(Design(items, *fit, (150, 1000)) for items in ("normal", "skewed") for fit in FITS[2:]),
    *(Design(items, *fit, (500, 500)) for items in ("normal", "skewed") for fit in FITS),
    Design("normal", *FITS[0], (2000, 2000)),
    Design("skewed", *FITS[1], (2000, 2000)),
    Design("normal", *FITS[1], (500, 500), "matrices"),
    Design("skewed", *FITS[0], (500, 500), "matrices"),
    Design("skewed", *FITS[1], (500, 250), "table"),
]


def drawn(loadings, size, items, random):
    common = random.multivariate_normal(np.zeros(3), FACTOR_CORRELATIONS, size) @ loadings.T
    uniqueness = 1 - np.diag(loadings @ FACTOR_CORRELATIONS @ loadings.T)
    values = common + np.sqrt(uniqueness) * random.normal(size=common.shape)
    return values if items == "normal" else np.digitize(values, SKEWED_CUTS) + 1.0


def holding_solutions(design, population, sizes, random):
    """A session with the solutions `a` and `b`."""
    session = Session()
    for name, loadings, size in zip("ab", (BASE, SECOND_POPULATIONS[population]), sizes, strict=True):
        session.data = {f"V{j}": column for j, column in enumerate(drawn(loadings, size, design.items, random).T, 1)}
        if design.source == "matrices":
            session.run("PRINT NONE\nCORR\nWORK r\nPEARSON\nUSE r")
        session.run(
            f"PRINT NONE\nFACTOR\nESTIMATE / NUMBER=3 METHOD={design.method} ROTATE={design.rotation} NAME={name}"
        )
    if design.source == "table":
        session["b"] = np.asarray(session["b"])
    return session


def true_congruences(design, population):
    """Of each of the first population's factors, in the order of BASE, and last their mean."""
    if population == "identical":
        return np.ones(4)
    session = holding_solutions(design, population, (POPULATION, POPULATION), np.random.default_rng(0))
    a, b = (np.asarray(session[name]) for name in "ab")
    a, b = (each[:, np.abs(BASE.T @ each).argmax(axis=1)] for each in (a, b))
    values = np.abs((a * b).sum(axis=0)) / np.linalg.norm(a, axis=0) / np.linalg.norm(b, axis=0)
    return np.append(values, values.mean())


class Trial(NamedTuple):
    covered: np.ndarray
    """For each pair, and last for their mean."""
    rejected: np.ndarray
    called_different: np.ndarray
    variables_found: np.ndarray


def trial(design, population, truth, seed):
    session = holding_solutions(design, population, design.sizes, np.random.default_rng(seed))
    size = f"N={design.sizes[1]}" if design.source == "table" else ""
    match = f"RSEED {seed[-1] + 1}\nPRINT SHORT\nWORK items / ITEMS\nMATCH a b / BOOT={RESAMPLES} {size}"
    table = session.run(f"{match}\nUSE items / MATRIX=items").table("Bootstrap").to_dict()
    truth = truth[[*np.abs(BASE.T @ np.asarray(session["a"])).argmax(axis=0), 3]]
    return Trial(
        (table["Lower"] <= truth) & (truth <= table["Upper"]),
        table["P same"] < 0.05,
        np.array(table["Verdict"]) == "different",
        session["items"].to_dict()["P"] < 0.05,
    )


def shares(design, population, runs):
    """Each field of a trial, stacked over the runs."""
    truth, key = (
        true_congruences(design, population),
        [DESIGNS.index(design), list(SECOND_POPULATIONS).index(population)],
    )
    return Trial(
        *map(np.array, zip(*(trial(design, population, truth, [*key, run]) for run in range(runs)), strict=True))
    )


def row(design, runs):
    with threadpool_limits(1):
        same, planted = shares(design, "identical", runs), shares(design, "planted", runs // 2)
        apart = shares(design, "apart", runs // 3)
    figures = [
        *(each.covered[:, :3].mean() for each in (same, planted, apart)),
        np.concatenate([planted.covered[:, 3], apart.covered[:, 3]]).mean(),
        same.rejected[:, :3].mean(),
        same.rejected[:, 3].mean(),
        same.variables_found.any(axis=1).mean(),
        planted.variables_found[:, PLANTED_VARIABLE].mean(),
    ]
    items = design.items if design.source == "cases" else f"{design.items}, {design.source}"
    cells = [items, f"{design.method} {design.rotation.lower()}", "{}, {}".format(*design.sizes)]
    return f"| {' | '.join([*cells, *(f'{100 * figure:.1f}' for figure in figures)])} |"


def main(runs=300):
    with ProcessPoolExecutor() as pool:
        for line in pool.map(row, DESIGNS, [int(runs)] * len(DESIGNS)):
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
