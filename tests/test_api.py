import numpy as np
import pandas as pd
import polars as pl
import pytest
from jupyter_client.manager import start_new_kernel

from interp import SycError
from tests.support import close


def test_arrays_go_in_and_out_as_copies(session):
    session["a"] = values = np.array([[1.0, 2], [3, 4]])
    values[0, 0] = 9
    held = session["A"]
    np.asarray(held)[0, 1] = 9
    session.run("MAT a(2;2)=0\nMAT b=a*[1; 1]")
    close([held, session["a"]], [[[1, 2], [3, 4]], [[1, 2], [3, 0]]])
    close(session["b"], [[3], [3]])
    with pytest.raises(ValueError, match="read-only"):
        held.values[0, 0] = 9


@pytest.mark.parametrize("library", [pd, pl])
def test_data_frames_keep_names_text_and_gaps(library, session):
    session.data = session["m"] = library.DataFrame({"name": ["a", None], "x 1": [1, None], "ok": [True, None]})
    assert session.data.column_names == ("name$", "x_1", "ok")
    back = library.DataFrame(session["m"].to_dict())
    assert list(back["name$"]) == ["a", ""]
    close([back["x 1"], back["ok"]], [[1, np.nan]] * 2)


@pytest.mark.parametrize(
    "value", [[[1], [2, 3]], "text", np.ones((2, 2, 2)), [np.inf], [1j], [], {"a": [1], "b": [1, 2]}]
)
def test_mistakes_raise_one_type(value, session):
    with pytest.raises(SycError):
        session["m"] = value
    with pytest.raises(SycError, match="no matrix named m"):
        session["m"]


def test_an_error_carries_what_came_before_it(session):
    with pytest.raises(SycError) as caught:
        session.run("NOTE 'first'\nSHOW nothing")
    assert str(caught.value.results).strip() == "first"


# On Windows, Jupyter's client warns of how it waits for its own sockets.
@pytest.mark.filterwarnings("ignore:Proactor event loop does not implement add_reader:RuntimeWarning")
def test_the_magic_in_a_real_kernel():
    manager, client = start_new_kernel()
    messages = []
    try:
        for code in (
            "%load_ext interp",
            "%%syc\nUSE usdata\nFACTOR\nESTIMATE / NAME=m",
            "%syc STIMATE",
            "syc['m'].shape",
            "n = 5",
            "%syc NOTE '$n {n} $$'",
        ):
            client.execute_interactive(
                code, output_hook=lambda message: messages.append(message["content"]), timeout=60
            )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    shown, shape, note = (message["data"] for message in messages if "data" in message)
    assert "<td>0.919</td>" in shown["text/html"]
    assert "data:image/png" in shown["text/html"]
    assert shape["text/plain"] == "(3, 1)"
    assert note["text/plain"].strip() == "$n {n} $$"
    ((trace,),) = (message["traceback"] for message in messages if "traceback" in message)
    assert "Did you mean ESTIMATE?" in trace
