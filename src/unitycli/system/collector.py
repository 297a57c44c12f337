"""Sets up Python's cycle collector for a process of ours."""

import gc


def collect_garbage_rarely() -> None:
    """Raises the garbage collector's thresholds.

    A scene is millions of objects without cycles, which the default thresholds would scan again and again.
    """
    gc.set_threshold(50_000, 10, 10)
