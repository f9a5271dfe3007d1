"""Doing many like jobs on every core, with the results in order."""

import gc
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Starting processes takes about a third of a second, so less work than this is not worth it.
_WORTH_SHARING = 1.0  # seconds
_SAMPLED = 0.1  # seconds of work from which the rest is estimated
_FORK_SHARE = 0.15  # of those two, where this process can be forked
_WARMING_UP = 1.0  # seconds of the first item that may go to loading what all of them need
_INTERRUPTIBLE = 0.2  # seconds: on Windows, Ctrl-C does not end a wait

_job: list[Callable[[Any], Any]] = []  # in a worker process, what it does to each item


def processors() -> int:
    """How many processes can run at once."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    job: Callable[[Item], Outcome],
    items: Sequence[Item],
    jobs: int | None = None,
    kind: Callable[[Item], object] = lambda _: None,
) -> Generator[Outcome, None, None]:
    """`map`, in `jobs` processes (this is one of them) once the rest of the work looks long enough.

    Each process gets one copy of `job`, so that may keep what it needs from item to item.
    Neighbours of one `kind` need the same things, and go to one process while others are left.
    Closing the generator stops the other processes.
    """
    jobs, spent = jobs or processors(), 0.0
    for done, item in enumerate(items):
        left = len(items) - done
        if jobs > 1 and left > 1 and _is_worth_sharing(spent, done, left):
            kinds = list(map(kind, items[done:]))
            firsts = [at for at in range(1, left) if kinds[at] != kinds[at - 1]]
            yield from _in_processes(job, items[done:], min(jobs, left), _Share(left, firsts))
            return
        started = time.perf_counter()
        outcome = job(item)
        spent += max(0.0, time.perf_counter() - started - (0 if done else _WARMING_UP))
        yield outcome


def _is_worth_sharing(spent: float, done: int, left: int) -> bool:
    share = _FORK_SHARE if _can_fork() else 1
    return spent > share * _SAMPLED and spent / done * left > share * _WORTH_SHARING


def _can_fork() -> bool:
    """A copy of a process with threads may inherit a lock that is held for ever."""
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


class _Share:
    """Hands out the items' numbers, and gathers their outcomes.

    Each process gets a row of neighbours, which often need the same things.
    """

    def __init__(self, count: int, firsts: list[int]) -> None:
        """`firsts` are the numbers at which another kind of item begins."""
        self._free, self._firsts = bytearray(b"\1" * count), firsts
        self._changed = threading.Condition()
        #: Each is a list of one, or empty after an exception.
        self.outcomes: dict[int, list[Any]] = {}

    def claim(self, wanted: int) -> int | None:
        """That number if it is free, or else one near the middle of the longest row that is."""
        with self._changed:
            if wanted >= len(self._free) or not self._free[wanted]:
                rows = [row.span() for row in re.finditer(b"\1+", self._free)]
                if not rows:
                    return None
                start, end = max(rows, key=lambda row: row[1] - row[0])
                middle, firsts = (start + end) // 2, (n for n in self._firsts if start < n < end)
                wanted = min(firsts, key=lambda first: abs(first - middle), default=middle)
            self._free[wanted] = 0
            return wanted

    def do(self, number: int, work: Callable[[], object]) -> bool:
        """Keep the outcome of a claimed item; false if there was an exception instead."""
        outcome = []
        with suppress(Exception):
            outcome.append(work())
        with self._changed:
            self.outcomes[number] = outcome
            self._changed.notify()
        return bool(outcome)

    def take(self, number: int) -> list[Any]:
        """Wait for an outcome."""
        with self._changed:
            while number not in self.outcomes:
                self._changed.wait(_INTERRUPTIBLE)
            return self.outcomes.pop(number)


def _in_processes(
    job: Callable[[Item], Outcome], items: Sequence[Item], jobs: int, share: _Share
) -> Iterator[Outcome]:
    """This process works on while the others start, so a short job never waits for them."""
    workers = list[_Forked | _Started]()
    try:
        forks = _can_fork()
        with suppress(OSError):  # the system has no room for more
            for _ in range(jobs - 1):
                with _interrupts_held(forks):
                    workers.append(_Forked(job, items) if forks else _Started(job, items))
        for worker in workers:
            threading.Thread(target=_feed, args=(worker, share, len(items)), daemon=True).start()
        mine: int | None = -1
        for number, item in enumerate(items):
            while number not in share.outcomes and mine is not None:
                if (mine := share.claim(mine + 1)) is not None:
                    share.do(mine, partial(job, items[mine]))
            # What raised an exception is done again, to raise it here and in its turn.
            yield (share.take(number) or [job(item)])[0]
    finally:
        for worker in workers:
            worker.stop()


class _Forked:
    """A copy of this process, which has nothing to load. It ends when its pipe is closed."""

    def __init__(self, job: Callable[[Any], Any], items: Sequence[object]) -> None:
        from multiprocessing.connection import Pipe

        self._pipe, theirs = Pipe()
        self._id = os.fork()
        if not self._id:
            self._serve(theirs, job, items)
        theirs.close()

    def _serve(self, pipe: Any, job: Callable[[Any], Any], items: Sequence[object]) -> NoReturn:
        try:
            gc.freeze()  # what the parent has dropped is the parent's to tidy
            self._pipe.close()
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            while True:
                pipe.send(job(items[pipe.recv()]))
        finally:
            os._exit(0)

    def wait_until_ready(self) -> None:
        pass

    def do(self, number: int) -> object:
        self._pipe.send(number)
        return self._pipe.recv()

    def stop(self) -> None:
        with suppress(OSError):
            os.kill(self._id, signal.SIGKILL)
            os.waitpid(self._id, 0)


class _Started:
    """A new Python. Unlike the standard pool, loky's does not run the caller's script again."""

    def __init__(self, job: Callable[[Any], Any], items: Sequence[object]) -> None:
        from loky import ProcessPoolExecutor

        self._pool = ProcessPoolExecutor(1, initializer=_start, initargs=(job,))
        self._ready, self._items = self._pool.submit(int), items

    def wait_until_ready(self) -> None:
        self._ready.result()

    def do(self, number: int) -> object:
        return self._pool.submit(_do, self._items[number]).result()

    def stop(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _feed(worker: _Forked | _Started, share: _Share, count: int) -> None:
    """Keep one process busy, until no item is left or one goes wrong."""
    with suppress(Exception):
        worker.wait_until_ready()
        number = share.claim(count)
        while number is not None and share.do(number, partial(worker.do, number)):
            number = share.claim(number + 1)


@contextmanager
def _interrupts_held(forks: bool) -> Iterator[None]:
    """A process that starts in here does not hear Ctrl-C while Python is still loading."""
    if sys.platform == "win32":
        yield
        return
    if not forks:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # which would let the signal through, if it came later
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(job: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _job.append(job)


def _do(item: object) -> object:
    return _job[0](item)
