"""A Match to frozen results, one module a subject."""
