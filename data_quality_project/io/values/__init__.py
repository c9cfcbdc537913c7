"""What cells mean: missing values, numbers, booleans and dates, however they are spelled."""
