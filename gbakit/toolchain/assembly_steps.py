"""The steps of a build that make an object file of assembly, and the running of every tool."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gbakit import kit
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.source.sources import Sources, cleaned, read
from gbakit.source.tokens import NAME
from gbakit.toolchain import process, runtime_files, scan, tools
from gbakit.toolchain.build_options import Options, PathLike
from gbakit.toolchain.messages import (
    BuildError,
    BuildFinding,
    MessageReader,
    has_error,
)
from gbakit.toolchain.staging import Stage, quoted

if TYPE_CHECKING:
    from gbakit.toolchain.gnu_compatibility import LlvmAdapter
    from gbakit.toolchain.llvm_retries import Attempt

_PREPROCESSOR_LINE = re.compile(rb"^[ \t]*#[ \t]*(?:include|define|if)", re.M)


@dataclass(frozen=True)
class Unit:
    """A translation unit: a main source, and what is made of it in its scratch folder `work`.

    `generated` is the folder with its assets.s, and `define` its constants for the assembler.
    """

    main: Path
    work: Path
    generated: Path | None
    preprocessed: Path | None
    define: Mapping[str, int]
    script: Path
    is_compiled: bool = False

    @cached_property
    def adapter(self) -> "LlvmAdapter":
        from gbakit.toolchain.gnu_compatibility import LlvmAdapter, placed_sections

        return LlvmAdapter(
            placed_sections(self.script.read_bytes()), self.preprocessed and self.main
        )

    @property
    def target(self) -> Path:
        return self.work / f"{self.main.stem}.o"


def absolute(path: PathLike) -> Path:
    return Path(os.path.abspath(path))


class AssemblySteps:
    """The state of one build, with `work` as its scratch folder."""

    def __init__(self, mains: Sequence[PathLike], options: Options, work: Path) -> None:
        self.mains = list(dict.fromkeys(map(absolute, mains)))
        self.main = self.mains[0]
        self.options = options
        self.work = work
        self.tools = tools.find(options.toolchain)
        include = options.include
        include = [include] if isinstance(include, str | os.PathLike) else include
        self.folders = [*map(absolute, include), kit.library()]
        self.files: dict[Path, bytes] = {}
        self.other_inputs: list[Path] = []
        self.origins: dict[Path, list[tuple[Path, int]]] = {}
        self.findings: list[Finding] = []
        self._level = str(options.optimise)
        self._compiled: list[Path] = []
        self._complaints: Iterable[tuple[Place, str]] = ()
        for folder in self.folders:
            if not folder.is_dir():
                message = tr("the include folder {folder} does not exist", folder=folder)
                raise InputError(message, name="no-include-folder")
        self._set_up()
        self.numbers = self._numeric_defines()
        beside = self.main.with_name("gba.ld")
        usual = beside if beside.is_file() and not options.multiboot else kit.linker_script()
        self.script = absolute(options.script or usual)
        self.script = self._script_for_linker(self.script)
        self._is_multiboot = options.multiboot and self.other_inputs[0] == kit.linker_script()
        if self._is_multiboot:
            text = runtime_files.multiboot_script(self.script.read_bytes())
            self.script = self.work / "multiboot.ld"
            self.script.write_bytes(text)

    def _set_up(self) -> None:
        """Choose the limits, and any more folders to search."""
        self.limits = process.ORDINARY
        if Path.cwd() != self.main.parent:
            self.folders.append(Path.cwd())

    def _numeric_defines(self) -> dict[str, int]:
        numbers = {}
        for name, value in self.options.define.items():
            if not re.fullmatch(NAME, name, re.ASCII):
                message = tr("cannot define {name!r}: it is not a name", name=name)
                raise InputError(message, name="bad-define")
            try:
                numbers[name] = int(value, 0) if isinstance(value, str) else int(value)
            except ValueError:
                if not any(map(self._needs_preprocessor, self.mains)):
                    message = tr(
                        "cannot define {name} as {value!r}: a .s file takes only numbers",
                        name=name,
                        value=value,
                    )
                    raise InputError(message, name="bad-define") from None
        return numbers

    def _assemble(self, main: Path) -> Path:
        work = Path(tempfile.mkdtemp(dir=self.work))
        unit = Unit(main, work, self._generate_assets(main.parent), None, self.numbers, self.script)
        if self._needs_preprocessor(main):
            unit = replace(unit, preprocessed=self._preprocess(main, work), define={})
            if unit.preprocessed is None:
                return unit.target
        if not self.tools.is_llvm:
            self.findings += self._run_assembler(unit)
            return unit.target
        from gbakit.toolchain.llvm_retries import assemble

        self.findings += assemble(lambda: self._attempt(unit), unit.adapter, unit.target)
        return unit.target

    def _may_read(self, path: Path) -> bool:
        return os.path.isfile(path)

    def _copy_of(self, path: Path, text: bytes, copy: Path) -> Path:
        copy.write_bytes(b"#line 1 %s\n%s" % (quoted(path), text))
        return copy

    def _needs_preprocessor(self, main: Path) -> bool:
        return main.suffix in (".S", ".c", ".C") or self._without_hash_comments(main) is not None

    def _without_hash_comments(self, main: Path) -> bytes | None:
        """The text of a .s file, for the preprocessor; None if it has no directive for that."""
        if main.suffix.lower() not in (".s", ".asm") or main.suffix == ".S":
            return None
        if not _PREPROCESSOR_LINE.search(text := self._text_of(main)):
            return None
        from gbakit.source.preprocessor_lines import for_preprocessor

        return for_preprocessor(Sources({main: text}))

    def _text_of(self, path: Path) -> bytes:
        unsaved = self.options.unsaved.get(path)
        return cleaned(read(path, self.limits.source_size) if unsaved is None else unsaved)

    def _run_assembler(self, unit: Unit) -> list[Finding]:
        outcome = self._run(self._assembler_command(unit), unit.main)
        return self._findings(outcome, unit.main, self.tools)

    def _attempt(self, unit: Unit) -> "Attempt":
        from gbakit.toolchain.llvm_retries import Attempt

        self._complaints = ()
        return Attempt(self._run_assembler(unit), self._complaints)

    def _assembler_command(self, unit: Unit) -> list[str]:
        staged, name = self._prepare(self._new_stage(unit), unit, self.tools), unit.main.name
        name = os.path.join(".", name) if name[0] in "-@" else name
        source = name if staged == unit.main else str(staged)
        return self.tools.assemble(source, unit.target, self.folders, unit.define)

    def _new_stage(self, unit: Unit) -> Stage:
        folders = [unit.main.parent, *self.folders]
        return Stage(unit.main, folders, unit.generated, unit.work, self.limits)

    def _prepare(self, stage: Stage, unit: Unit, toolchain: tools.Toolchain) -> Path:
        """Stage the unit's files for this toolchain, and record them. Returns the main one."""
        stage.unsaved = self.options.unsaved
        adapt = unit.adapter if toolchain.is_llvm else None
        if adapt and unit.is_compiled:  # A compiler's text is already as its assembler likes it.
            stage.copy_all, adapt = True, None
        staged = stage.prepare(adapt, unit.preprocessed)
        self.files |= stage.files
        self.other_inputs += stage.binaries
        self.origins |= stage.origins
        return staged

    def _generate_assets(self, home: Path) -> Path | None:
        """The folder with the assets.s of the project in `home`, if that declares assets."""
        if not (home / "assets.toml").is_file():
            return None
        from gbakit.toolchain import assets

        generated = self.work / f"assets{[main.parent for main in self.mains].index(home)}"
        if not generated.exists():
            generated.mkdir()
            (generated / assets.OUTPUT).write_bytes(text := self._convert_assets(home))
            self.findings += assets.warnings(home, text)
        return generated

    def _convert_assets(self, home: Path) -> bytes:
        from gbakit.toolchain import assets

        self.other_inputs += assets.sources(home)
        return assets.converted(home) or b""

    def _preprocess(self, path: Path, work: Path) -> Path | None:
        """Run the C preprocessor; None if it fails."""
        source, target = path, work / "preprocessed.i"
        self.files[path], text = self._text_of(path), self._without_hash_comments(path)
        if text is not None or path in self.options.unsaved:
            source = self._copy_of(path, text or self.files[path], work / "copy.S")
        define = {name: str(value) for name, value in self.options.define.items()}
        command = tools.preprocess(source, target, [path.parent, *self.folders], define)
        return target if self._tool([*command, *self._preprocessor_options(path)], path) else None

    def _preprocessor_options(self, path: Path) -> list[str]:
        return []

    def _script_for_linker(self, script: Path) -> Path:
        """The script itself, or a copy that is preprocessed and has no BOM."""
        self.other_inputs.append(script)
        text = read(script, self.limits.source_size)
        if _PREPROCESSOR_LINE.search(text):
            preprocessed = self._preprocess(script, self.work)
            del self.files[script]
            self._stop_on_error()
            assert preprocessed is not None
            text = re.sub(rb"(?m)^#.*", b"", preprocessed.read_bytes())
        elif text.isascii():
            return script
        copy = self.work / script.name
        copy.write_bytes(cleaned(text))
        self.origins[copy] = [(script, line) for line in range(1, text.count(b"\n") + 2)]
        return copy

    def _tool(self, command: list[str], main: Path) -> bool:
        """Run a tool in the folder of `main`, and record what it says. Returns its success."""
        outcome = self._run(command, main)
        self.findings += self._findings(outcome, main, self.tools)
        return outcome.succeeded

    def _run(self, command: list[str], main: Path) -> process.Outcome:
        if self.options.show:
            self.options.show(command, main.parent)
        outcome = process.run(command, main.parent, self.limits, None, self.options.is_cancelled)
        self._require_resources(outcome)
        return outcome

    def _require_resources(self, outcome: process.Outcome) -> None:
        if outcome.refused:
            message = tr(
                "cannot build in {folder}: {reason}",
                folder=self.work.parent,
                reason=outcome.refused,
            )
            raise InputError(message, name="cannot-build")

    def _findings(
        self, outcome: process.Outcome, main: Path, toolchain: tools.Toolchain
    ) -> list[Finding]:
        if outcome.exceeded:
            finding = BuildFinding(
                "build-limit",
                "error",
                scan.largest_item(Sources(self.files)) or Place(main),
                tr("the build was stopped: it needs more than {limit}", limit=outcome.exceeded),
                tr("something repeats without end, or asks for a huge amount of room"),
                tr(
                    "look at the counts of `.rept`, `.space` and `.org`, and for a macro or a "
                    "file that uses itself"
                ),
            )
            return [finding]
        if outcome.succeeded and not outcome.messages:
            return []
        reader = self._reader(main, toolchain)
        self._complaints = reader.complaints(outcome.messages)
        return reader.findings(outcome.messages, not outcome.succeeded)

    def _reader(self, main: Path, toolchain: tools.Toolchain) -> MessageReader:
        return MessageReader(
            Sources(self.files), self.origins, main.parent, main, toolchain.is_llvm
        )

    def _stop_on_error(self) -> None:
        if has_error(self.findings):
            raise BuildError(self.findings)
