"""Bitmaps: 15-bit pixels for Mode 3, or indexes and a palette for Mode 4."""

from gbakit.toolchain.assets.banks import index_colours
from gbakit.toolchain.assets.declaration import Asset
from gbakit.toolchain.assets.listing import Listing
from gbakit.toolchain.assets.picture import CLEAR, load
from gbakit.toolchain.assets.placement import halfwords


def convert(asset: Asset, out: Listing) -> None:
    picture = load(asset)
    width, height = picture.size
    mode = asset.choice("mode", (3, 4), 3)
    out.note(f"a {width}x{height} Mode {mode} bitmap")
    out.constant("width", width)
    out.constant("height", height)
    if mode == 3:
        # The display ignores bit 15, so CLEAR shows as black and code can still skip it.
        out.constant("clear", CLEAR)
        data = halfwords(picture.colours)
    else:
        if width % 2:
            raise asset.error(
                f"{picture.name} is {width} pixels wide, but Mode 4 is written two pixels at "
                f"a time; make it {width + 1}"
            )
        indexed = index_colours(asset, out, picture, bits=8, size=picture.size, piece="screen")
        out.data("palette", halfwords(indexed.palette))
        data = indexed.indexes.tobytes()
    out.data("pixels", data, packed=asset.flag("lz77"))
