"""Known results about cleaning and leakage, reproduced through the product's own components."""
