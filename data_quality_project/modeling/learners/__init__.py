"""The models. Each is fitted on `TrainingRows` and gives class probabilities or a number."""
