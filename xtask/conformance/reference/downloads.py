"""Packages that pip fetches once, and that stay outside the project."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

STORE = Path(os.environ.get("PYAST_DOWNLOADS") or Path(__file__).parents[3] / "target/downloads")


def _fetched(requirement: str, *arguments: str) -> Path:
    """Has pip fill a folder. An interrupted run leaves no folder of that name."""
    folder = STORE.absolute() / requirement
    if not folder.exists():
        STORE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=STORE) as scratch:
            partial = Path(scratch, "partial")
            pip = [sys.executable, "-m", "pip", "--quiet", *arguments, str(partial), requirement]
            subprocess.run(pip, check=True)
            # Another process may have been quicker.
            if not folder.exists():
                partial.rename(folder)
    return folder


def installed(requirement: str) -> Path:
    """The folder to import a release and its dependencies from."""
    return _fetched(requirement, "install", "--root-user-action=ignore", "--target")


def source_archive(requirement: str) -> Path:
    """A release's source distribution."""
    name = requirement.partition("==")[0]
    [archive] = _fetched(
        requirement, "download", "--no-deps", "--no-binary", name, "--dest"
    ).iterdir()
    return archive
