"""Forms of each kind of fault, for `further_faults.py` to plant in real tables."""
