"""What the tools that drive a running Editor share."""
