"""From a file, compressed or not and in any encoding, to UTF-8."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ...errors import InputError
from ..options import ReadOptions
from .limits import MB, require_room

UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
"""With these, one code page at most is considered: a guess among several would be wrong in silence."""


def _only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(names) != 1:
            raise InputError(f"The archive holds {len(names)} files. Unpack it and name the table.")
        try:
            return archive.open(names[0])
        except RuntimeError:
            raise InputError("The archive is encrypted or packed in a rare way. Unpack it.") from None


_OPENERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"PK\x03\x04": _only_member,
}


def unpacked(path: Path, magic: bytes, options: ReadOptions) -> bytes:
    size = path.stat().st_size
    opener = next((opener for start, opener in _OPENERS.items() if re.match(start, magic)), None)
    if opener is None:
        require_room(size, options)
        return path.read_bytes()
    with opener(path) as stream:  # measured before it is kept, so that a refusal costs no memory
        while stream.read(MB):
            require_room(stream.tell(), options, packed=size)
        stream.seek(0)
        return stream.read()


def as_utf8(data: bytes, options: ReadOptions) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the encoding that it was in."""
    allowed = [*UNICODE, options.encoding or "cp1252"]
    best = from_bytes(data, cp_isolation=allowed, threshold=1, preemptive_behaviour=False).best()
    if best is None or "\0" in (text := str(best)):
        raise InputError(
            f"It is not a text table in Unicode or {allowed[-1]}. "
            f"If it is text, set `read: {{encoding: ...}}`."
        )
    return text.lstrip("\ufeff").encode(), codecs.lookup(best.encoding).name
