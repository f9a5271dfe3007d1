"""Keeps on disk what is slow to read from a large ELF file."""

import hashlib
import pickle
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from gbakit.base import cache

_FORMAT = b"1"  # changes whenever an answer's form or meaning does
_LEAST_SIZE = 1 << 16  # a smaller file is read as quickly as its entry

_Answer = TypeVar("_Answer")


class ElfCache:
    """Answers about one ELF file. An entry goes by the file's path, so a rebuild replaces it."""

    def __init__(self, path: Path | None, data: bytes) -> None:
        """Without a path, answers are kept only in memory."""
        self._path, self._data = path if len(data) >= _LEAST_SIZE else None, data
        self._topics: dict[str, dict[Hashable, Any]] = {}

    def answer(self, topic: str, question: Hashable, work_out: Callable[[], _Answer]) -> _Answer:
        if topic not in self._topics:
            stored = cache.read(self._entry(topic)) if self._path else None
            is_current = stored is not None and stored.startswith(self._digest)
            self._topics[topic] = (
                pickle.loads(stored[len(self._digest) :]) if stored and is_current else {}
            )
        answers = self._topics[topic]
        if question not in answers:
            answers[question] = work_out()
            if self._path:
                cache.write(self._entry(topic), self._digest + pickle.dumps(answers))
        return answers[question]

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(self._data).digest() + _FORMAT

    def _entry(self, topic: str) -> str:
        return f"elf/{cache.name_for(self._path or Path())}.{topic}"
