"""The build: assemble, link, cut out the ROM, write its header."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gbakit import kit
from gbakit.errors import InputError
from gbakit.files import write_atomically
from gbakit.findings import Finding, Place
from gbakit.toolchain import messages, process, tools
from gbakit.toolchain.assets import converted
from gbakit.toolchain.elf import Elf
from gbakit.toolchain.messages import BuildError
from gbakit.toolchain.sources import Sources
from gbakit.toolchain.staging import Stage

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Options:
    """How to build.

    include: more folders to search for included files.
    define: constants, as if by `.equ` (in a .S file, by `#define`).
    script: the linker script; by default gba.ld beside the first source, or else the kit's.
    title: the title in the cartridge header.
    confine: a folder of untrusted work. Limits are tight, and only it and the kit can be included.
    toolchain: "binutils" or "llvm"; by default $GBAKIT_TOOLCHAIN, or whichever is found.
    show: called with each command before it runs.
    """

    include: Sequence[PathLike] = ()
    define: Mapping[str, int | str] = field(default_factory=dict)
    script: PathLike | None = None
    title: str | None = None
    confine: PathLike | None = None
    toolchain: str | None = None
    show: Callable[[list[str], Path], object] | None = None


@dataclass(frozen=True)
class Product:
    """A build's result, in memory. `inputs` are the files that it read."""

    rom: bytes
    elf: Elf
    sources: Sources
    inputs: tuple[Path, ...]
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Built:
    """The files that a build wrote, and its warnings."""

    rom: Path
    elf: Path
    findings: tuple[Finding, ...]


def build(*sources: PathLike, output: PathLike | None = None, **options: Any) -> Built:
    """Build a .gba and an .elf, by default beside the first source. `Options` lists the options.

    Raises BuildError, and writes nothing, if the program has an error.
    """
    product = make(*sources, **options)
    rom = Path(sources[0]).with_suffix(".gba") if output is None else Path(output)
    if rom.is_dir():
        rom = rom / Path(sources[0]).with_suffix(".gba").name
    if rom.suffix.lower() not in (".gba", ".agb", ".bin", ".rom"):
        raise InputError(f"{rom}: the name of the ROM must end in .gba")
    elf = rom.with_suffix(".elf")
    for target in (rom, elf):
        if target.exists() and any(target.samefile(path) for path in product.inputs):
            raise InputError(f"{target} is one of the program's own files; choose another output")
    write_atomically(elf, product.elf.data)
    write_atomically(rom, product.rom)
    return Built(rom, elf, product.findings)


def make(*sources: PathLike, **options: Any) -> Product:
    """Like `build`, but writes nothing."""
    if not sources:
        raise InputError("there is no source file to build")
    with tempfile.TemporaryDirectory(prefix="gbakit-") as work:
        return _Build([_whole(source) for source in sources], Options(**options), Path(work)).run()


def _whole(path: PathLike) -> Path:
    return Path(os.path.abspath(path))


class _Build:
    def __init__(self, mains: list[Path], options: Options, work: Path) -> None:
        self.mains = list(dict.fromkeys(mains))
        self.options = options
        self.work = work
        self.tools = tools.find(options.toolchain)
        self.limits = process.ORDINARY if options.confine is None else process.CONFINED
        self.files: dict[Path, bytes] = {}
        self.binaries: list[Path] = []
        self.findings: list[Finding] = []

    def run(self) -> Product:
        objects = [self.assemble(main) for main in self.mains]
        self.stop_on_error()
        script = self.script()
        target = self.work / f"{self.mains[0].stem}.elf"
        self.tool(self.tools.link(objects, script, target), script.parent, self.mains[0])
        self.stop_on_error()
        elf = Elf(target.read_bytes(), target.name)
        rom = self.with_header(self.image(elf, target))
        inputs = (*self.files, *self.binaries, script)
        return Product(rom, elf, Sources(self.files), inputs, tuple(self.findings))

    def assemble(self, main: Path) -> Path:
        work = Path(tempfile.mkdtemp(dir=self.work))
        target = work / f"{main.stem}.o"
        folders = [*map(_whole, self.options.include), kit.library()]
        stage = Stage(main, [main.parent, *folders], converted(main.parent), work, self.limits)
        staged = stage.prepare(self.tools.is_llvm)
        self.files |= stage.files
        self.binaries += stage.binaries
        self.tool(self.tools.assemble(str(staged), target, folders, {}), main.parent, main)
        return target

    def script(self) -> Path:
        return kit.linker_script()

    def image(self, elf: Elf, path: Path) -> bytes:
        return elf.image()

    def with_header(self, image: bytes) -> bytes:
        rom_tool = kit.rom_tool()
        try:
            return rom_tool.fix(image, title=self.options.title)
        except rom_tool.RomError as error:
            raise BuildError(
                [Finding("no-header", "error", Place(self.mains[0]), str(error))]
            ) from None

    def tool(self, command: list[str], folder: Path, main: Path) -> None:
        if self.options.show:
            self.options.show(command, folder)
        outcome = process.run(command, folder, self.limits)
        if not outcome.succeeded:
            self.findings += messages.read(outcome.messages + outcome.exceeded)

    def stop_on_error(self) -> None:
        if any(finding.severity == "error" for finding in self.findings):
            raise BuildError(self.findings)
