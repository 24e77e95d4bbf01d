from django.contrib.auth.views import LogoutView
from django.urls import path

from duels.pages import accounts, app, leaderboard, notifications, provider, rulebook, table

urlpatterns = [
    path("duels/<str:id>", table.duel),
    path("signup", accounts.SignUp.as_view()),
    path("login", accounts.SignIn.as_view()),
    path("logout", LogoutView.as_view()),
    path("password", accounts.ChangePassword.as_view()),
    path("password/<str:uidb64>/<str:token>", accounts.SetPassword.as_view(), name="set-password"),
    path("login/oidc", provider.start),
    path("login/oidc/callback", provider.callback),
    path("login/oidc/name", provider.ChooseName.as_view()),
    path("login/oidc/link", provider.ask_to_link),
    path("login/oidc/unlink", provider.unlink),
    path("forgot", notifications.Forgot.as_view()),
    path("notifications", notifications.Notifications.as_view()),
    path("confirm/<str:key>", notifications.confirm),
    path("unsubscribe/<str:key>", notifications.unsubscribe),
    path("service-worker.js", app.service_worker),
    path("manifest.webmanifest", app.manifest),
    path("leaderboard", leaderboard.leaderboard),
    path("rules", rulebook.rules),
]
