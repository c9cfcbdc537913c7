"""Finding rows that are copies of one record."""
