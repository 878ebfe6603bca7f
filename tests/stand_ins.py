"""Runs sycrun with a stand-in for what a test cannot bring about on Windows.

python stand_ins.py ctrl-c FILE ARGUMENT...
python stand_ins.py full-disk BYTES ARGUMENT...
"""

import builtins
import errno
import io
import os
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


def limit_files_to(size):
    """As under POSIX's RLIMIT_FSIZE, a write past this size stores what fits, and the next one fails."""
    import polars as pl
    import pyreadstat

    real_open, real_write_parquet = io.open, pl.DataFrame.write_parquet

    class LimitedFile(io.FileIO):
        def write(self, content):
            room = size - self.tell()
            if room <= 0:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return super().write(bytes(content)[:room])

    class LimitedWriter(io.BufferedWriter):
        def fileno(self):
            raise io.UnsupportedOperation  # Or polars could write to the descriptor, past the limit.

    def limited_open(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, **options):
        if "w" not in mode:
            return real_open(file, mode, buffering, encoding, errors, newline, **options)
        writer = LimitedWriter(LimitedFile(file, "w"))
        return writer if "b" in mode else io.TextIOWrapper(writer, encoding, errors, newline)

    def write_parquet(frame, path, **options):
        with limited_open(path, "wb") as file:
            real_write_parquet(frame, file, **options)

    def cut_short(real_write):
        """ReadStat writes from C, so its file is cut afterwards. The error is the one it gives on a full disk."""

        def write(frame, path, **options):
            real_write(frame, path, **options)
            if Path(path).stat().st_size > size:
                os.truncate(path, size)
                raise pyreadstat.ReadstatError("Unable to write data")

        return write

    io.open = builtins.open = limited_open
    pl.DataFrame.write_parquet = write_parquet
    pyreadstat.write_sav = cut_short(pyreadstat.write_sav)
    pyreadstat.write_dta = cut_short(pyreadstat.write_dta)


if __name__ == "__main__":
    stand_in, setting, *arguments = sys.argv[1:]
    if stand_in == "ctrl-c":
        press_ctrl_c_once_there_is(Path(setting))
    else:
        limit_files_to(int(setting))
    sys.exit(main(arguments))
