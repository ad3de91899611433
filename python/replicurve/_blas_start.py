"""Loads the library so that `ulimit -v` cannot hang it.

OpenBLAS starts a thread on each core as it loads, and each waits for ever if its buffer does not
fit. Under a limit it starts none, and the library adds those that there is room for.
"""

import importlib
import os
import resource

_limits = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
if _limits != {resource.RLIM_INFINITY}:
    _cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(_cores)})
    try:
        importlib.import_module("._core", __package__)
    finally:
        os.sched_setaffinity(0, _cores)
