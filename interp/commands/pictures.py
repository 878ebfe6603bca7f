"""Showing and saving pictures."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from interp.declarations.commands import Call
from interp.declarations.options import Bounds, Option, Options, expand_abbreviation, whole
from interp.errors import SycError, listing
from interp.model.plots import Plot, Size
from interp.render import PICTURE_SUFFIXES
from interp.render.gallery import picture
from interp.runtime.driver import MOST_GROUPS_PLOTTED
from interp.runtime.handlers import Action
from interp.runtime.state import Runtime, State
from interp.syntax.tree import text_of

_FORMS = ("PNG", "SVG", "PDF", "EPS", "JPG|JPEG", "TIFF|TIF")
_OLD_FORMS = ("WMF", "EMF", "BMP", "PCT", "CGM", "GIF")
_INCHES = Bounds(1, 100)
_CENTIMETRES_AN_INCH = 2.54
_MOST_PIXELS = 10**8
_AFTER_ESTIMATE = "USE youth\nFACTOR\nESTIMATE\n"


def _named(state: State, word: str) -> list[Plot]:
    """The plots of a kind, one for each BY group: of the last graph, or else of the last analysis."""
    offered = [*(state.plots or ()), *state.analysis_plots]
    kinds = {plot.kind.upper(): plot.kind for plot in offered}
    kind = expand_abbreviation(word, kinds)
    if kind is None:
        known = f"The last ones are {listing(kinds)}." if kinds else ""
        hint = f"This must follow a graph, or an analysis that makes one, of at most {MOST_GROUPS_PLOTTED} groups."
        raise SycError("There is no such plot.", hint=known or hint)
    of_last_graph = [plot for plot in state.plots or () if plot.kind == kind]
    return of_last_graph or [plot for plot in state.analysis_plots if plot.kind == kind]


@Action("GSHOW", "[pictures]", example=f"{_AFTER_ESTIMATE}GSHOW SCREE")
def show_plots(runtime: Runtime, call: Call) -> Sequence[Plot]:
    """Show the named pictures of the last analysis, or all of them. In plain text they are drawn in characters."""
    state = runtime.state
    chosen = [plot for node in call.arguments for plot in _named(state, text_of(node))]
    chosen = chosen or list(state.analysis_plots or state.plots or _named(state, ""))
    state.plots = tuple(replace(plot, is_asked_for=True) for plot in chosen)
    return state.plots


@Action(
    "GSAVE",
    "file",
    shape="files",
    arity=(1, 1),
    subject="file",
    options=[
        Option(
            "PICTURE",
            "Which of an analysis's pictures, if not its last. The name alone will do.",
            text="text",
            is_any_other_word=True,
            example="PICTURE=SCREE",
        ),
        *(
            Option(
                name, f"Write {name}.", one_of="form", in_full=other, example=f"{_AFTER_ESTIMATE}GSAVE scree / {name}"
            )
            for name, _, other in (form.partition("|") for form in _FORMS)
        ),
        Option("WIDTH", "In inches. Given alone, it keeps the shape.", number=_INCHES, example="WIDTH=7"),
        Option("HEIGHT", "In inches.", number=_INCHES, example="WIDTH=7 HEIGHT=4"),
        Option("CM", "WIDTH and HEIGHT are in centimetres.", example="WIDTH=17 CM"),
        Option("DPI", "Dots to an inch.", number=whole(30, 2400), default=300, example="DPI=100"),
    ],
    passes_over=frozenset(_OLD_FORMS),
    example=f"{_AFTER_ESTIMATE}GSAVE scree.png / SCREE",
)
def save_plot(runtime: Runtime, call: Call) -> None:
    """Write the last picture, as PNG unless the suffix or an option says otherwise. Under BY, write each group's."""
    state, options, name = runtime.state, call.options, text_of(call.arguments[0])
    if state.overlay is not None:
        raise SycError("The graphs since BEGIN are not drawn yet.", hint="Put END before GSAVE.")
    if state.plots is None and not options["PICTURE"]:
        runtime.note(f"{name} was not written, since its graph was not drawn.")
        return
    plots = _named(state, options["PICTURE"] or (state.plots[-1].kind if state.plots else ""))
    size, asked = _size(options), options.chosen("form")
    stem, suffix = _stem_and_suffix(runtime, name, asked, list(call.passed_over))
    places = [runtime.storage.folders.destination(stem + ending + suffix, "") for ending in _endings(plots)]
    pictures = [picture(plot, suffix, size) for plot in plots]
    for place, plot, (content, faults) in zip(places, plots, pictures, strict=True):
        runtime.storage.write_bytes(place, content)
        runtime.note(f"Wrote {place.path}: {plot.heading or plot.kind}.")
        for fault in faults:
            runtime.warn(fault, call.span)


def _size(options: Options) -> Size:
    unit = _CENTIMETRES_AN_INCH if "CM" in options else 1
    width, height = (options[name] and options[name] / unit for name in ("WIDTH", "HEIGHT"))
    if (width or height or 8) * (height or width or 8) * options["DPI"] ** 2 > _MOST_PIXELS:
        raise SycError(f"That would make a picture of over {_MOST_PIXELS:,} dots.", hint="Lower DPI or the size.")
    return Size(width, height, options["DPI"])


def _stem_and_suffix(runtime: Runtime, name: str, asked: str, old_forms: Sequence[str]) -> tuple[str, str]:
    suffix = PureWindowsPath(name).suffix
    suffix = suffix if suffix[1:2].isalpha() else ""
    stem, form = name.removesuffix(suffix), suffix[1:].upper()
    if form in _OLD_FORMS:
        old_forms, suffix = [*old_forms, form], ""
    if old_forms:
        runtime.note(f"sycrun does not write {old_forms[0]}, so the picture is written in another form.")
    if asked and suffix.lower() in PICTURE_SUFFIXES:
        spellings = next(each.split("|") for each in _FORMS if each.startswith(asked))
        if form not in spellings:
            raise SycError(f"{asked} contradicts the suffix of {PureWindowsPath(name).name}.")
    return stem, suffix or f".{asked.lower() or 'png'}"


def _endings(plots: Sequence[Plot]) -> Iterator[str]:
    """For the names of the files: `-school-Pasteur` for a BY group, with a number too if two would be alike."""
    words = ["-".join(re.findall(r"\w+", plot.group))[:80] for plot in plots]
    are_distinct = len({word.casefold() for word in words}) == len(words)
    for number, word in enumerate(words, 1):
        ending = f"-{word}" if word else ""
        yield ending if are_distinct else f"-{number}{ending}"
