"""The commands of SYSTAT's that sycrun knows of and does not run. A command of our own hides the one of its name."""

from typing import Literal, NamedTuple

ForeignKind = Literal["graph", "appearance", "module", "command"]


class Foreign(NamedTuple):
    name: str
    kind: ForeignKind

    @property
    def is_skipped(self) -> bool:
        """Graphics and windows change no number. The rest are errors."""
        return self.kind in ("graph", "appearance")


_NAMES: dict[ForeignKind, str] = {
    "graph": "CONE CYLINDER DRAW FOURIER ICON MAP PARALLEL PIE PROFILE PYRAMID QPLOT STEM STEMLEAF WRITE",
    "appearance": """CLASSIC COLOR CSIZE DEPTH EYE FACET FEDIT FILL FONT GPRINT LEGEND MODE ORIGIN OSAVE PAGE SCALE
        THICK TITLE VIEW WAY WINDOW""",
    "module": """BAYESIAN CLUSTER CONJOINT CORAN DESIGN DISCRIM FITDIST IIDMC LOGIT LOGLIN MANOVA MCMC MDS MISSING MIX
        MIXED MSIGMA NONLIN NPAR PERMAP PLS POSAC POWER PROBIT QC RAMONA RANDSAMP RANKREG RIDGEREG ROBREG RSM SERIES
        SETCOR SIGNAL SMOOTH SPATIAL SURVIVAL TLOSS TREES TSLS VC""",
    "command": """ARRAY CALCULATE CENTER DIM DOS EUCLIDEAN FPATH GAMMA GET GOTO HYPOTHESIS MEANS MU2 ORDER PUT SPECIFY
        SSAVE STACK TEST TRIM UNWRAP WRAP""",
}
FOREIGN = {name: Foreign(name, kind) for kind, names in _NAMES.items() for name in names.split()}


def not_drawn(what: str) -> str:
    return f"{what} is not drawn: SYSTAT has this graph, sycrun does not."
