"""Functions for workers to run. They are here so that a worker can import them without pytest."""

import os
import time

from backpost.errors import ReplayError


def shout(file):
    data = file.read()
    if data == b"refuse":
        raise ReplayError(f"{file}: refused")
    if data == b"fault":
        raise ZeroDivisionError("oops")
    if data == b"crash":
        os._exit(1)
    return data.upper()


def slowly(file):
    time.sleep(0.05)
    return file.read(), os.getpid()
