"""Sources, parsing, column kinds and writing."""
