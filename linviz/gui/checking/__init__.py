"""The window driven by a script: `linviz --self-check`, and the mouse that tests and benchmarks use."""
