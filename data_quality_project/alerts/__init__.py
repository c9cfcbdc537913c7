"""Telling people when something is new, worse or recovered."""
