"""The commands that a group in `commands/` adds to itself, such as those under `league`."""
