"""Proves each tournament of a site from its file, and prints what was not checked in each."""

import json
import os

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from tests.tournaments.proofs import proof_of, prove
    from tournaments.models import Tournament
    from tournaments.proof.telling import as_json

    ids = Tournament.objects.values_list("id", flat=True)
    print(json.dumps({id: as_json(prove(proof_of(id)), is_signed=True)["unchecked"] for id in ids}))
