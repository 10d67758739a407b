"""One frozen state, the edits and jobs that give a new one, and its saved form."""
