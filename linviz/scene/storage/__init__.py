"""The stored form of a project: its schema, its conversion to and from Scenes, and its migrations."""
