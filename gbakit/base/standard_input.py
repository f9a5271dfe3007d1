"""Standard input for a thread that waits on it."""

import os


def take_standard_input() -> int:
    """A descriptor that is the caller's alone. Unless it is a terminal, input is then left empty.

    On Windows, whatever looks at a pipe waits while another thread is reading it. Loading numpy
    looks at standard input, and so does a child process as it starts.
    """
    own = os.dup(0)
    if not os.isatty(own):
        empty = os.open(os.devnull, os.O_RDONLY)
        os.dup2(empty, 0)
        os.close(empty)
    return own
