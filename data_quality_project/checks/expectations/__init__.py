"""The only importer of Great Expectations."""
