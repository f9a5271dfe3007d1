"""A thread that waits for input must not hold up the rest, as it would on Windows."""

import subprocess
import sys

_CHILD = """
import os, threading
from gbakit.base.standard_input import take_standard_input
own, heard = take_standard_input(), []
reader = threading.Thread(target=lambda: heard.append(os.read(own, 2)))
reader.start()
import numpy
print(os.read(0, 2), flush=True)
reader.join()
print(*heard)
"""


def test_only_the_reader_has_the_pipe():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _CHILD], **pipes) as child:
        assert child.stdout.readline().strip() == b"b''"
        assert child.communicate(b"hi")[0].strip() == b"b'hi'"
