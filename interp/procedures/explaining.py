"""Wording that the explanations of several analyses share."""

_LEVEL = 0.05


def p_words(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def verdict(p: float, finding: str) -> str:
    """What a test allows one to say. `finding` is the contrary of its null hypothesis, as a clause."""
    if p < _LEVEL:
        return f"At the 5% level, the data show that {finding} ({p_words(p)})."
    return f"At the 5% level, the data do not show that {finding} ({p_words(p)}), nor do they rule it out."
