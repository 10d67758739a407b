"""What there is to say about things, as lines of text."""
