"""Fetching a package's source distribution, and running its tests.

A request is JSON: a `requirement`, its `tests`, and at times a `root` and a `cache`.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from xml.etree import ElementTree as ET

from downloads import installed, source_archive

PYTEST = "pytest==9.2.0"


def _unpack(suite: dict[str, str], root: Path) -> None:
    archive = source_archive(suite["requirement"])
    with tarfile.open(archive) as members, tempfile.TemporaryDirectory() as scratch:
        members.extractall(scratch, filter="data")
        [top] = Path(scratch).iterdir()
        shutil.copytree(top, root, dirs_exist_ok=True)


def _outcomes(suite: dict[str, str], root: Path) -> str:
    tools = installed(PYTEST)
    report = root / "outcomes.xml"
    options = [f"--junit-xml={report}", "--continue-on-collection-errors"]
    cache = [f"-Xpycache_prefix={suite['cache']}"] if suite.get("cache") else []
    subprocess.run(
        [sys.executable, *cache, "-m", "pytest", *options, suite["tests"]],
        cwd=root,
        env={**os.environ, "PYTHONPATH": f"{root}{os.pathsep}{tools}"},
        stdout=subprocess.DEVNULL,
        check=False,
    )
    outcomes = {
        f"{case.get('classname')}::{case.get('name')}".replace(str(root), ""): next(
            (part.tag for part in case if part.tag in {"failure", "error", "skipped"}), "passed"
        )
        for case in ET.parse(report).iter("testcase")
    }
    return json.dumps(outcomes)


def unpack(request: bytes) -> str:
    """Puts the package's files in `root`."""
    suite = json.loads(request)
    _unpack(suite, Path(suite["root"]))
    return ""


def outcomes(request: bytes) -> str:
    """Each test's outcome, as JSON: for the files in `root`, or else for the package as it is."""
    suite = json.loads(request)
    if "root" in suite:
        return _outcomes(suite, Path(suite["root"]))
    with tempfile.TemporaryDirectory() as root:
        _unpack(suite, Path(root))
        return _outcomes(suite, Path(root))
