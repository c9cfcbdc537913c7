"""One check a file; `catalog.py` lists them."""
