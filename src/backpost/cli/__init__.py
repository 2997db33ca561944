"""The command line. Presentation only: the work is done in the packages below it."""
