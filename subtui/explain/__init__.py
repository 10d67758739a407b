"""What sets the clusters of any clustering, or a selection, apart."""
