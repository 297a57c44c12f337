"""Brings files into a project: gives them their `.meta` files, and unpacks `.unitypackage` files."""
