"""Fitting and evaluating the models that backpost ships."""
