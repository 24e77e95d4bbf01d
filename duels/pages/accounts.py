"""The pages of an account."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpResponse, HttpResponseRedirect

from duels.players import accounts


class SetPassword(PasswordResetConfirmView):
    """Where a password link leads."""

    def form_valid(self, form: Any) -> HttpResponse:
        accounts.reset_password(player=form.user, password=form.cleaned_data["new_password1"])
        login(self.request, form.user)
        return HttpResponseRedirect("/admin/" if form.user.is_staff else "/")
