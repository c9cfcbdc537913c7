"""Adding settings to a study file, with its comments and order kept."""

import io
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.util import load_yaml_guess_indent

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
    """Any text but a plain word, since ruamel.yaml and PyYAML disagree on what else stays text."""
    if isinstance(value, Mapping):
        return {_quoted(key): _quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(item) for item in value]
    return DoubleQuotedScalarString(value) if isinstance(value, str) and not value.isidentifier() else value
