"""The steps of a build of untrusted work, which reads only its own folder and the kit.

| Tool | Is held by |
|---|---|
| The C preprocessor | A virtual file system with only the allowed files |
| The C compilers | Text that is already preprocessed, and output that is not yet assembled |
| LLVM's assembler | Macros in place of the directives that open files: llvm_guard.py |
| GNU as | Its own list of the files that it opened; after an error, literal_includes.py |
| The linkers | The kit's script, and objects that name no other file |
| The converter of assets | A check of each name that it was given: confined_assets.py |
"""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gbakit import kit
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import ProgramError
from gbakit.toolchain import process, tools
from gbakit.toolchain.assembly_steps import Unit
from gbakit.toolchain.build_options import Options, PathLike
from gbakit.toolchain.confinement import (
    AllowedFolders,
    ConfinedStage,
    clang_overlay,
    kit_namesakes,
    refusal,
)
from gbakit.toolchain.literal_includes import names_only_allowed_files
from gbakit.toolchain.messages import BuildError, BuildFinding, has_error, prerequisites
from gbakit.toolchain.steps import Steps

# To place an error, GNU ld reads the debug information in the files that these sections name.
_DEBUG_LINKS = (b".gnu_debuglink\0", b".gnu_debugaltlink\0")
# In preprocessed C, every directive but a line mark and the pragmas that open no file.
_OTHER_DIRECTIVE = re.compile(
    rb"(?m)^[ \t]*(?:#|%:)(?! \d+ |"
    rb"pragma (?:pack|GCC (?:optimize|target|diagnostic|p\w+_options))).*"
)


class ConfinedSteps(Steps):
    """A build with `Options.confine`."""

    def __init__(self, mains: Sequence[PathLike], options: Options, work: Path) -> None:
        assert options.confine is not None
        self._confine = Path(options.confine)
        super().__init__(
            mains, replace(options, script=options.script or kit.linker_script()), work
        )

    def _set_up(self) -> None:
        self.limits = process.CONFINED
        self._allowed = AllowedFolders([self._confine, self.work, *self.folders])
        for main in self.mains:
            if not self._allowed.allows(main):
                raise refusal(Place(main), main.name)
        # The tools look here before the kit, for the names that only they come to see.
        namesakes = self.work / "namesakes"
        namesakes.mkdir()
        self.folders.insert(-1, namesakes)
        for path, name in kit_namesakes(self.mains):
            if self._allowed.allows(path) and path.is_file():
                shutil.copyfile(path, namesakes / name)

    def _object(self, main: Path) -> Path:
        # An archive can name other files, so an object is refused like any file that is not text.
        return (
            self._assemble(main) if main.suffix.lower() in (".o", ".a") else super()._object(main)
        )

    def _convert_assets(self, home: Path) -> bytes:
        from gbakit.toolchain import confined_assets

        def run(command: list[str]) -> None:
            outcome = process.run(command, self.work, self.limits, confined_assets.environment())
            self._require_resources(outcome)
            if outcome.exceeded:
                message = tr(
                    "the conversion of the assets was stopped: it needs more than {limit}",
                    limit=outcome.exceeded,
                )
                fix = tr("use shorter sounds and smaller pictures")
                raise BuildError([BuildFinding("build-limit", "error", place, message, "", fix)])
            if not outcome.succeeded:
                reason = outcome.messages.strip().rpartition("\n")[2]
                message = tr("the assets could not be converted: {reason}", reason=reason)
                raise ProgramError(message, name="conversion-failed", place=place)

        place = Place(home / "assets.toml")
        text, names = confined_assets.converted(home, self._allowed, self.work, run)
        self.other_inputs += [home / name for name in names]
        return text

    def _new_stage(self, unit: Unit) -> ConfinedStage:
        folders = [unit.main.parent, *self.folders]
        stage = ConfinedStage(unit.main, folders, unit.generated, unit.work, self.limits)
        stage.allowed = self._allowed
        return stage

    def _preprocessor_options(self, path: Path) -> list[str]:
        return [] if path == self.script else self._overlay([])  # The script is the caller's.

    def _may_read(self, path: Path) -> bool:
        return self._allowed.allows(path) and os.path.isfile(path)

    def _run_compiler(self, main: Path, source: Path, target: Path) -> None:
        """Preprocess, compile and assemble apart, since the first and the last can open files."""
        from gbakit.toolchain import c_compiler

        compiler, clang, level = self._compiler, c_compiler.clang(), self._level_for(main)
        plain, assembly = target.with_suffix(".i"), target.with_suffix(".s")
        command = [*clang.command(main, level), "-E"]
        if compiler.is_gcc:
            macros = target.with_suffix(".h")
            macros.write_text(compiler.predefined(main, level), encoding="utf-8")
            command += ["-undef", "-w", "-imacros", str(macros)]
        overlay = self._overlay(compiler.header_folders)
        if not self._compiler_step(clang, [*command, *overlay], main, source, plain):
            return
        plain.write_bytes(_OTHER_DIRECTIVE.sub(b"", plain.read_bytes()))
        command = [*compiler.command(main, level), "-S"]
        if not compiler.is_gcc:
            command += ["-fno-integrated-as", "-Wno-unused-command-line-argument"]
            command += self._overlay([])
        if self._compiler_step(compiler, command, main, plain, assembly):
            unit = Unit(assembly, target.parent, None, None, {}, self.script, is_compiled=True)
            try:
                found = self._run_gnu(unit) if compiler.is_gcc else self._run_llvm(unit)
            except BuildError as error:
                found = list(error.findings)
            self.findings += [replace(finding, place=Place(main)) for finding in found]
            self.files.pop(assembly, None)

    def _overlay(self, trusted: Sequence[Path]) -> list[str]:
        overlay = self.work / "overlay.json"
        text = clang_overlay(self._allowed, trusted)
        overlay.write_text(text, encoding="utf-8", errors="replace")
        return ["-ivfsoverlay", str(overlay)]

    def _run_assembler(self, unit: Unit) -> list[Finding]:
        return self._run_llvm(unit) if self.tools.is_llvm else self._run_gnu(unit)

    def _run_llvm(self, unit: Unit) -> list[Finding]:
        from gbakit.toolchain.llvm_guard import GuardedAssembly

        llvm, stage = tools.find("llvm"), self._new_stage(unit)
        guarded = GuardedAssembly(stage, self._prepare(stage, unit, llvm), self.limits)
        folders = [*self.folders, unit.work]
        command = llvm.assemble(str(guarded.path), unit.target, folders, unit.define)
        reader = replace(self._reader(unit.main, llvm), origins=stage.origins)
        outcome = guarded.run(partial(self._run, command, unit.main), reader.place)
        self.origins |= stage.origins
        return self._findings(outcome, unit.main, llvm)

    def _run_gnu(self, unit: Unit) -> list[Finding]:
        """GNU as opens a file first and lists it later, or after an error not at all.

        So what it did counts only if it succeeded with allowed files, or could name no others.
        Every other ending gives one result, which comes from LLVM's guarded run alone.
        """
        listing, command = unit.work / "opened.d", self._assembler_command(unit)
        outcome = process.run([*command, "--MD", str(listing)], unit.main.parent, self.limits)
        if outcome.succeeded:
            has_link = any(name in unit.target.read_bytes() for name in _DEBUG_LINKS)
            names = prerequisites(listing.read_bytes())
            if not has_link and all(self._is_found_inside(name, unit) for name in names):
                return self._findings(outcome, unit.main, self.tools)
        folders = [unit.main.parent, *self.folders]
        if not names_only_allowed_files(unit.main.parent / command[-1], folders, self._allowed):
            found = self._run_llvm(unit)  # which raises any refusal, with the line and the name
            return found if has_error(found) else [_refused_by_gnu(unit.main)]
        if outcome.succeeded:
            raise refusal(Place(unit.main))
        self._require_resources(outcome)
        return self._findings(outcome, unit.main, self.tools)

    def _is_found_inside(self, name: str, unit: Unit) -> bool:
        """A name with `..` that was found in a later folder may have been tried outside first."""
        is_second_try = os.path.isabs(name) and ".." in Path(name).parts
        return not is_second_try and self._allowed.allows(unit.main.parent / name)

    def _findings(
        self, outcome: process.Outcome, main: Path, toolchain: tools.Toolchain
    ) -> list[Finding]:
        """A line mark can name any file, and a place there would tell that the file exists."""
        return [
            finding if finding.place.path in self.files else replace(finding, place=Place(main))
            for finding in super()._findings(outcome, main, toolchain)
        ]


def _refused_by_gnu(main: Path) -> Finding:
    return BuildFinding(
        "include-outside",
        "error",
        Place(main),
        tr("GNU as refuses this program, or a macro in it reads a file outside its folder"),
        fix=tr("run `gbakit build` with binutils, which shows the message"),
    )
