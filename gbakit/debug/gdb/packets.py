"""The framing of gdb's remote protocol: `$data#checksum`, and a few bytes that stand alone."""

import re
from collections.abc import Iterator
from enum import Enum, auto

MOST_BYTES = 0x4000  # in a packet's data

_ESCAPE = 0x20
_TOKEN = re.compile(rb"\$([^$#]*)(?:#([^$]{0,2}))?|[\x03-]")


class Signal(Enum):
    """What arrives, other than a whole packet."""

    INTERRUPT = auto()
    SEND_AGAIN = auto()
    DAMAGED = auto()


def frame(data: bytes) -> bytes:
    """A packet, ready to send."""
    escaped = re.sub(rb"[$#}*]", lambda found: bytes([ord("}"), found[0][0] ^ _ESCAPE]), data)
    return b"$%s#%02x" % (escaped, sum(escaped) & 0xFF)


def unescape(data: bytes) -> bytes:
    return re.sub(rb"(?s)\}(.)", lambda found: bytes([found[1][0] ^ _ESCAPE]), data)


class Reader:
    """Cuts a stream into packets. Noise between them is passed over, and `$` starts afresh."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, received: bytes) -> list[bytes | Signal]:
        """What these bytes complete."""
        data, self._unfinished = self._unfinished + received, b""
        return list(self._cut(data))

    def _cut(self, data: bytes) -> Iterator[bytes | Signal]:
        for token in _TOKEN.finditer(data):
            body, checksum = token[1], token[2] or b""
            if body is None:
                yield Signal.SEND_AGAIN if token[0] == b"-" else Signal.INTERRUPT
            elif len(body) > MOST_BYTES:
                yield Signal.DAMAGED
            elif len(checksum) == 2:
                yield body if checksum.lower() == b"%02x" % (sum(body) & 0xFF) else Signal.DAMAGED
            elif token.end() == len(data):
                self._unfinished = token[0]
