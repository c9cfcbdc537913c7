"""The measurements behind the leakage checks: what gives the target away, and which rows belong together."""
