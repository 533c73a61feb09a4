"""The Python side of `Worker`: usage is `serve.py FOLDER MODULE FUNCTION`.

A request is a length and that many bytes. A reply is a flag for a skip, a length and text.
"""

import importlib
import os
import struct
import sys


def main() -> None:
    folder, module, name = sys.argv[1:]
    # The pipes move to new descriptors, out of reach of whatever the function prints or reads.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # The folder comes last, so that no script hides a module of the standard library.
    sys.path.append(folder)
    function = getattr(importlib.import_module(module), name)
    while header := requests.read(8):
        argument = requests.read(int.from_bytes(header, "little"))
        try:
            skipped, text = False, function(argument)
        except Exception as error:
            if type(error).__name__ != "Skip":
                raise
            skipped, text = True, str(error)
        reply = text.encode("utf-8", "backslashreplace")
        replies.write(struct.pack("<?Q", skipped, len(reply)) + reply)
        replies.flush()


if __name__ == "__main__":
    main()
