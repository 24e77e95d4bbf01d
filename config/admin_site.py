"""Django's admin, which lets in only its staff, opened to organisers too."""

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest

from duels.players.models import Player
from duels.services import authority


def _may_enter(user: object) -> bool:
    return isinstance(user, Player) and authority.has(user, authority.ORGANISER)


class SignIn(AdminAuthenticationForm):
    def confirm_login_allowed(self, user: AbstractBaseUser) -> None:
        if not _may_enter(user):
            raise self.get_invalid_login_error()


class Site(admin.AdminSite):
    login_form = SignIn

    def has_permission(self, request: HttpRequest) -> bool:
        return _may_enter(request.user)
