"""From a file, compressed or not and in any encoding, to UTF-8."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
from pathlib import Path
from typing import Any

from ...config.errors import InputError
from ...config.reading import ReadOptions
from .limits import MB, require_room

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_SCRIPT = re.compile(rb"([\xb0-\xff])(?!\1)[\xb0-\xff]{3}")
"""No Western word has four accented letters in a row."""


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
    """The text without a byte-order mark, and the encoding that it was in.

    That is the one that the mark or the study names, or else UTF-8, in which a byte that is not valid stands
    for its Windows-1252 character. So one invalid byte changes no other cell.
    """
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark))
    declared = None if options.is_later and _is_plainly_utf8(data) else options.encoding
    encoding = codecs.lookup(next(marked, declared or "utf-8")).name
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = _line(error)
        try:
            text = data.decode(encoding, "windows-1252" if encoding.startswith("utf-8") else "strict")
        except UnicodeDecodeError as error:
            raise _not_text(_line(error), encoding) from None
        encoding = f"utf-8, with Windows-1252 from line {line}"
    if (null := text.find("\0")) >= 0:
        raise _not_text(text.count("\n", 0, null) + 1, encoding.partition(",")[0])
    return text.lstrip("\ufeff").encode(), encoding


def _is_plainly_utf8(data: bytes) -> bool:
    """Whether, of the bytes past ASCII, more are valid UTF-8 than not."""
    valid = len(data.decode(errors="ignore").encode())
    ascii_ = len(data.decode("ascii", "ignore"))
    return valid - ascii_ >= 2 * (len(data) - valid) and not re.search(rb"[\0\x1b]", data)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    text = error.object[error.start : error.end].decode("cp1252", "ignore")
    if len(text) < error.end - error.start or _OTHER_SCRIPT.match(error.object, error.start):
        raise error
    return text, error.end


codecs.register_error("windows-1252", _as_windows_1252)


def _line(error: UnicodeDecodeError) -> int:
    return error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1


def _not_text(line: int, encoding: str) -> InputError:
    return InputError(
        f"It is not a text table in {encoding}: see line {line}. If it is text, give its encoding as "
        "`read.encoding`, as in `read: {encoding: cp1250}`."
    )
