"""The models. Each is fitted on `Rows` and gives class probabilities or a number."""
