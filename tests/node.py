"""Packages from npm that some tests run. They are installed beside the Python ones, when first needed."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGES = ["oidc-provider@8.8.1", "openapi-typescript@7.13.0", "typescript@5.9.3"]


def node_modules():
    if not shutil.which("npm") and not os.environ.get("CI"):
        pytest.skip("Install Node.js to run this test.")
    (folder := Path(sys.prefix) / "node").mkdir(exist_ok=True)
    with (folder / "installed").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if " ".join(PACKAGES) not in record.read():
            command = [
                "npm",
                "install",
                "--prefix",
                folder,
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                *PACKAGES,
            ]
            subprocess.run(command, check=True, timeout=600)
            print(*PACKAGES, file=record)
    return folder / "node_modules"
