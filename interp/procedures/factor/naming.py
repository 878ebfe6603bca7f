"""The names that FACTORS gives."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interp.declarations.options import Options
from interp.errors import SycError, blame, counted, listing
from interp.model.matrix import Floats
from interp.model.names import Names, legalised
from interp.syntax.tree import text_of

_OTHER_COLUMNS = ("communality", "uniqueness")


def names_given(options: Options) -> list[str]:
    if "FACTORS" not in options:
        return []
    with blame(options.span("FACTORS")):
        names = [" ".join(text_of(node).split()) for node in options["FACTORS"]]
        saved = as_variables(names)
        if unfit := [name for name, key in zip(names, saved.keys, strict=True) if key in ("", *_OTHER_COLUMNS)]:
            raise SycError(f"'{unfit[0]}' cannot be the name of a factor.")
        if repeated := saved.repeated():
            raise SycError(f"Two factors cannot both be named {listing(repeated)}.")
    return names


def as_variables(names: Sequence[str]) -> Names:
    """`Open mind` is saved as `Open_mind`."""
    return Names(legalised(name.replace("$", "")) for name in names)


def require_one_each(options: Options, factors: int) -> None:
    if "FACTORS" in options and len(options["FACTORS"]) != factors:
        message = f"FACTORS gives {counted(len(options['FACTORS']), 'name')} for {counted(factors, 'factor')}."
        raise SycError(message, options.span("FACTORS"), hint="Name them all, in the order of the table.")


def like_the_first(names: Sequence[str], first: Floats, own: Floats) -> list[str]:
    """BY groups have their factors in different orders, so each takes the name of its match in the first group."""
    from interp.stats.matching import alignment

    return [names[place] for place in np.abs(alignment(own, first)).argmax(axis=1)]
