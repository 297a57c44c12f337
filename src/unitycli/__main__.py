"""Runs the command line as `python -m unitycli`."""

from unitycli.launcher import main

main()
