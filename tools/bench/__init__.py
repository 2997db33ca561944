"""Benchmarks. Each reports a ratio to a baseline timed in the same run."""
