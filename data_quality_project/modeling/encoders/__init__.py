"""Turning one category, date or text column into numbers."""
