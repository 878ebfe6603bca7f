"""What the words of factor analysis mean. HELP finds each by any of its names, or their plurals."""

from __future__ import annotations

from typing import NamedTuple


class Concept(NamedTuple):
    names: str
    """Parted by |."""
    meaning: str
    example: str

    @property
    def name(self) -> str:
        return self.names.partition("|")[0]


_TESTS = "USE holzinger\nFACTOR\nMODEL visual..capitals\n"
_COMPONENTS = f"{_TESTS}ESTIMATE / NUMBER=3"
_FACTORS = f"{_COMPONENTS} METHOD=MLA"
_OBLIQUE = f"PRINT MEDIUM\n{_FACTORS} ROTATE=OBLIMIN"
_SCHOOLS = f"{_TESTS}BY school$\nESTIMATE / NUMBER=3 ROTATE=VARIMAX NAME=school\nMATCH school"

CONCEPTS = (
    Concept(
        "component|principal component|PCA",
        "A weighted sum of the variables. The first has the most variance that any such sum can have, given that the"
        " squares of its weights add up to 1. Each later one has the most that is left, and is uncorrelated with those"
        " before it. Components summarise the data. They are no model of what caused them.",
        _COMPONENTS,
    ),
    Concept(
        "common factor|factor|factor analysis|EFA",
        "An unobserved variable that is supposed to account for the correlations among the observed ones. Unlike a"
        " component, it leaves each variable a part of its own, the uniqueness, so its loadings are usually smaller and"
        " its scores can only be estimated.",
        _FACTORS,
    ),
    Concept(
        "eigenvalue|latent root",
        "The variance of a principal component, which is also the sum of its squared loadings. Those of a correlation"
        " matrix add up to the number of variables, so an eigenvalue of 3 among 9 variables is a third of the variance,"
        " and one of 1 is as much as a single variable has.",
        f"{_COMPONENTS}\nEXPLAIN",
    ),
    Concept(
        "eigenvector",
        "The weights that make a principal component, scaled so that their squares add up to 1. Times the square root"
        " of the eigenvalue, they are its loadings. With every sign reversed, it is as good an eigenvector.",
        "CALL EIGEN(values, vectors, [1 .6; .6 1])\nSHOW values vectors",
    ),
    Concept(
        "loading",
        "The weight of a factor in a variable. Where correlations were factored and the factors are uncorrelated, it is"
        " their correlation, and its square is the share of the variable's variance that the factor accounts for."
        " Loadings of .3 or .4 and more in size are commonly used to name a factor.",
        _COMPONENTS,
    ),
    Concept(
        "communality|uniqueness",
        "A variable's communality is the part of its variance that the factors account for together, and its"
        " uniqueness is the rest. With uncorrelated factors the communality is the sum of its squared loadings."
        " Rotation does not change it.",
        _FACTORS,
    ),
    Concept(
        "score|factor score|component score",
        "A case's value on a component or factor: its standardised variables times the score coefficients, which are"
        " not the loadings. Components have exact scores. Those of common factors are estimates, and the determinacy"
        " is their correlation with the factor.",
        f"{_TESTS}SAVE pupils / SCORES\nESTIMATE / NUMBER=3\nUSE pupils\nLIST / N=5",
    ),
    Concept(
        "scree|scree plot",
        "A plot of the eigenvalues in their order. They fall steeply and then level off, like the rubble under a cliff,"
        " and the factors before the bend are kept. Readers differ on where it bends, so see parallel analysis too.",
        f"{_COMPONENTS}\nGSHOW SCREE",
    ),
    Concept(
        "parallel analysis|number of factors",
        "A rule for how many factors to keep: those whose eigenvalues exceed what random data of the same size give."
        " The older rule, to keep eigenvalues above 1, often keeps too many. A range for NUMBER compares the rules.",
        f"{_TESTS}ESTIMATE / METHOD=MLA NUMBER=1..4",
    ),
    Concept(
        "rotation|simple structure",
        "Turning the factors so that each variable loads on few of them, which makes them easier to name. The fit and"
        " the communalities stay as they were, so the data cannot say which rotation is right.",
        f"{_FACTORS} ROTATE=OBLIMIN SORT\nGSHOW AXES",
    ),
    Concept(
        "varimax|orthogonal rotation",
        "A rotation that keeps the factors uncorrelated, or orthogonal. Varimax makes each factor's squared loadings as"
        " unequal as it can: some large, and the rest near 0. If the factors do correlate, that shows as many small"
        " loadings on the other factors.",
        f"{_COMPONENTS} ROTATE=VARIMAX SORT",
    ),
    Concept(
        "oblimin|oblique rotation|oblique|promax",
        "A rotation that lets the factors correlate, as abilities and attitudes mostly do. Oblimin and promax are two."
        " It gives two kinds of loading, pattern and structure, and the correlations of the factors.",
        _OBLIQUE,
    ),
    Concept(
        "pattern|structure|pattern matrix|structure matrix",
        "After an oblique rotation, the pattern has each factor's weight in a variable with the other factors held"
        " constant, and may exceed 1. The structure has the variable's plain correlation with each factor: the pattern"
        " times the factors' correlations. With uncorrelated factors the two are the same.",
        _OBLIQUE,
    ),
    Concept(
        "reflection|reversed sign",
        "A factor with all its signs reversed fits just as well: it scores slowness where the other scored speed."
        " Programs choose differently, so MATCH orients factors before it compares them.",
        "MAT a=[.8; .7; .6]\nMAT b=-a\nMATCH a b",
    ),
    Concept(
        "congruence|Tucker's congruence",
        "The cosine of the angle between two columns of loadings: 1 if they are proportional, 0 if they are at right"
        " angles, and -1 if one is the other reversed. By convention .85 is fair and .95 is high. Columns of mostly"
        " positive loadings reach high values by chance, and small samples lower them, so see MATCH's CHANCE and BOOT.",
        _SCHOOLS,
    ),
    Concept(
        "Procrustes|Procrustes rotation",
        "Rotating one solution as near as it will go to another. It removes differences that are only of rotation, but"
        " it raises the congruence of unrelated solutions too.",
        f"{_SCHOOLS} / PROCRUSTES CHANCE",
    ),
    Concept(
        "Heywood case|Heywood",
        "A variable whose uniqueness is estimated at its lower bound, as if it had no error. Too many factors, too few"
        " cases, or a factor with only two variables are the usual causes. Distrust that variable's loadings.",
        f"{_TESTS}ESTIMATE / METHOD=MLA NUMBER=1..4",
    ),
    Concept(
        "RMSEA|fit|CFI|TLI",
        "The chi-square tests whether the factors reproduce the correlations exactly, which large samples nearly always"
        " deny. RMSEA is the misfit for each degree of freedom: by convention .05 or less is close, and above .10 poor."
        " CFI and TLI set the model against one with no correlations, and .95 or more is called good.",
        f"{_FACTORS}\nEXPLAIN",
    ),
    Concept(
        "reliability|Cronbach's alpha|alpha|omega",
        "The share of a sum's variance that is not error of measurement. Alpha estimates it if the items measure one"
        " thing equally well, and omega lets their loadings differ. A high value does not show that they measure one"
        " thing.",
        "USE holzinger\nCRONBACH paragraph..wordmean",
    ),
    Concept(
        "p-value|p value|significance",
        "How often chance alone would give a result at least this far from the null hypothesis, if that were true. It"
        " is not the probability that the hypothesis is true, and it says nothing of how large an effect is.",
        "USE holzinger\nTTEST\nTEST paragraph * school$\nEXPLAIN",
    ),
)


def concept_named(phrase: str) -> Concept | None:
    wanted = phrase.casefold()
    spellings = {wanted, wanted.removesuffix("s"), wanted.removesuffix("es"), wanted.removesuffix("ies") + "y"}
    return next((each for each in CONCEPTS if spellings & set(each.names.casefold().split("|"))), None)
