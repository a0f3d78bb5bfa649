import gc

import pytest


@pytest.fixture
def no_gc_callbacks():
    """Python drops an interrupt that lands in a callback of the garbage collector, as Hypothesis has.

    So do the weak references to what earlier tests left behind.
    """
    gc.collect()
    callbacks = gc.callbacks[:]
    gc.callbacks.clear()
    yield
    gc.callbacks[:] = callbacks
