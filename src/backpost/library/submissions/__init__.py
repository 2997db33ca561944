"""Teams' private links, the series that captains send with them, and public pages."""
