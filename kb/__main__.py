"""The `meshkb` command."""

import gc
import io
import os
import sys

from kb import check_not_hidden
from kb.settings import GC_THRESHOLD, SWITCH_INTERVAL

_INTERRUPTED = 130  # the shell's exit status after Ctrl-C


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:  # while the commands are still being imported; after that, Typer sees to it
        sys.exit(_INTERRUPTED)


def _run() -> None:
    try:
        check_not_hidden()
    except ImportError as error:
        sys.exit(f"Error: {error}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, so that an export loses nothing
    gc.set_threshold(*GC_THRESHOLD)
    sys.setswitchinterval(SWITCH_INTERVAL)
    from kb.cli import app
    from loaders.errors import MeshkbError

    try:
        app(prog_name="meshkb")
    except MeshkbError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'the system says'}: {error.strerror or error}")


if __name__ == "__main__":
    main()
