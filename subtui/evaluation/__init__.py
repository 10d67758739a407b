"""Quality criteria, diagnoses, external measures and pruning."""
