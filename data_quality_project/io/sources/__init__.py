"""One reader for each format. They give cells as they were saved and decide no kinds."""
