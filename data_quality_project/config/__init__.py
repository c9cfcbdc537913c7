"""The study file and its options, the workspace, and errors."""
