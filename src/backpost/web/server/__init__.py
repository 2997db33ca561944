"""The web app and its JSON API, over a library."""
