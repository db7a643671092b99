"""The bundle's program."""

from multiprocessing import freeze_support

from linviz.cli import main

freeze_support()  # SPSS and Stata files are read in another process
raise SystemExit(main())
