"""The caller's side: starts a bridge, sends it calls, and stops it."""
