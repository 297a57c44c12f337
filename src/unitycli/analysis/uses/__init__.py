"""Finds what uses what. Each kind of use is one module here, and one row in `table.KINDS`."""
