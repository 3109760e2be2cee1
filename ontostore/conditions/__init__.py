"""Conditions on columns, and the rules that are made of them: their meaning, their syntax and their wording."""
