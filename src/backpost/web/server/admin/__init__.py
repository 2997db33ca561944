"""The pages with which an admin runs a league. They only present: the library does the work."""
