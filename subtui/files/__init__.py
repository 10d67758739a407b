"""Reading tables; reading and writing clusterings."""
