"""`python -m linviz`."""

from linviz.cli import main

raise SystemExit(main())
