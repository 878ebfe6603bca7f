"""Runs sycrun with a stand-in for what a test cannot bring about on Windows.

python stand_ins.py ctrl-c FILE ARGUMENT...
"""

import signal
import sys
import threading
import time
from pathlib import Path

from interp.cli import main


def press_ctrl_c_once_there_is(file):
    """A real Ctrl-C would go to every process at the console, and so to pytest too."""

    def watch():
        while not file.exists():
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    stand_in, setting, *arguments = sys.argv[1:]
    if stand_in == "ctrl-c":
        press_ctrl_c_once_there_is(Path(setting))
    sys.exit(main(arguments))
