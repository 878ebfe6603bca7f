"""The features that `features.py` times, by the shape of their data."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from interp import Session
from tests.benchmarks.data import in_categories, simulated, with_gaps


class Feature(NamedTuple):
    name: str
    size: int
    setup: str
    commands: str | Callable[[int], str]
    """In these and in the set-up, {n} is the size."""


def _save(columns, name="data.syd", first=""):
    session = Session()
    session.data = columns
    session.run(f"{first}\nDSAVE {name}")


def _numbered(stem, values):
    return {f"{stem}{number}": column for number, column in enumerate(values.T, 1)}


def tall(cases):
    values, number = simulated(cases, 20, 4), np.arange(cases)
    others = {
        "gaps": with_gaps(values[:, 0] * values[:, 1], 0.1),
        "id": np.random.default_rng(1).permutation(cases),
        "group": number // 100,
        "half": number % 2,
        "name": np.array([f"name {n}" for n in range(997)])[number % 997],
    }
    items = _numbered("q", in_categories(values[:, :5] + values[:, 5:10]))
    labels = "LABEL q1..q5 / 1='Never' 2='Seldom' 3='Sometimes' 4='Often' 5='Always'"
    _save(_numbered("v", values) | items | others, first=labels)


def wide(variables):
    _save(_numbered("v", simulated(100, variables, 5)) | {"half": np.arange(100) % 2})


def grouped(groups):
    number = np.arange(200 * groups)
    _save(_numbered("v", simulated(len(number), 12, 3)) | {"group": number % groups, "half": number // groups % 2})


def dirty(cases):
    """One table with 3% gaps, clean and as people's programs spoil it."""
    _save(_numbered("v", with_gaps(simulated(cases, 20, 4), 0.03).round(3)), "clean.csv")
    head, *rows = Path("clean.csv").read_text().splitlines()
    middle, tail = len(rows) // 2, "," + rows[0].partition(",")[2]
    questions = ",".join(f"How far do you agree with statement {number}?" for number in range(1, 21))
    answers = np.array(["", "Never", "Seldom", "Sometimes", "Often", "Always"])[in_categories(simulated(cases, 20, 4))]
    files = {
        "word": [head, *rows[:middle], "refused" + tail, *rows[middle:]],
        "quote": [head, *rows[:middle], '5"' + tail, *rows[middle:]],
        "blank": [head, *rows[:middle], "", *rows[middle:]],
        "german": [row.replace(",", ";").replace(".", ",") for row in [head, *rows]],
        "survey": [f"{head},age,days", f"{questions},Age,Days", *(",".join(row) + ",40,3" for row in answers.tolist())],
    }
    for name, lines in files.items():
        Path(f"{name}.csv").write_text("\n".join(lines) + "\n")


def repeated(count):
    tall(1000)


USE = "USE data.syd"
ML = "ESTIMATE / METHOD=MLA NUMBER=4 ROTATE=OBLIMIN"
MODEL = f"{USE}\nFACTOR\nMODEL v1..v20"
HALVES = f"{USE}\nBY half\nFACTOR\nPRINT NONE\nMODEL v1..v20\n{ML} NAME=m\nPRINT SHORT"
GROUPS = f"{USE}\nBY group\nFACTOR\nMODEL v1..v12"
THREE = "ESTIMATE / METHOD=MLA NUMBER=3 ROTATE=VARIMAX"
SOLUTIONS = f"{GROUPS}\nPRINT NONE\n{THREE} NAME=m\nPRINT SHORT"
WIDE = f"{USE}\nFACTOR\nMODEL v1..v{{n}}"
FIVE = "ESTIMATE / NUMBER=5 ROTATE=VARIMAX"


def _files(sizes):
    for suffix, size in sizes.items():
        yield Feature(f"write {suffix}", size, USE, f"DSAVE copy{suffix}")
        yield Feature(f"read {suffix}", size, f"{USE}\nDSAVE copy{suffix}", f"USE copy{suffix}")


SHAPES = {
    tall: [
        *_files({".syd": 50_000, ".csv": 50_000, ".parquet": 50_000, ".sav": 10_000, ".dta": 10_000, ".xlsx": 1000}),
        Feature("LET", 50_000, USE, "LET (v1..v20)=LOG(ABS(@)+1)\nIF v1>1 THEN LET total=AVG(v1..v20)"),
        Feature("RECODE", 50_000, USE, "RECODE q1..q5 / 1=5 2=4 4=2 5=1"),
        Feature("SORT", 50_000, USE, "SORT name$ v1"),
        Feature("MERGE", 50_000, USE, "MERGE data.syd data.syd / id"),
        Feature("APPEND", 50_000, USE, "APPEND data.syd data.syd"),
        Feature("LIST", 2000, USE, "LIST / ALL"),
        Feature("STATISTICS / ALL", 50_000, USE, "STATISTICS v1..v20 / ALL"),
        Feature("SCREEN", 50_000, USE, "SCREEN v1..v20 gaps"),
        Feature("SPEARMAN", 50_000, f"{USE}\nCORR", "SPEARMAN v1..v20"),
        Feature("SPEARMAN, pairwise", 10_000, f"{USE}\nCORR", "SPEARMAN v1..v20 gaps / PAIRWISE"),
        Feature("TAUB", 10_000, f"{USE}\nCORR", "TAUB v1..v20"),
        Feature("TAUB, 5 categories", 50_000, f"{USE}\nCORR", "TAUB q1..q5"),
        Feature("saved scores", 50_000, MODEL, "SAVE scores\nESTIMATE"),
        Feature("NUMBER=1..6", 50_000, MODEL, "ESTIMATE / METHOD=MLA NUMBER=1..6"),
        Feature("SE", 50_000, MODEL, f"{ML} SE"),
        Feature("BOOT=200", 2000, MODEL, f"{ML} BOOT=200"),
        Feature("bifactor", 50_000, MODEL, "ESTIMATE / METHOD=MLA NUMBER=5 ROTATE=BIGEOMIN"),
        Feature("CRONBACH", 50_000, USE, "CRONBACH v1..v20"),
        Feature("MATCH / INVARIANCE", 50_000, HALVES, "MATCH m / INVARIANCE"),
        Feature("REGRESS", 50_000, f"{USE}\nREGRESS\nMODEL v1=CONSTANT+v2..v20", "SAVE fitted / RESID\nESTIMATE"),
        Feature("ANOVA", 50_000, f"{USE}\nANOVA\nDEPEND v20\nCATEGORY q1 q2\nCOVAR v19", "ESTIMATE"),
        Feature("t test", 50_000, f"{USE}\nTTEST", "TEST v1..v20 * half"),
        Feature("TABULATE", 50_000, USE, "TABULATE q1..q4 * q5"),
        Feature("PLOT", 100_000, USE, "PLOT v1*v5 / SMOOTH=LOWESS ELL"),
        Feature("PLOT to HTML", 100_000, USE, "OUTPUT report.html\nPLOT v1*v5\nOUTPUT *"),
        Feature("SPLOM", 50_000, USE, "SPLOM v1..v5"),
        Feature("HISTOGRAM, BOX and PPLOT", 50_000, USE, "HISTOGRAM v1 / KERNEL\nBOX v1*q2\nPPLOT v1"),
        Feature("BIPLOT", 50_000, f"{MODEL}\nESTIMATE", "BIPLOT"),
        Feature("LIST to HTML", 2000, USE, "OUTPUT report.html\nLIST / ALL\nOUTPUT *"),
        Feature("LIST to Word", 100, USE, "OUTPUT report.docx\nLIST / ALL\nOUTPUT *"),
    ],
    wide: [
        *_files({".syd": 2000, ".csv": 2000, ".parquet": 2000, ".sav": 1000, ".xlsx": 200}),
        Feature("STANDARDIZE", 2000, USE, "STANDARDIZE"),
        Feature("LET", 2000, USE, "LET (v1..v{n})=2*@"),
        Feature("RECODE", 2000, USE, "RECODE v1..v{n} / 0=1 1=0"),
        Feature("LABEL", 2000, USE, "LABEL v1..v{n} / 0='None'"),
        Feature("SORT", 2000, USE, "SORT v1"),
        Feature("APPEND", 2000, USE, "APPEND data.syd data.syd"),
        Feature("TRANSPOSE", 2000, USE, "TRANSPOSE"),
        Feature("STATISTICS / ALL", 2000, USE, "STATISTICS / ALL"),
        Feature("SCREEN", 200, USE, "SCREEN"),
        Feature("t test", 500, f"{USE}\nTTEST", "TEST v1..v{n} * half"),
        Feature("components, with scores", 2000, WIDE, f"SAVE scores\n{FIVE}"),
        Feature("residuals", 500, WIDE, f"SAVE rest / RESID\n{FIVE}"),
        Feature("parallel analysis", 200, WIDE, "ESTIMATE / NUMBER=PARALLEL DRAWS=100"),
        Feature("MAP", 200, WIDE, "ESTIMATE / NUMBER=MAP"),
        Feature("MATCH", 300, f"{WIDE}\nBY half\n{FIVE} NAME=m", "MATCH m"),
        Feature("BIPLOT", 2000, f"{WIDE}\n{FIVE}", "BIPLOT"),
        Feature("CRONBACH", 200, USE, "CRONBACH v1..v{n}"),
    ],
    grouped: [
        Feature("STATISTICS", 100, GROUPS, "STATISTICS v1..v12"),
        Feature("ML and varimax", 100, GROUPS, THREE),
        Feature("saved scores", 100, GROUPS, f"SAVE scores\n{THREE}"),
        Feature("SE", 10, GROUPS, f"{THREE} SE"),
        Feature("SCREEN", 20, GROUPS, "SCREEN v1..v12"),
        Feature("CRONBACH", 20, GROUPS, "CRONBACH v1..v12"),
        Feature("REGRESS", 100, f"{GROUPS}\nREGRESS\nMODEL v1=CONSTANT+v2..v12", "ESTIMATE"),
        Feature("MATCH", 20, SOLUTIONS, "MATCH m"),
        Feature("MATCH / CHANCE", 5, SOLUTIONS, "MATCH m / CHANCE"),
        Feature("MATCH / INVARIANCE", 5, SOLUTIONS, "MATCH m / INVARIANCE"),
        Feature("ANOVA", 50, f"{USE}\nANOVA\nDEPEND v1\nCATEGORY group", "ESTIMATE"),
        Feature("TABULATE", 100, USE, "TABULATE group * half"),
        Feature("BOX and BAR", 10, USE, "BOX v1*group\nBAR v1*group"),
    ],
    dirty: [
        Feature("read, clean", 50_000, "", "USE clean.csv"),
        Feature("read, one stray word", 50_000, "", "USE word.csv"),
        Feature("read, one stray quote", 50_000, "", "USE quote.csv"),
        Feature("read, one blank row", 50_000, "", "USE blank.csv"),
        Feature("read, decimal commas", 50_000, "", "USE german.csv"),
        Feature("read, a survey in words", 50_000, "", "USE survey.csv"),
        Feature(
            "RECODE of words",
            50_000,
            "USE survey.csv",
            "RECODE v1..v20 / 'Never'=1 'Seldom'=2 'Sometimes'=3 'Often'=4 'Always'=5",
        ),
        Feature("FIML", 5000, "USE clean.csv\nFACTOR", f"{ML} FIML"),
        Feature("FIML with SE", 5000, "USE clean.csv\nFACTOR", f"{ML} FIML SE"),
        Feature("FIML with scores", 5000, "USE clean.csv\nFACTOR", f"SAVE scores\n{ML} FIML"),
        Feature("SCREEN", 50_000, "USE clean.csv", "SCREEN"),
    ],
    repeated: [
        Feature("CHANCE", 1000, f"{HALVES}\nMATCH m", "MATCH m / CHANCE={n}"),
        Feature("scalar loop", 10_000, "MAT s=0", "FOR i=1 TO {n}\nMAT s=s+i\nNEXT"),
        Feature("filling a matrix", 5000, "MAT m=M({n},10,0)", "FOR i=1 TO {n}\nMAT m(i;1)=i\nNEXT"),
        Feature("LETs of new variables", 1000, USE, lambda n: "\n".join(f"LET new{i}=v1*{i}" for i in range(n))),
        Feature("RECODE's rules", 100, USE, lambda n: "RECODE id / " + " ".join(f"{i}={i + 1}" for i in range(n))),
    ],
}
"""By the function that writes data of that shape. The size is its argument."""
