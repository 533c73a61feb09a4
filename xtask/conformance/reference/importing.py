"""What CPython makes of our `.pyc` files."""

import importlib.util
import json
import os
import py_compile
import subprocess
import sys
import tempfile
from pathlib import Path

# The modules that open a window or a browser, or that need another system.
UNWANTED = {"antigravity", "idlelib", "this", "tkinter", "turtle", "turtledemo"}
IMPORT_ALL = """
import sys
compiled = []
sys.addaudithook(lambda event, about: event == "compile" and compiled.append(about[1]))
imported = 0
for name in sys.argv[1:]:
    try:
        __import__(name)
        imported += 1
    except ImportError:
        pass
print(imported, [path for path in compiled if str(path).endswith(".py")])
"""


def headers(source: bytes) -> str:
    """The header of each invalidation mode, for a source that was last changed at second 1000."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.py")
        path.write_bytes(b"#" + source.hex().encode())
        os.utime(path, (1000, 1000))
        found = []
        for mode in py_compile.PycInvalidationMode:
            py_compile.compile(str(path), doraise=True, invalidation_mode=mode)
            found.append(Path(importlib.util.cache_from_source(path)).read_bytes()[:16].hex())
    return json.dumps(found)


def import_all(prefix: bytes) -> str:
    """Imports the standard library from a cache. Tells how much, and what had to be compiled."""
    names = sorted(sys.stdlib_module_names - UNWANTED)
    command = [sys.executable, "-I", "-S", "-B", "-Wignore", "-Xfrozen_modules=off"]
    command += [f"-Xpycache_prefix={prefix.decode()}", "-c", IMPORT_ALL, *names]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
