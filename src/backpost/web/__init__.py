"""Pages: the one-file report, the web app with its API, and the static league site."""
