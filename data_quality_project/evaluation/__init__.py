"""Metrics, intervals, cross-validation and the test score."""
