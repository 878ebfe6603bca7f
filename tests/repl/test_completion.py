from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from interp.repl.completion import CommandCompleter


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("est", ["ESTIMATE"]),
        ("pear", []),
        ("ESTIMATE / me", ["METHOD="]),
        ("est/method=", ["PCA", "IPA", "MLA", "ULS", "GLS", "ALPHA", "IMAGE"]),
        ("ESTIMATE / NUMBER=2,\n target=", ["loadings"]),
        ("MODEL wine s", ["STATE$", "SPIRITS"]),
        ("IF wine>1 THEN LET x=be", ["BEER"]),
        ("IF wine>1 THEN del", ["DELETE"]),
        ("MAT x=2*lo", ["loadings", "LOG(", "LOW$(", "LOGDET("]),
        ("PRINT l", ["LONG"]),
        ("USE us", ["usdata"]),
        ("USE d", ["data/"]),
        ("USE data/", ["'data/wave 1.csv'"]),
        ("SAVE f / lo", ["LOADINGS"]),
        ("MATCH lo", ["loadings"]),
        ("HELP cong", ["CONGRU", "congruence"]),
        ("TUTORIAL pa", ["pairing"]),
    ],
)
def test_what_is_offered(typed, offered, session):
    Path("data").mkdir()
    Path("data/wave 1.csv").touch()
    Path("data/notes.pdf").touch()
    session.run("USE usdata\nFACTOR\nESTIMATE / NAME=loadings")
    completions = CommandCompleter(session._runtime).get_completions(
        Document(typed), CompleteEvent(completion_requested=True)
    )
    assert [completion.text for completion in completions] == offered
