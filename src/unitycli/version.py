VERSION = "0.5.0-pre.1"
