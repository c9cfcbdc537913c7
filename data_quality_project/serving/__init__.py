"""Using a released model: from Python, on a file, and on batches."""
