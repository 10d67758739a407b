"""Parts that tabs draw with."""
