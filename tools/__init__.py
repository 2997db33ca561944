"""Development tools: the replay writer and the benchmarks. Not installed."""
