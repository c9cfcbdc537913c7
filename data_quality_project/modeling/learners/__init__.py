"""The two default models. Each sizes a scikit-learn estimator to the table, and guards its inputs."""
