"""Adding settings to a study file, with its comments and order kept."""

import io
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.util import load_yaml_guess_indent
from yaml import safe_load

from .settings import merge


def edited(text: str, settings: Mapping[str, Any]) -> str:
    """The text of a study file, with `settings` merged in."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10**6
    offset = load_yaml_guess_indent(text)[2] or 0
    yaml.indent(mapping=2, sequence=offset + 2, offset=offset)
    document = yaml.load(text)
    merge(document, _quoted(settings))
    yaml.dump(document, written := io.StringIO())
    return written.getvalue()


def _quoted(value: Any) -> Any:
    """Any text that PyYAML, which reads the file, would take for something else."""
    if isinstance(value, Mapping):
        return {_quoted(key): _quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(item) for item in value]
    is_plain = not isinstance(value, str) or (value.isidentifier() and safe_load(value) == value)
    return value if is_plain else DoubleQuotedScalarString(value)
