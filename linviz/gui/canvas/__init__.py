"""The canvases, and the tools that work on the plane."""
