"""The steps of a build: compile or assemble, link, review, cut out the ROM, write its header."""

from pathlib import Path

from gbakit import kit
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.source.sources import Sources, read
from gbakit.toolchain import runtime_files
from gbakit.toolchain.build_options import Product
from gbakit.toolchain.c_steps import CSteps
from gbakit.toolchain.elf import Elf
from gbakit.toolchain.messages import (
    BuildError,
    BuildFinding,
)
from gbakit.toolchain.output_checks import review


class Steps(CSteps):
    """One build, with `work` as its scratch folder."""

    def run(self) -> Product:
        objects = [self._object(main) for main in self.mains]
        self._stop_on_error()
        if len(self.mains) == 1 and any(self.main.parent.glob("*.[cC]")):
            self._add_neighbours(objects)
        libraries = []
        if self._compiled or not runtime_files.is_self_contained(Sources(self.files), objects):
            libraries = self._add_runtime(objects)
        if self._is_multiboot:
            objects.insert(0, self._assemble(runtime_files.folder() / "multiboot.s"))
        target = self.work / f"{self.main.stem}.elf"
        own_files_only = self.options.confine is not None
        link = self.tools.link(objects, self.script, target, own_files_only)
        self._tool([*link, *libraries], self.main)
        self._stop_on_error()
        elf, text = Elf(target.read_bytes(), target.name), Sources(self.files)
        if self.tools.is_llvm:
            from gbakit.toolchain.gnu_compatibility import like_gnu

            elf = like_gnu(elf, text)
        self.findings += review(elf, text, self.main, self.tools.is_llvm)
        self._stop_on_error()
        rom = self._with_header(self._image(elf, target), text)
        opened = (*self.files, *self.other_inputs)
        inputs = tuple(path for path in opened if not path.is_relative_to(self.work))
        return Product(rom, elf, text, inputs, tuple(self.findings))

    def _add_runtime(self, objects: list[Path]) -> list[str]:
        """Add what the objects lack from the kit. Returns the linker's options for libraries."""
        own = runtime_files.Objects(objects)
        if own.lack_start(self.script):
            objects.append(self._assemble(kit.library() / "start.s"))
        if self._compiled:
            own.declare_functions(runtime_files.Objects(self._compiled).missing, self.work)
            if own.lack_small_libc() and not self._compiler.c_library:
                objects.append(self._compile(runtime_files.small_libc()))
                self._stop_on_error()
        if own.lack_division() and not (self._compiled and self._compiler.is_gcc):
            objects.append(self._assemble(kit.library() / "aeabi.s"))
        if not self._compiled:
            return []
        linked = runtime_files.Objects(objects)
        archives = self._compiler.libraries(linked.missing, self.work)
        # newlib's heap starts at `end`, which is too common a label for gba.ld to define.
        has_heap = b"__eheap_start" in self.script.read_bytes() and "end" not in linked.missing
        heap = ["--defsym=end=__eheap_start"] * (has_heap and "end" not in linked.defined)
        options = ["--start-group", *map(str, archives), "--end-group"]
        return [*options, *heap] if self._compiler.is_gcc else options

    def _object(self, main: Path) -> Path:
        kind = main.suffix.lower()
        if kind == ".c":
            return self._compile(main)
        if kind in (".cpp", ".cc", ".cxx", ".h"):
            message = tr("gbakit builds assembly and .c files; compile C++ to a .o file first")
            raise InputError(message, name="not-assembly", place=Place(main))
        if kind in (".o", ".a"):
            read(main, self.limits.source_size)
            self.other_inputs.append(main)
            return main
        return self._assemble(main)

    def _image(self, elf: Elf, path: Path) -> bytes:
        """objcopy runs only to be shown, as the ELF gives the same ROM sooner."""
        if self.tools.objcopy is None or not elf.stored or not self.options.show:
            return elf.image()
        target = path.with_suffix(".gba")
        command = [self.tools.objcopy, "-O", "binary", str(path), str(target)]
        self._tool(command, self.main)
        self._stop_on_error()
        return target.read_bytes()

    def _with_header(self, image: bytes, text: Sources) -> bytes:
        rom_tool = kit.rom_tool()
        try:
            rom_tool.require_room(image)
            return rom_tool.fix(image, title=self.options.title)
        except rom_tool.NoRoomError as error:
            if self.main.suffix.lower() == ".c":
                message = tr("no file defines `main`")
                fix = tr("write `{code}`", code="int main(void) { ... }")
                finding = BuildFinding("no-header", "error", Place(self.main), message, "", fix)
                raise BuildError([*self.findings, finding]) from None
            first = next((s.place for s in text.statements() if s.is_instruction), None)
            finding = BuildFinding(
                "no-header",
                "error",
                first or Place(self.main),
                error.summary if image else tr("there is no code in this program"),
                tr("a cartridge starts with a branch and 188 bytes that the console checks"),
                tr(
                    'add `.include "start.s"` and begin at `main:`; or make `b main` and '
                    "`.space 188` the first two statements"
                ),
            )
            raise BuildError([*self.findings, finding]) from None
        except rom_tool.RomError as error:
            raise InputError(str(error), name=error.name) from None
