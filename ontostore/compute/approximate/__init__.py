"""Approximate ontologies, after Doherty, Grabowski, Łukaszewicz and Szałas.

`placing`, `prediction` and `bounds` serve questions, and load nothing heavier than numpy.
"""
