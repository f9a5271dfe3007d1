"""The BIOS's interrupt dispatcher, waits and resets."""

import struct

import pytest

REQUEST, AT_START = 0x02020000, 0x02020100


def waits(console):
    """The cycles that each of the program's four waits took, and the interrupts meanwhile."""
    console.run(2)
    words = struct.unpack("<8I", console.read_bytes("woken", 32))
    return words[::2], words[1::2]


def test_a_wait_sleeps_unless_an_old_flag_counts(ours):
    cycles, interrupts = waits(ours("waits"))
    assert interrupts == (1, 0, 1, 1)
    assert [time > 1024 for time in cycles] == [True, False, True, True]


def test_waits_and_the_dispatcher_take_as_long_as_on_mgba(ours, mgba):
    mine, theirs = ours("waits"), mgba("waits")
    assert waits(mine)[0] == pytest.approx(waits(theirs)[0], abs=12)
    assert mine.read("in_handler") == pytest.approx(theirs.read("in_handler"), abs=12)


def test_reading_the_bios_gives_the_words_that_a_console_gives(ours):
    gba = ours("waits")
    gba.run(2)
    seen = [gba.read(f"seen_{when}") for when in ("after_swi", "in_handler", "after_irq")]
    assert seen == [0xE3A02004, 0xE25EF004, 0xE55EC002]


@pytest.mark.parametrize(("request_", "left_in_ewram"), [(1, 99), (2, 0)], ids=["soft", "hard"])
def test_a_reset_starts_the_cartridge_with_clean_registers(ours, request_, left_in_ewram):
    gba = ours("resets")
    gba.run(1)
    gba.write_bytes(AT_START, b"\xa5" * 64)
    gba.write(0x0203FFFC, 99)
    gba.write(0x03007FFC, 99)
    gba.write(REQUEST, request_)
    gba.run(4)
    registers = struct.unpack("<16I", gba.read_bytes(AT_START, 64))
    assert registers == (0,) * 13 + (0x03007F00, 0x08000000, 0x1F)
    assert (gba.read(0x03007FFC), gba.read(0x0203FFFC)) == (0, left_in_ewram)


def test_a_soft_reset_can_start_a_program_in_ewram(ours):
    gba = ours("resets")
    gba.run(1)
    gba.write(0x02000000, 0xEAFFFFFE)  # b .
    gba.write(0x03007FFA, 1, size=1)
    gba.write(REQUEST, 1)
    gba.run(1)
    assert gba.registers.pc == 0x02000000
