"""Which assets exist and what their GUIDs are, as Unity's AssetDatabase would say."""
