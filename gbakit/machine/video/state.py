"""What the renderer carries from line to line, and its line buffers."""

from typing import Any

import numpy as np

from gbakit.machine.native import Record, array


class Renderer(Record):
    origins: Any = array(np.int64, 4)
