"""The `undula` command, which is the native program inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from undula import _native


def main() -> NoReturn:
    """Becomes the program, so that exit statuses and signals are its own."""
    program = Path(_native.__file__).parent / "bin" / "undula"
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(program, [str(program), *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"undula: cannot start {program}: {error.strerror}")


if __name__ == "__main__":
    main()
