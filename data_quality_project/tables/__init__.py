"""Reading tables, typing their columns, and the summaries that checks share."""
