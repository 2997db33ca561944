"""The commands. Each reads its arguments, calls the library and prints the result."""
