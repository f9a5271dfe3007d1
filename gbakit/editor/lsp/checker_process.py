"""The worker: `python -m` this module. Jobs come pickled on its input, and reports go out so."""

import os
import pickle
import sys
import threading
import traceback
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from gbakit.base.standard_input import take_standard_input
from gbakit.editor.lsp.check_stages import Cancelled, Stages
from gbakit.editor.lsp.jobs import Answer, Check, Finished, Question, Report


class Worker:
    """Does the newest check first. One that is interrupted for another program is done later."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._outgoing = outgoing
        self._checks: dict[Path, Check] = {}
        self._questions: deque[Question] = deque()
        self._arrival = threading.Condition()
        self._is_overtaken = self._is_closed = self._is_answering = False
        self._stages = Stages(self._send, lambda: self._is_overtaken, self._pause)
        threading.Thread(target=self._read_all, args=(incoming,), daemon=True).start()

    def _read_all(self, incoming: BinaryIO) -> None:
        while not self._is_closed:
            job = None
            with suppress(EOFError, pickle.UnpicklingError):
                job = pickle.load(incoming)
            with self._arrival:
                if job is None:
                    self._is_closed = self._is_overtaken = True
                elif isinstance(job, Check):
                    self._checks.pop(job.target.key, None)
                    self._checks[job.target.key], self._is_overtaken = job, True
                else:
                    self._questions.append(job)
                self._arrival.notify()

    def _send(self, report: Report) -> None:
        self._outgoing.write(pickle.dumps(report))
        self._outgoing.flush()

    def run(self) -> None:
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._checks or self._questions or self._is_closed)
                if self._is_closed:
                    return
                check, self._is_overtaken = next(reversed(self._checks.values()), None), False
            try:
                self._pause()
                if check:
                    self._stages.check(check)
            except Cancelled:
                continue
            except Exception:  # a fault in gbakit must not end the checks of other programs
                traceback.print_exc()
            if check:
                with self._arrival:
                    if self._checks.get(check.target.key) is check:
                        del self._checks[check.target.key]
                self._send(Finished(check.number))

    def _pause(self) -> None:
        """Between two stretches of long work: answer questions, and give way to a newer check."""
        while self._questions and not (self._is_answering or self._is_overtaken):
            question, value, self._is_answering = self._questions.popleft(), None, True
            try:
                value = self._stages.answer(question)
            finally:
                self._is_answering = False
                self._send(Answer(question.number, value))
        if self._is_overtaken:
            raise Cancelled


def main() -> None:
    incoming, outgoing = os.fdopen(take_standard_input(), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with suppress(BrokenPipeError, KeyboardInterrupt):
        Worker(incoming, outgoing).run()
    os._exit(0)  # the console may still be compiling, and nobody waits for it


if __name__ == "__main__":
    main()
