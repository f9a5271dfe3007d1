"""Turns the pictures and sounds that a project's assets.toml declares into assets.s.

Each kind of asset is a module here with `convert(asset: Asset, out: Listing) -> None`. They are
imported only when there is something to convert, so a warm build loads neither Pillow nor numpy.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

from gbakit.base import cache
from gbakit.base.files import write_atomically
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.toolchain.assets.allocation import allocate
from gbakit.toolchain.assets.declaration import DECLARATION, Asset, read_declaration
from gbakit.toolchain.assets.listing import Listing, is_untouched, without_room
from gbakit.toolchain.assets.tiled_files import is_tiled, referred_files
from gbakit.toolchain.messages import BuildFinding

OUTPUT = "assets.s"
#: The module of each kind.
KINDS = {
    "bitmap": "bitmap",
    "hitbox": "hitbox",
    "map": "map",
    "music": "music",
    "palette": "palette",
    "sample": "sample",
    "sprites": "sprite_sheet",
    "tiles": "tile_set",
}


def convert(assets: Sequence[Asset]) -> Listing:
    """The assembly for `assets`, each of which may refer to those before it."""
    # Those that say no place are measured at 0, and converted again if they must then move.
    out = _converted(assets, Listing())
    allocation = allocate(out.footprints)
    if allocation.moves_any():
        out = _converted(assets, Listing(allocation))
    out.allocation = allocation
    out.report += (_no_room(*each) for each in allocation.without_room)
    return out


def _no_room(name: str, option: str) -> str:
    if option == "first_tile":
        return tr("{name}: no tiles are free for it, so it starts at tile 0", name=name)
    return tr("{name}: no palette banks are free for it, so it starts at bank 0", name=name)


def warnings(folder: Path, text: bytes) -> Iterator[Finding]:
    """One for each asset that found no room in the project's assets.s, which has this text."""
    crowded = without_room(text)
    places = {a.name: a.place for a in read_declaration(folder / DECLARATION)} if crowded else {}
    for name, option in crowded:
        yield BuildFinding(
            "asset-without-room",
            "warning",
            places[name],
            _no_room(name, option),
            tr("loading it overwrites another asset"),
            tr(
                "make room; or, if they never show together, give each `{line}`",
                line=f"{option} = 0",
            ),
        )


def _converted(assets: Sequence[Asset], out: Listing) -> Listing:
    for asset in assets:
        kind = asset.choice("kind", list(KINDS))
        out.begin(asset)
        import_module(f"{__name__}.{KINDS[kind]}").convert(asset, out)
        asset.refuse_unused_options()
    return out


def sources(folder: Path, require: Callable[[Path], None] = lambda _: None) -> list[Path]:
    """The folder's assets.toml and the files that it needs; nothing if it has none.

    `require` may refuse a file before it is looked at.
    """
    declaration = folder / DECLARATION
    if not declaration.is_file():
        return []
    files = []
    for asset in read_declaration(declaration):
        if "file" in asset.options:
            require(asset.folder / asset.file_name)
            files += referred_files(asset, require) if is_tiled(asset) else [asset.path]
    return [declaration, *dict.fromkeys(files)]


def converted(folder: Path) -> bytes | None:
    """The project's assets.s, if it has an assets.toml. It is cached under all that went in."""
    inputs = sources(folder)
    if not inputs:
        return None
    if (folder / OUTPUT).is_file() and not is_generated(folder / OUTPUT):
        message = tr(
            "this file was written or changed by hand, but assets.toml makes one of the same name. "
            "To keep yours, rename it and include it by its new name; or else delete it"
        )
        raise InputError(message, name="two-asset-files", place=Place(folder / OUTPUT))
    key = hashlib.sha256()
    for path in (*inputs, *sorted(Path(__file__).parent.glob("*.py"))):
        key.update(hashlib.sha256(path.read_bytes()).digest())
    name = f"assets/{key.hexdigest()[:24]}.bin"
    if (text := cache.read(name)) is None:
        cache.write(name, text := convert(read_declaration(inputs[0])).text())
    return text


def is_generated(path: Path) -> bool:
    """Whether `path` is as the converter wrote it, and so may be written again."""
    return path.is_file() and is_untouched(path.read_bytes())


def refresh(folder: Path) -> None:
    """Bring up to date a generated assets.s that is already in the folder."""
    target = folder / OUTPUT
    text = converted(folder) if is_generated(target) else None
    if text and target.read_bytes().split() != text.split():
        write_atomically(target, text)


def save(listing: Listing, target: Path) -> None:
    """Write the listing, but never over a file that somebody wrote or changed by hand."""
    if target.exists() and not is_generated(target):
        message = tr("this file was written or changed by hand; move it, or choose another -o")
        raise InputError(message, name="would-overwrite", place=Place(target))
    write_atomically(target, listing.text())
