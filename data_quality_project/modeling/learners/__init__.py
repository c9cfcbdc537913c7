"""The two default models, each sized to the table, and how they are blended."""
