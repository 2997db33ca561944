"""A match's frames as a table, which can be resampled and turned to one direction of attack."""
