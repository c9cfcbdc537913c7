"""What a study keeps under `.dq/`: immutable artifacts, and a SQLite journal of what points at them."""
