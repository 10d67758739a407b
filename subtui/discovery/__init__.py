"""Alternative clusterings and their explanations."""
