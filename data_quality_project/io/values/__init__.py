"""What cells mean: gaps, numbers, booleans and dates, however they are spelled."""
