"""Tells what an edit would break in other files, or which unsaved work it would lose."""
