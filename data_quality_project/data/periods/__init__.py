"""A batch beside the periods that came before it."""
