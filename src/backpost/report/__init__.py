"""Every analysis of one replay, gathered into a report."""
