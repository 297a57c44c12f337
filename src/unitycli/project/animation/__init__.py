"""Reads and edits animation clips, Animator Controllers and Animator Override Controllers.

What is read is described in the words and forms that an edit takes, so an asset can be made again from its description.
"""
