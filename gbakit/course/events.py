"""What wakes the learner's loop: a saved file, or a typed line."""

import os
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import watchfiles

LAST_SCREEN = "last-check.png"
_OUTPUTS = (".gba", ".elf", ".o", ".sav", ".gif", ".tmp", ".swp", ".swx", "~", "#", LAST_SCREEN)
_QUIET_MS = 10

# A folder had a save; a line was typed; or, as None, the terminal's input has ended.
Event = Path | str | None


class Events:
    """Events in the order in which they happened."""

    def __init__(self) -> None:
        self._queue: queue.Queue[Event | OSError] = queue.Queue()

    def next(self) -> Event:
        """Wait for the next event."""
        while True:
            # Without a timeout, Windows would not let Ctrl-C through.
            with suppress(queue.Empty):
                event = self._queue.get(timeout=0.5)
                if isinstance(event, OSError):
                    raise event
                return event

    def next_line(self) -> str:
        """Wait for a typed line, which is empty if input has ended. Other events are kept."""
        others = []
        while isinstance(event := self.next(), Path):
            others.append(event)
        for other in others if event is not None else [*others, None]:
            self._queue.put(other)
        return event or ""

    def read_lines(self, descriptor: int) -> None:
        """Pass on the lines of a file descriptor. Unlike sys.stdin, this holds no lock at exit."""
        pending = b""
        with suppress(OSError):
            while data := os.read(descriptor, 4096):
                *lines, pending = (pending[-4096:] + data).split(b"\n")
                for line in lines:
                    self._queue.put(line.decode(errors="replace").strip())
        if pending:
            self._queue.put(pending.decode(errors="replace").strip())
        self._queue.put(None)

    def watch(self, root: Path, ready: threading.Event, stop: threading.Event) -> None:
        """Pass on each folder in which a burst of saves has just ended."""
        try:
            for changes in watchfiles.watch(
                root,
                watch_filter=lambda _, path: _is_work(Path(path), root),
                step=_QUIET_MS,
                debounce=100,
                rust_timeout=50,
                yield_on_timeout=True,
                stop_event=stop,
            ):
                ready.set()
                for folder in {Path(path).parent for _, path in changes}:
                    self._queue.put(folder)
        except OSError as error:
            self._queue.put(error)
        finally:
            ready.set()


@contextmanager
def events_of(root: Path, descriptor: int) -> Iterator[Events]:
    """The saves under `root` from now on, and the lines typed at `descriptor`."""
    events, ready, stop = Events(), threading.Event(), threading.Event()
    watcher = threading.Thread(target=events.watch, args=(root, ready, stop), daemon=True)
    watcher.start()
    threading.Thread(target=events.read_lines, args=(descriptor,), daemon=True).start()
    try:
        ready.wait()
        yield events
    finally:
        stop.set()
        watcher.join()


def _is_work(path: Path, root: Path) -> bool:
    """Whether a change to this file can change a verdict."""
    hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
    return not hidden and not path.name.lower().endswith(_OUTPUTS)
