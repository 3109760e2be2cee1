"""The rules in a context: exact implications, and associations that mostly hold."""
