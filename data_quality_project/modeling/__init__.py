"""Everything that learns from training rows."""
