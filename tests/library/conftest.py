import numpy as np
import pytest
from PIL import Image

from gbakit import GBA
from gbakit.program import Program

FILES = "irq repeat countdown sprites text fixed sqrt random effects sample"
ASSETS = """
[ship]
kind = "sprites"
file = "art.png"
size = [16, 16]
first_tile = 6
first_bank = 2

[plain]
kind = "map"
file = "art.png"

[packed]
kind = "map"
file = "art.png"
bits = 8
lz77 = true
after = "plain"

[cells]
kind = "tiles"
file = "art.png"
size = [16, 16]

[beep]
kind = "sample"
file = "beep.wav"
"""
MAIN = """
    .text
main:
    bl      irq_init
    bl      sound_init
1:  bl      wait_frame
    bl      sound_update
    bl      sample_update
    bl      read_keys
    bl      keys_repeat
    b       1b

tally:
    ldr     r0, =tallied
    ldr     r1, [r0]
    add     r1, r1, #1
    str     r1, [r0]
    bx      lr
    .ltorg

    .bss
    .balign 4
tallied: .space 4
scratch: .space 1024
"""


@pytest.fixture(scope="session")
def art():
    """The colours of art.png: 32x16, opaque, with no symmetry."""
    rng = np.random.default_rng(1)
    return rng.choice(rng.integers(1, 0x8000, 15), (16, 32))


@pytest.fixture(scope="session")
def source(tmp_path_factory, art):
    """A program with the whole library in it, which only plays sound and reads the keys."""
    import wave

    folder = tmp_path_factory.mktemp("library")
    rgb = np.dstack([(art >> shift & 31) << 3 for shift in (0, 5, 10)])
    Image.fromarray(rgb.astype(np.uint8)).save(folder / "art.png")
    with wave.open(str(folder / "beep.wav"), "wb") as file:
        file.setparams((1, 2, 32000, 0, "NONE", ""))
        file.writeframes((20000 * np.sin(np.arange(16000) * np.pi / 16)).astype("<i2").tobytes())
    (folder / "assets.toml").write_text(ASSETS)
    includes = [f'    .include "{name}.s"\n' for name in ["start", *FILES.split(), "assets"]]
    (folder / "all.s").write_text("".join(includes) + MAIN)
    return folder / "all.s"


@pytest.fixture(scope="session")
def program(source):
    return Program.load(source)


@pytest.fixture
def lib(program):
    """That program, running. A test fails if it leaves any finding."""
    with GBA(program) as console:
        console.listen()
        console.run(3)
        yield console
        assert [str(finding) for finding in console.findings] == []


@pytest.fixture
def call(lib):
    """Call a routine with r0, r1 and so on, each a number or a symbol."""

    def run(routine, *values):
        numbers = [lib.address(v) if isinstance(v, str) else int(v) % 2**32 for v in values]
        return lib.call(routine, **{f"r{n}": number for n, number in enumerate(numbers)})

    return run
