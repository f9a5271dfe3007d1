"""Lends the CPU to one routine, and gives it back to the program as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.cpu.state import LR, PC, SYSTEM, THUMB
from gbakit.machine.machine import Machine

_KEPT = ("pc", "control", "flags", "owed", "depth", "asleep", "pipeline_left", "prefetched")


@contextmanager
def calling(machine: Machine, address: int, registers: dict[int, int]) -> Iterator[None]:
    """Inside, a run starts at the routine and gives the news RETURNED when it returns.

    It runs in system mode, below the program's stack. Interrupts that were already waiting are
    held back until it is over, so that a short routine's cycles are its own.
    """
    numbers, arrays = machine.numbers, machine.arrays
    kept = {name: getattr(numbers, name) for name in _KEPT}
    kept_arrays = {name: arrays[name].copy() for name in ("registers", "banks", "calls", "kept")}
    held_back, taken = int(arrays["io"][hw.IF >> 1]), numbers.interrupts_taken
    back = state.RETURN_TO_HOST | address & 1
    try:
        machine.set_status(SYSTEM | (address & 1) * THUMB)
        arrays["io"][hw.IF >> 1] = numbers.asleep = numbers.prefetched = 0
        for number, value in ({LR: back, PC: address} | registers).items():
            machine.set_register(number, value)
        numbers.calling = numbers.careful = 1
        machine.note_call(address, back)
        yield
    finally:
        numbers.calling = numbers.careful = 0
        for name, value in kept.items():
            setattr(numbers, name, value)
        for name, values in kept_arrays.items():
            arrays[name][:] = values
        arrays["io"][hw.IF >> 1] |= held_back
        if numbers.interrupts_taken != taken and numbers.asleep == state.HALTED:
            numbers.asleep = 0  # the interrupt that it was waiting for has been and gone
