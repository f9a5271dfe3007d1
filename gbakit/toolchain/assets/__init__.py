"""Turns the pictures and sounds that a project's assets.toml declares into assets.s.

Each kind of asset is a module here with `convert(asset: Asset, out: Listing) -> None`. They are
imported only when there is something to convert, so a warm build loads neither Pillow nor numpy.
"""

import hashlib
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from gbakit.errors import InputError
from gbakit.files import cache_folder, read_text, write_atomically
from gbakit.toolchain.assets.declaration import DECLARATION, Asset, read_declaration
from gbakit.toolchain.assets.listing import BANNER, Listing

OUTPUT = "assets.s"
KINDS = ("bitmap", "hitbox", "map", "palette", "sample", "sprites", "tiles")


def convert(assets: Iterable[Asset]) -> Listing:
    """The assembly for `assets`, each of which may refer to those before it."""
    out = Listing()
    for asset in assets:
        kind = asset.choice("kind", KINDS)
        out.begin(asset)
        import_module(f"{__name__}.{kind}").convert(asset, out)
        asset.refuse_unused_options()
    return out


def sources(folder: Path) -> list[Path]:
    """The folder's assets.toml and the files that it names; nothing if it has none."""
    declaration = folder / DECLARATION
    if not declaration.is_file():
        return []
    files = (asset.path for asset in read_declaration(declaration) if "file" in asset.options)
    return [declaration, *dict.fromkeys(files)]


def converted(folder: Path) -> Path | None:
    """A folder in the cache that holds the project's assets.s, named after all that went in."""
    inputs = sources(folder)
    if not inputs:
        return None
    key = hashlib.sha256()
    for path in (*inputs, *sorted(Path(__file__).parent.glob("*.py"))):
        key.update(hashlib.sha256(path.read_bytes()).digest())
    cached = cache_folder() / "assets" / key.hexdigest()[:24]
    if not (cached / OUTPUT).is_file():
        write_atomically(cached / OUTPUT, convert(read_declaration(inputs[0])).text())
    return cached


def is_generated(path: Path) -> bool:
    """Whether `path` is a file that the converter wrote, and so may write again."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return BANNER.encode() in file.readline(len(BANNER) + 8)


def refresh(folder: Path) -> None:
    """Bring up to date a generated assets.s that is already in the folder."""
    target = folder / OUTPUT
    if is_generated(target) and (cached := converted(folder)):
        text = read_text(cached / OUTPUT)
        if read_text(target) != text:
            write_atomically(target, text)


def save(listing: Listing, target: Path) -> None:
    """Write the listing, but never over a file that somebody wrote by hand."""
    if target.exists() and not is_generated(target):
        raise InputError(f"{target} was not written by gbakit asset; move it, or choose another -o")
    write_atomically(target, listing.text())
