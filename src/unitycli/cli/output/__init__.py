"""Turns values into text that is safe for a terminal. It knows no tool."""
