"""What the replay viewer is sent."""
