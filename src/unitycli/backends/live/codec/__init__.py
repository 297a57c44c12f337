"""Translates ids, hierarchy rows and property values between the Unity package's JSON and the port."""
