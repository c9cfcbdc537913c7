"""Finding the subjects and times that a table's rows depend on, and the split that they call for."""
