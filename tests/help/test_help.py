import re

import pytest

from interp import Session
from interp.api import full_catalog
from interp.declarations.save_forms import in_full
from interp.expressions.functions import FUNCTIONS
from interp.help.pages import function_example
from interp.help.reference import reference_pages
from tests.reference import DOCS
from tests.support import refusal

CATALOG = full_catalog()
COMMANDS = [in_full(CATALOG, command) for command in CATALOG.commands()]
MANUAL = sorted([DOCS.parent / "README.md", *DOCS.glob("*.md")])


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_each_command_and_option_has_help_and_an_example_that_runs(command, folder, monkeypatch):
    topics = [("", command.example)] + [(option.name, command.example_of(option)) for option in command.options]
    for option, example in topics:
        (folder / f"in{option}").mkdir()
        monkeypatch.chdir(folder / f"in{option}")
        session = Session()
        assert example.split("\n")[-1].strip() in str(session.run(f"{command.module}\nHELP {command.name} {option}"))
        session.run("EXIT")
        assert (option or command.name) in example
        assert all(note.level == "note" or "Heywood" in note.text for note in session.run(example).notes)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=lambda function: function.name)
def test_each_function_has_help_and_an_example_that_runs(function, session):
    assert function.usage in str(session.run(f"HELP {function.name}"))
    assert session.run(function_example(function)).tables


def test_other_topics(session):
    assert "MATCH" in str(session.run("HELP"))
    assert "ESTIMATE / ROTATE=" in str(session.run("HELP rotate"))
    assert "skips it" in str(session.run("HELP pie"))
    assert "Did you mean ESTIMATE?" in refusal(session, "HELP stimate")


def test_the_reference_is_not_stale():
    for name, page in reference_pages(CATALOG).items():
        assert (DOCS / name).read_text(encoding="utf-8") == page, "run: python -m tests.reference"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_the_manuals_examples_run_and_its_links_lead_somewhere(page, session):
    text, names = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"```(syc|python)\n(.*?)```", text, re.DOTALL):
        if language == "syc":
            session.run(code)
        else:
            exec(code, names)
    assert all((page.parent / link).exists() for link in re.findall(r"\]\(([\w/.-]+\.\w+)", text))
