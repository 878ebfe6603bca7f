"""What expressions can call. LET and MAT share this one table."""

from interp.declarations.chapters import chapters_of
from interp.declarations.functions import Function
from interp.expressions.functions import across, arithmetic, distributions, matrices, strings, summaries

CHAPTERS = chapters_of(Function, arithmetic, across, strings, distributions, matrices, summaries)
FUNCTIONS = {function.name: function for chapter in CHAPTERS.values() for function in chapter}
