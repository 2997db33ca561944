"""Fuzzing of everything that reads a file. See docs/fuzzing.md."""

# A worker writes a line here after each input, with the stages that the input reached.
TALLY_FILE = "tally.txt"
