"""A small physics simulation that plays a whole match into the writer."""

from tools.writer.simulation.game import Simulation, simulate

__all__ = ["Simulation", "simulate"]
