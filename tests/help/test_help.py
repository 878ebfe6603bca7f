import re

import pytest

from interp import Session
from interp.api import full_catalog
from interp.declarations.save_forms import in_full
from interp.expressions.functions import FUNCTIONS
from interp.help.glossary import CONCEPTS
from interp.help.operators import OPERATORS
from interp.help.pages import function_example
from interp.help.reference import reference_pages
from tests.reference import DOCS, SHOWING_OUTPUT, with_fresh_output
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
        assert example.split("\n")[-1].strip()[:70] in str(
            session.run(f"{command.module}\nHELP {command.name} {option}")
        )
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


@pytest.mark.parametrize("path", SHOWING_OUTPUT, ids=lambda path: path.name)
def test_the_output_that_the_manual_shows_is_not_stale(path, folder):
    page = path.read_text(encoding="utf-8")
    assert with_fresh_output(page) == page, "run: python -m tests.reference"


@pytest.mark.parametrize("topic", [each.name for each in CONCEPTS] + [each.sign for each in OPERATORS] + ["youth"])
def test_examples_run_as_a_narrow_screen_shows_them(topic, session, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    (page,) = session.run(f"HELP {topic}")
    assert session.run(page.text.partition("\nExample\n")[2].partition("\n\n")[0]).tables


@pytest.mark.parametrize("columns", [40, 60, 80])
@pytest.mark.parametrize("topic", ["", "ESTIMATE", "MATCH", "PLOT", "FUNCTIONS", "OPERATORS", "square", "loading"])
def test_pages_fit_the_terminal(topic, columns, session, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert max(map(len, str(session.run(f"HELP {topic}")).split("\n"))) < columns


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("help transpose", "TRP"),
        ("help square", "##"),
        ("help inversion", "INV"),
        ("help multiplication", "Matrix product"),
        ("? communalities", "Rotation does not change it"),
        ("?INV", "INV("),
        ("scree?", "rubble"),
        ("?", "Commands"),
        ("HELP factor scores", "score coefficients"),
        ("HELP /", "divide"),
        ("HELP samples", "harman24"),
        ("HELP FACTOR", "Enter the module"),
    ],
)
def test_help_finds(asked, found, session):
    assert found in str(session.run(asked))
