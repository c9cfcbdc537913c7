"""Finding cells that look like errors: detached values, codes for missing, odd combinations, misspellings."""
