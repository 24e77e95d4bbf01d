"""The form with which any player creates a small tournament, on a site that allows it."""

import hashlib
import secrets
from contextlib import suppress
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _
from django.views.generic import FormView

from duels.logbook import entries as log
from duels.logbook import references
from duels.pages.accounts import refused
from duels.pages.refusals import RefusableForm
from duels.players.models import Player
from duels.rules.refusals import Refusal
from duels.services import operations
from tournaments import layout
from tournaments.rules.reading import MAX_NAME_LENGTH
from tournaments.services import entries, hosting, setup

FORMATS = ("single_elimination", "double_elimination", "swiss", "round_robin")


class NewTournament(RefusableForm):
    key = forms.RegexField("^[0-9a-f]{32}$", widget=forms.HiddenInput, initial=lambda: secrets.token_hex(16))
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    format = forms.ChoiceField(choices=lambda: [(format, layout.format_name(format)) for format in FORMATS])
    max_players = forms.IntegerField(min_value=2, max_value=hosting.MAX_PLAYERS, initial=8)
    entry_code = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    plays = forms.BooleanField(required=False, initial=True)


class Host(LoginRequiredMixin, FormView[NewTournament]):
    template_name = "tournaments/host.html"
    form_class = NewTournament

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.PLAYER_TOURNAMENTS:
            raise Http404
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: NewTournament) -> HttpResponse:
        host, given = self.request.user, form.cleaned_data
        assert isinstance(host, Player)
        fields = {"name": given["name"], "max_players": given["max_players"], "rated": False}
        fields |= {"stages": [{"format": given["format"]}], "entry_code": given["entry_code"] or None}
        try:
            id = _create_once(fields, host, given["key"])
        except Refusal as refusal:
            if refusal.code != "too_many_tournaments":
                return refused(self, form, refusal)
            form.add_error(None, _("You host enough tournaments already. Finish or cancel one."))
            return self.form_invalid(form)
        if given["plays"]:
            with suppress(Refusal):  # the form was sent again, and play has begun since
                entries.enter(tournament_id=id, players=[host], by=host, entry_code=given["entry_code"])
        return HttpResponseRedirect(f"/tournaments/{id}")


def _create_once(fields: dict[str, Any], host: Player, form_key: str) -> str:
    """The same form sent twice, as by a double click, leads to one tournament."""
    key = hashlib.sha256(repr((host.pk, form_key, fields)).encode()).hexdigest()[:32]
    made, create = log.newest().filter(key=key), partial(setup.create, fields=fields, by=host)
    try:
        operations.confirm(create, told=operations.preview(create), key=key)
    except Refusal:
        if not made.exists():
            raise
    [(_kind, id)] = references.found_in([made.get().about])
    return id
