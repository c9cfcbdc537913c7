"""Statistics that compare the two sides of a split: rates, distributions, correlations, missing values."""
