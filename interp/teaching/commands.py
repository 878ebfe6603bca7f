"""Lessons."""

from interp.declarations.commands import Call
from interp.model.results import Text
from interp.runtime.handlers import Action, StartLesson
from interp.runtime.state import Runtime
from interp.syntax.tree import text_of


@Action("TUTORIAL", "[lesson]", shape="files", arity=(0, 1), subject="lesson", is_journaled=False, example="TUTORIAL")
def tutorial(runtime: Runtime, call: Call) -> list[Text] | StartLesson:
    """At the prompt, start or resume a lesson, by name, by number or from a .toml file. Alone, list the lessons."""
    from interp.teaching import lessons, progress

    if not call.arguments:
        return [Text(progress.overview(), verbatim=True)]
    name = text_of(call.arguments[0])
    lessons.find(name)
    return StartLesson(name)
