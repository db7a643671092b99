"""The window driven by a script: `linviz --self-check`, and the hand that tests and benchmarks borrow."""
