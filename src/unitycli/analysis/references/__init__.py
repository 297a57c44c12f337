"""Who uses an asset, what an asset uses, and pointing those uses at another asset."""
