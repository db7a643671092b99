"""The Scene, its edits and history, and the project file."""
