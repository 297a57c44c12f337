"""Short commands such as `unitycli scene tree`, which are generated from the tools' descriptions."""
