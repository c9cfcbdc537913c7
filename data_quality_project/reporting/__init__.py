"""Results for people: terminal, HTML and plots."""
