"""From a file, compressed or not and in any encoding, to UTF-8."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..options import ReadOptions
from .limits import MB, require_room

SAMPLE_BYTES = 2**16
SAMPLE_LINES = 500
_NOT_CP1252 = re.compile(rb"[\x00\x81\x8d\x8f\x90\x9d]")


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
    if data.isascii() and b"\0" not in data:
        return data, "utf-8"
    encoding = _evident_encoding(data) or options.encoding or _likeliest_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line} is not {encoding} text. Mend it, or set `read: {{encoding: ...}}`."
        ) from None
    if "\0" in text:
        raise InputError("It holds NUL bytes, so it is damaged or is not a text table.")
    return text.lstrip("\ufeff").encode(), encoding


def _evident_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:SAMPLE_BYTES]:
        return None
    text = data.decode(errors="ignore")
    broken = len(data) - len(text.encode())
    sound = len(text) - len(text.encode("ascii", errors="ignore"))
    return "utf-8" if sound >= broken else None  # a stray byte does not make it another encoding


def _likeliest_encoding(data: bytes) -> str:
    """Lone accents and signs fit many code pages, so they are taken for Windows-1252, the commonest."""
    sample = data[:SAMPLE_BYTES]
    if b"\0" not in sample:
        sample = b"\n".join(islice((line for line in data.splitlines() if not line.isascii()), SAMPLE_LINES))
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if 2 * sum(length for length in runs if length <= 2) >= sum(runs) and not _NOT_CP1252.search(sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    if best := from_bytes(sample).best():
        return best.encoding
    raise InputError(
        "It is not a text table in a known encoding. If it is text, set `read: {encoding: ...}`."
    )
