"""The bundle's program."""

from linviz.cli import main

raise SystemExit(main())
