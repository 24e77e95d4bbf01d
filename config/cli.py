"""`duelctl`: Django's command line, with this project's commands."""

import io
import os
import sys
from importlib.metadata import version

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from ledger import clock

OVERVIEW = """\
usage: duelctl COMMAND [options]

  serve       run the web server, the worker and beat
  demo        play a small tournament with bots, and check its ledger
  player      make accounts, and list, rename, ban or erase them
  name        reserve names that nobody can sign up with, or release them
  tournament  create tournaments, import rosters, run them, decide disputes, export and verify results
  schedule    tournaments that recur
  duel        show one duel, decide about it, or verify a saved one
  bot         compare strategy files offline, or play one on a server
  outage      list, declare and withdraw outages
  webhook     send the site's feed to other servers
  chat        announce tournaments on Discord, Slack, Telegram, Matrix and more
  log         print what operators have done
  ledger      verify the ledger, checkpoint or export it, or rebuild the tables from it
  key         show or replace the key that signs receipts
  backup      save the whole site to one file, even while it runs
  restore     load a backup onto an empty site, on either database

example:
  duelctl serve --port 8000

`duelctl COMMAND --help` explains one. `duelctl help` lists Django's own commands too."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or one review could take every core from the players
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(OVERVIEW)
        return
    if sys.argv[1:] == ["--version"]:
        print(version("blackjack-duels"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal's encoding has every name's letters
    try:
        settings.INSTALLED_APPS  # noqa: B018 (Django would hide a bad setting behind "unknown command")
        clock.follow_database()
        execute_from_command_line(["duelctl", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"duelctl: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
