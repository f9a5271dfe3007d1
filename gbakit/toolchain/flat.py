"""A program of the course as one flat folder that builds without gbakit."""

import os
from pathlib import Path

from gbakit import kit
from gbakit.errors import InputError
from gbakit.toolchain import sources
from gbakit.toolchain.assets import converted
from gbakit.toolchain.process import ORDINARY

_LEFT_BEHIND = (".o", ".elf", ".gba", ".sav", ".tmp")


def flat_files(name: str) -> dict[str, bytes]:
    """The folder of `gbakit new --from name`: the contents of each file, by its name."""
    main = kit.program(name)
    home = main.parent
    files = {
        path.name: path.read_bytes()
        for path in sorted(home.iterdir())
        if path.is_file() and path.suffix not in _LEFT_BEHIND and not path.name.startswith(".")
    }
    folders = [home, kit.library()]
    if generated := converted(home):
        folders.insert(0, generated)
        files |= {path.name: path.read_bytes() for path in generated.iterdir()}
    mains = [home / file for file in files if file.endswith(".s")]
    for path, data in sources.Sources.gather(mains, folders, ORDINARY.source_size).files.items():
        files[path.name] = data
    for path in (kit.linker_script(), kit.root() / "rom.py"):
        files[path.name] = path.read_bytes()
    # A checkout on Windows may have changed the line ends.
    return {
        file: data if b"\0" in data or file.endswith(".bin") else data.replace(b"\r\n", b"\n")
        for file, data in sorted(files.items())
    }


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Create all of `files` in `folder`, or none. No existing file is touched."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; choose another name for the folder")
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise InputError(
            f"{folder} already has {', '.join(taken)}; nothing was written. Choose another folder"
        )
    written = []
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write(data)
    except BaseException:
        for path in written:
            path.unlink()
        raise
