"""Every command and function that a session knows, and the SYSTAT commands that it knows of but does not run."""

from __future__ import annotations

import re
from types import ModuleType

from interp.declarations.chapters import chapters_of
from interp.declarations.options import expand_abbreviation, spellings
from interp.errors import SycError, did_you_mean
from interp.model.names import NameIndex
from interp.runtime.declarations import Command
from interp.syntax.statements import Statement


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Graphics, windows and labels change no number, so they are skipped.
DRAWING = _words(
    """BAR BOX BOXPLOT CONE CYLINDER DENSITY DOT DRAW FOURIER FPLOT HISTOGRAM ICON LINE MAP PARALLEL PIE PLOT PPLOT
    PROFILE PYRAMID QPLOT SPLOM STEM STEMLEAF WRITE"""
)
SKIPPED = DRAWING | _words(
    """BEGIN CATEGORY CLASSIC COLOR CSIZE DEPTH END EYE FACET FEDIT FILL FONT GPRINT GRAPH IDVAR LABEL LDISPLAY LEGEND
    MODE ORIGIN OSAVE PAGE SCALE THICK TITLE VARLAB VDISPLAY VIEW WAY WINDOW"""
)
LACKING_MODULES = _words(
    """ANOVA BAYESIAN CLUSTER CONJOINT CORAN DESIGN DISCRIM FITDIST GLM IIDMC LOGIT LOGLIN MANOVA MCMC MDS MGLH MISSING
    MIX MIXED MSIGMA NONLIN NPAR PERMAP PLS POSAC POWER PROBIT QC RAMONA RANDSAMP RANKREG REGRESS RIDGEREG ROBREG RSM
    SERIES SETCOR SIGNAL SMOOTH SPATIAL SURVIVAL TABLES TESTAT TESTING TLOSS TREES TSLS TTEST VC XTAB"""
)
LACKING = LACKING_MODULES | _words(
    """ARRAY CALCULATE CENTER CRONBACH DIM DOS EUCLIDEAN FPATH GAMMA GET GOTO HYPOTHESIS MU2 ORDER PUT SSAVE STACK
    TABULATE TEST TRANSPOSE TRIM UNWRAP WRAP"""
)


class Catalog:
    """Collects the declarations of some modules. The first line of a module's docstring heads its chapter."""

    def __init__(self, *modules: ModuleType) -> None:
        self.command_chapters = chapters_of(Command, *modules)
        self.commands = {entry.name: entry for chapter in self.command_chapters.values() for entry in chapter}
        self.spellings = spellings("|".join((entry.name, *entry.aliases)) for entry in self.commands.values())
        self._foreign = spellings(SKIPPED | LACKING)

    def full_name(self, word: str) -> str:
        """The command that a word stands for, ours or SYSTAT's, or "" where it is none or could be several."""
        try:
            return self._expand(word) or ""
        except SycError:
            return ""

    def command(self, statement: Statement) -> Command:
        word = statement.word.text
        if not word:
            raise SycError("A command must start with its name.", statement.span, hint="HELP lists the commands.")
        name = self._expand(word)
        if name in self.commands:
            return self.commands[name]
        if name:
            raise SycError(f"{name}: SYSTAT has this, sycrun does not.", hint="HELP lists what sycrun has.")
        hint = did_you_mean(word, [*self.spellings, *SKIPPED])
        if "FREQUENCY" in hint:
            hint = "To count the values of x, write BY x, then STATISTICS x / N. (FREQUENCY weights the cases.)"
        if "=" in statement.text and statement.text[len(word) :].lstrip().startswith(("=", "(")):
            hint = "To assign, start the line with MAT for a matrix or LET for a variable."
        raise SycError(f"{word} is not a command.", hint=hint or "HELP lists the commands.")

    def refuse_if_cut_short(self, statement: Statement, variables: NameIndex) -> None:
        """`MODE a b c` is no setting of SYSTAT's, to be skipped. It is MODEL with a letter lost."""
        word, rest = statement.word.text.upper(), re.findall(r"[\w$]+", statement.text)[1:]
        ours = [name for name in self.spellings if name.startswith(word)]
        if ours and rest and (len(rest) > 1 or variables.find(rest[0]) is not None):
            message = f"{word} is a command of SYSTAT's that takes no variables."
            raise SycError(message, statement.word, hint=f"Did you mean {ours[0]}?")

    def _expand(self, word: str) -> str | None:
        exact = self.spellings.get(word.upper()) or self._foreign.get(word.upper())
        return exact or expand_abbreviation(word, self.spellings) or expand_abbreviation(word, self._foreign)
