"""The screen for a projector. Its widgets exist only while presenting."""
