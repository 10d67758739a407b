"""The actions that every view has."""
