"""Benchmarks. Each module with a `run(data)` function fills one section of docs/benchmarks.md."""
