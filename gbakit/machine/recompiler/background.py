"""The process that does the cache's jobs, the newest first, and ends when there are none."""

import gc
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from gbakit.base import cache
from gbakit.machine.recompiler import hot_segments, object_files, store


def _kept_samples(entry: bytes | None) -> np.ndarray:
    return np.frombuffer(zlib.decompress(entry) if entry else b"", hot_segments.Sample.dtype())


def _recompile(home: Path, jobs: list[Path]) -> None:
    """With all of one ROM's jobs. They go first, so that one which fails is not tried for ever."""
    name = f"{store.FOLDER}/{jobs[0].name.partition('.')[0]}"
    parts = [(cache.read(f"{store.FOLDER}/{job.name}") or b"").partition(b"\n") for job in jobs]
    for job in jobs:
        job.unlink(missing_ok=True)
    lasts = {last.decode() for last, _, _ in parts if last}
    new = hot_segments.unpack(b"".join(packed for _, _, packed in parts))
    samples = [_kept_samples(cache.read(f"{name}.samples")), new]
    for last in () if len(samples[0]) else lasts:  # what ran in borrowed code was not counted
        earlier = _kept_samples(store.earlier_entry(last, ".samples"))
        samples.append(earlier[np.isin(earlier["segment"]["digest"], new["segment"]["digest"])])
    merged = hot_segments.merge(np.concatenate(samples, dtype=new.dtype))
    if len(merged):
        generation = object_files.generation_of(cache.read(f"{name}.code")) + 1
        code = object_files.recompile(merged, generation)
        if (home / store.FOLDER).is_dir():  # or the cache has been removed meanwhile
            cache.write(f"{name}.samples", zlib.compress(merged.view(np.uint8).data))
            cache.write(f"{name}.code", code)
            for last in lasts:
                cache.write(last, name.encode())


def do_jobs(patience: float = 0) -> None:
    """Until none is left. If another process is at it for longer than `patience`, leave them."""
    home = cache.folder()
    with suppress(Timeout):
        while home and (store.jobs(home) or patience):
            with FileLock(home / store.FOLDER / f"{store.version()}.lock", timeout=patience):
                while waiting := list(cache.newest_first(store.jobs(home))):
                    rom = waiting[0].name.partition(".")[0]
                    _recompile(home, [job for job in waiting if job.name.startswith(rom)])
                    cache.make_room(home / store.FOLDER)
                    gc.collect()
            patience = 0


if __name__ == "__main__":
    gc.disable()
    do_jobs()
