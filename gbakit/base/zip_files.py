"""Writing a zip whose bytes depend only on its files."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo


def zipped(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    """A file that starts with #! can be run. Each version of zlib may compress differently."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = ZipInfo(name)
            info.create_system = 3  # Unix, whose modes these are
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, ZIP_DEFLATED if compress else ZIP_STORED)
    return buffer.getvalue()
