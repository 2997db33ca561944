"""Whether a match was fair: the audit of its file, and the bot detector."""
