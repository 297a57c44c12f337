"""The command line. It usually runs inside the bridge, so it reaches its user only through a `Terminal`."""
