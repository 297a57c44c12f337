"""Property values between a caller's JSON and the port, for every tool that reads or sets one."""
