"""Splits, folds, fingerprints, duplicates and the profile."""
