"""The `%%syc` cell magic for IPython and Jupyter. `%load_ext interp` turns it on."""

from typing import Any

from interp.api import Results, Session
from interp.errors import SycError


def load_ipython_extension(shell: Any) -> None:
    """All cells share one session, which the notebook knows as `syc`."""
    from IPython.core.magic import no_var_expand

    session = shell.user_ns["syc"] = Session()

    def show(results: Results) -> None:
        if results:
            shell.display_pub.publish(*shell.display_formatter.format(results))

    @no_var_expand  # $n and {n} are not Python's here.
    def syc(line: str, cell: str | None = None) -> None:
        """Run SYSTAT commands, and show their tables and plots."""
        try:
            show(session.run("\n".join(filter(None, [line, cell]))))
        except SycError as error:
            show(Results(error.results))
            raise

    shell.register_magic_function(syc, "line_cell")
