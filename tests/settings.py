"""The product's settings, away from the user's data. DATABASE_URL and CELERY_BROKER_URL still apply."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="duels-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("DUELS_")]:
    del os.environ[_name]
os.environ["DUELS_DATA_DIR"] = _folder

# Imported from an empty folder, so that the user's own .env is not read.
_here = os.getcwd()
os.chdir(_folder)
from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

os.chdir(_here)

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # a file, so that threads share it
    # Nothing reads this file after a power cut. Real servers under test wait for the disk as usual.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher"
]  # real servers under test use the real one
