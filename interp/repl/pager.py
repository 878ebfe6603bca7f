"""Shows a long page a screen at a time. What has been shown stays on the screen, to be copied from."""

from __future__ import annotations

import shutil

from prompt_toolkit import PromptSession
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

_LINES_FOR_THE_PROMPT = 3


def show_in_pages(text: str) -> None:
    lines, height = text.splitlines(), max(shutil.get_terminal_size().lines - _LINES_FOR_THE_PROMPT, 5)
    for start in range(0, len(lines), height):
        rest = lines[start:]
        if start and any(rest) and not _wants_more():
            return
        print("\n".join(rest[:height]), flush=True)


def _wants_more() -> bool:
    keys = KeyBindings()
    for key in (" ", "enter", "down", "pagedown"):
        keys.add(key)(lambda event: event.app.exit(result=True))
    keys.add("q")(lambda event: event.app.exit(result=False))
    keys.add("Q")(lambda event: event.app.exit(result=False))
    keys.add(Keys.Any)(_begin_the_next_command)
    session = PromptSession[bool]("Space shows more, Q stops ", key_bindings=keys, erase_when_done=True)
    try:
        return session.prompt()
    except (EOFError, KeyboardInterrupt):
        return False


def _begin_the_next_command(event: KeyPressEvent) -> None:
    store_typeahead(event.app.input, event.key_sequence)
    event.app.exit(result=False)
