"""Running one function over many replays, in processes or on a cluster."""
