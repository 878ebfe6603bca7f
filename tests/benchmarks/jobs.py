"""The heavy jobs. Each program reads data.csv and writes its answer, a table of numbers, to answer.csv or .syd."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from interp.storage.locating import SAMPLE_FOLDER
from tests.benchmarks.data import in_categories, simulated, with_gaps, write_csv

BFI = Path(__file__).parents[3] / "shared" / "data" / "bfi.csv"


class Job(NamedTuple):
    title: str
    make: Callable[[Path], None]
    commands: str
    peers: dict[str, tuple[str, str]]
    """The language and the program of each peer."""
    tolerance: float
    is_loadings: bool = False
    """Factors may come in another order and with other signs."""
    picked: Callable[[np.ndarray], np.ndarray] = lambda answer: answer
    """The part of sycrun's answer that the peers give too."""


def _data(values):
    return lambda path: write_csv(path, values())


def _two_groups():
    both = simulated(2000, 30, 5)
    return np.column_stack([np.repeat([1, 2], 1000), both])


_READ = "library(data.table); setDTthreads(0); x <- fread('data.csv')\n"
_WRITE = "\nwrite.csv(unclass(answer), 'answer.csv', row.names = FALSE)"
_LOADINGS = "USE data.csv\nFACTOR\nSAVE answer.csv / LOADINGS\nESTIMATE / "


def _r(program):
    return "R", _READ + program + _WRITE


def _bfi(path):
    """From the folder of shared material, since the project may not hold it."""
    pl.read_csv(BFI).select(pl.nth(range(25))).write_csv(path)


def _against_lavaan(title, make, factors, is_fiml):
    """The chi-square of FIML without standard errors, or else the root mean square of the complete cases' errors."""
    fit = f"fit <- lavaan::efa(x, nfactors = {factors}, rotation = 'oblimin', output = 'lavaan', "
    estimate = f"ESTIMATE / METHOD=MLA NUMBER={factors} ROTATE=OBLIMIN NORM=NONE"
    if is_fiml:
        program = fit + "missing = 'ml', se = 'none')\nanswer <- matrix(lavaan::fitMeasures(fit, 'chisq'))"
        commands = f"USE data.csv\nFACTOR\nSAVE answer.csv / FIT\n{estimate} FIML"
        return Job(f"FIML, {title}", make, commands, {"lavaan": _r(program)}, 1e-3, picked=lambda row: row[:, [1]])
    program = fit + "se = 'standard')\ns <- lavaan::standardizedSolution(fit)\n"
    program += "answer <- matrix(sqrt(mean(s$se[s$op == '=~']^2)))"
    commands = f"USE data.csv\nFACTOR\nSAVE answer.csv / SE\n{estimate} SE"
    return Job(
        f"SE, {title}",
        make,
        commands,
        {"lavaan": _r(program)},
        3e-3,
        picked=lambda errors: np.sqrt((errors**2).mean(keepdims=True)),
    )


def _invariance(by):
    """The chi-squares of the four models. lavaan is spared the rotation and the standard errors."""

    def make(path):
        pl.read_csv(BFI).select(pl.nth(range(25)), by).drop_nulls().write_csv(path)

    program = f"""factors <- paste0('efa("a")*f', 1:5, collapse = ' + ')
        model <- paste(factors, '=~', paste(names(x)[1:25], collapse = ' + '))
        fit <- function(equal) lavaan::cfa(model, as.data.frame(x), group = '{by}', group.equal = equal,
          rotation = 'none', se = 'none', baseline = FALSE)
        equal <- Reduce(c, c('loadings', 'intercepts', 'residuals'), accumulate = TRUE)
        answer <- matrix(sapply(c('', equal), function(each) lavaan::fitMeasures(fit(each), 'chisq')))"""
    return Job(
        f"INVARIANCE, bfi by {by}, 5 factors",
        make,
        f"USE data.csv\nBY {by}\nFACTOR\nESTIMATE / METHOD=MLA NUMBER=5 ROTATE=OBLIMIN NAME=g\n"
        "SAVE answer.syd / INVARIANCE\nMATCH g / INVARIANCE",
        {"lavaan": _r(program)},
        tolerance=1e-2,
        picked=lambda models: models[:, :1],
    )


def _spoilt(what, cell):
    def make(path):
        write_csv(path, simulated(500_000, 20, 4))
        lines = path.read_text().split("\n")
        lines[250_000] = cell + "," + lines[250_000].partition(",")[2]
        path.write_text("\n".join(lines))

    return Job(
        f"CSV of 500,000 x 20 with {what}, a mean",
        make,
        "USE data.csv\nSAVE answer.syd\nSTATISTICS v2 / MEAN",
        {"fread": _r("answer <- matrix(mean(x$V2))")},
        tolerance=1e-12,
    )


def _wide(variables):
    return Job(
        f"CSV of 100 x {variables:,}, 5 components with varimax",
        _data(lambda: simulated(100, variables, 5)),
        "USE data.csv\nFACTOR\nESTIMATE / NUMBER=5 ROTATE=VARIMAX NAME=a\nSAVE answer.syd / MATRIX=a",
        {
            "fread + prcomp": _r(
                """fit <- prcomp(x, scale. = TRUE, rank. = 5)
                answer <- varimax(fit$rotation %*% diag(fit$sdev[1:5]), eps = 1e-10)$loadings"""
            )
        },
        tolerance=1e-3,
        is_loadings=True,
        picked=np.transpose,
    )


def _words(path):
    numbers = pl.DataFrame(np.random.default_rng(4).integers(5000, size=(100_000, 50)))
    numbers.select(pl.all().cast(str) + "th word").write_csv(path)


_FIFTY = "2,000 x 50 with 3% gaps, 5 factors", _data(lambda: with_gaps(simulated(2000, 50, 5), 0.03))

JOBS = {
    "pca": Job(
        "CSV of 1,000,000 x 50, PCA and varimax",
        _data(lambda: simulated(1_000_000, 50, 5)),
        _LOADINGS + "NUMBER=5 ROTATE=VARIMAX",
        {
            "fread + psych": _r("answer <- psych::principal(cor(x), 5, n.obs = nrow(x), rotate = 'varimax')$loadings"),
            "fread + crossprod": _r(
                """x <- as.matrix(x); m <- colMeans(x)
                e <- eigen(cov2cor(crossprod(x) / nrow(x) - tcrossprod(m)), symmetric = TRUE)
                answer <- varimax(e$vectors[, 1:5] %*% diag(sqrt(e$values[1:5])), eps = 1e-10)$loadings"""
            ),
            "pandas + scikit-learn": (
                "Python",
                "import numpy as np, pandas as pd\nfrom sklearn.decomposition import PCA\n"
                "from sklearn.decomposition._factor_analysis import _ortho_rotation\n"
                "x = pd.read_csv('data.csv').to_numpy()\nfit = PCA(5).fit((x - x.mean(0)) / x.std(0, ddof=1))\n"
                "a = fit.components_.T * np.sqrt(fit.explained_variance_)\nh = np.linalg.norm(a, axis=1)[:, None]\n"
                "pd.DataFrame(_ortho_rotation(a / h, tol=1e-10).T * h).to_csv('answer.csv', index=False)",
            ),
            "PSPP": (
                "PSPP",
                "SET WORKSPACE=2000000.\nSET FORMAT=F12.6.\n"
                "GET DATA /TYPE=TXT /FILE='data.csv' /DELIMITERS=',' /FIRSTCASE=2 /VARIABLES="
                + "\n ".join(f"V{number} F12.0" for number in range(1, 51))
                + ".\nFACTOR /VARIABLES=ALL /CRITERIA=FACTORS(5) /ROTATION=VARIMAX /PRINT=ROTATION.",
            ),
        },
        tolerance=5e-3,
        is_loadings=True,
    ),
    "pairwise": Job(
        "CSV of 200,000 x 100 with 5% gaps, pairwise",
        _data(lambda: with_gaps(simulated(200_000, 100, 5), 0.05)),
        "USE data.csv\nCORR\nSAVE answer.csv\nPEARSON / PAIRWISE",
        {"fread + cor": _r("answer <- cor(x, use = 'pairwise')")},
        tolerance=1e-10,
    ),
    "ml": Job(
        "5,000 x 300, ML, 15 factors, oblimin from 20 starts",
        _data(lambda: simulated(5000, 300, 15)),
        _LOADINGS + "METHOD=MLA NUMBER=15 ROTATE=OBLIMIN STARTS=20",
        {
            "factanal + GPArotation": _r(
                """fit <- factanal(covmat = cor(x), factors = 15, n.obs = nrow(x), rotation = 'none')
                answer <- GPArotation::oblimin(unclass(fit$loadings), normalize = TRUE, randomStarts = 20)$loadings"""
            )
        },
        tolerance=1e-3,
        is_loadings=True,
    ),
    "boot": Job(
        "MATCH, 1,000 resamples of two ML and oblimin solutions, 1,000 x 30, 5 factors",
        _data(_two_groups),
        "USE data.csv\nBY v1\nFACTOR\nESTIMATE / METHOD=MLA NUMBER=5 ROTATE=OBLIMIN NAME=g\n"
        "SAVE answer.csv\nMATCH g / BOOT=1000",
        {
            "the loop in R": _r(
                """groups <- lapply(split(x[, -1], x$V1), as.matrix)
                fit <- function(d) unclass(GPArotation::oblimin(unclass(
                  factanal(covmat = cor(d), factors = 5, rotation = 'none')$loadings), normalize = TRUE)$loadings)
                tucker <- function(a, b) crossprod(a, b) / sqrt(outer(colSums(a^2), colSums(b^2)))
                align <- function(b, a) {
                  phi <- tucker(a, b); j <- as.integer(clue::solve_LSAP(abs(phi), maximum = TRUE))
                  b[, j] %*% diag(sign(phi[cbind(1:5, j)]))
                }
                a <- fit(groups[[1]]); b <- align(fit(groups[[2]]), a)
                again <- function(d, full) align(fit(d[sample.int(nrow(d), replace = TRUE), ]), full)
                gap <- function(a, b) sweep(a, 2, sqrt(colSums(a^2)), '/') - sweep(b, 2, sqrt(colSums(b^2)), '/')
                draws <- replicate(1000, colSums((gap(again(groups[[1]], a), again(groups[[2]], b)) - gap(a, b))^2))
                answer <- matrix(1 - rowMeans(draws) / 2)[order(diag(tucker(a, b))), , drop = FALSE]"""
            )
        },
        tolerance=0.001,
        picked=lambda pairs: pairs[np.argsort(np.abs(pairs[:, 2]))][:, [-3]],
    ),
    "polychoric": Job(
        "Polychoric, 5,000 x 60, 5 categories",
        _data(lambda: in_categories(simulated(5000, 60, 5))),
        "USE data.csv\nCORR\nSAVE answer.csv\nPOLYCHORIC",
        {"psych": _r("answer <- psych::polychoric(as.matrix(x), correct = 0, smooth = FALSE, progress = FALSE)$rho")},
        tolerance=1e-3,
    ),
    "parallel": Job(
        "Parallel analysis, 1,000 x 30, 1,000 draws",
        _data(lambda: simulated(1000, 30, 5)),
        _LOADINGS + "NUMBER=PARALLEL DRAWS=1000",
        {
            name: _r(
                f"""found <- psych::fa.parallel(cor(x), n.obs = nrow(x), fa = '{kind}', n.iter = 1000, plot = FALSE)
                answer <- matrix(found$ncomp)"""
            )
            for name, kind in (("psych, components only", "pc"), ("psych, its default: factors too", "both"))
        },
        tolerance=0,
        picked=lambda loadings: np.array([[len(loadings)]]),
    ),
    "se": _against_lavaan(*_FIFTY, 5, is_fiml=False),
    "fiml": _against_lavaan(*_FIFTY, 5, is_fiml=True),
    "regress": Job(
        "CSV of 1,000,000 x 51, regression",
        _data(lambda: simulated(1_000_000, 51, 5)),
        "USE data.csv\nREGRESS\nMODEL v1 = CONSTANT + v2..v51\nSAVE answer.csv / COEF\nESTIMATE",
        {"fread + lm": _r("answer <- coef(summary(lm(V1 ~ ., x)))[, 1:2]")},
        tolerance=1e-9,
        picked=lambda rows: rows[:, :2],
    ),
    "anova": Job(
        "CSV of 1,000,000 cases, ANOVA of 3 x 4 x 5",
        _data(
            lambda: np.column_stack(
                [simulated(1_000_000, 1, 1), np.random.default_rng(3).integers([3, 4, 5], size=(1_000_000, 3))]
            )
        ),
        "USE data.csv\nANOVA\nDEPEND v1\nCATEGORY v2..v4\nSAVE answer.csv / ANOVA\nESTIMATE",
        {
            "fread + lm": _r(
                "answer <- as.matrix(tail(anova(lm(V1 ~ factor(V2) * factor(V3) * factor(V4), x)), 2)[2:1])"
            )
        },
        tolerance=1e-5,
        picked=lambda rows: rows[-2:, :2],
    ),
    "wide": _wide(2000),
    "widest": _wide(20_000),
    "many": Job(
        "100 x 300, varimax of all components above 1",
        _data(lambda: simulated(100, 300, 5)),
        "USE data.csv\nFACTOR\nESTIMATE / ROTATE=VARIMAX NAME=a\nMAT s=a##2/ROWSUM(a##2)\n"
        "MAT v=ROWSUM(COLMEAN(s##2)-COLMEAN(s)##2)\nSAVE answer.syd / MATRIX=v",
        {
            "fread + varimax, one start": _r(
                """e <- eigen(cor(x), symmetric = TRUE); kept <- e$values > 1
                a <- unclass(varimax(e$vectors[, kept] %*% diag(sqrt(e$values[kept])))$loadings)
                s <- a^2 / rowSums(a^2); answer <- matrix(sum(colMeans(s^2) - colMeans(s)^2))"""
            )
        },
        tolerance=5e-3,
    ),
    "words": Job(
        "CSV of 100,000 x 50 strings, read",
        _words,
        "USE data.csv\nMAT n=1\nSAVE answer.syd / MATRIX=n",
        {"fread": _r("answer <- matrix(1)")},
        tolerance=0,
    ),
    "stray": _spoilt("one stray word", "refused"),
    "scatter": Job(
        "CSV of 1,000,000 x 2, scatterplot as PNG",
        _data(lambda: simulated(1_000_000, 2, 1)),
        "USE data.csv\nPLOT v1*v2\nGSAVE plot.png\nMAT n=1\nSAVE answer.syd / MATRIX=n",
        {
            "fread + plot": _r(
                "png('plot.png', 1920, 1440, res = 300); plot(x, pch = '.'); dev.off(); answer <- matrix(1)"
            )
        },
        tolerance=0,
    ),
    "small": Job(
        "PCA of usdata, from start to exit",
        lambda path: path.write_bytes((SAMPLE_FOLDER / "usdata.csv").read_bytes()),
        "USE data.csv\nFACTOR\nSAVE answer.syd / LOADINGS\nESTIMATE / NUMBER=3",
        {
            "Rscript + psych": (
                "R",
                "fit <- psych::principal(read.csv('data.csv')[-1], 3, rotate = 'none'); print(fit)\n"
                "answer <- fit$loadings" + _WRITE,
            )
        },
        tolerance=1e-9,
        is_loadings=True,
    ),
}
if BFI.exists():
    JOBS["se-bfi"] = _against_lavaan("bfi, 5 factors", _bfi, 5, is_fiml=False)
    JOBS["fiml-bfi"] = _against_lavaan("bfi, 5 factors", _bfi, 5, is_fiml=True)
    JOBS["gender"] = _invariance("gender")
    JOBS["education"] = _invariance("education")
