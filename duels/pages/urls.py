from django.contrib.auth.views import LogoutView
from django.urls import path

from duels.pages import accounts, leaderboard, rulebook, table

urlpatterns = [
    path("duels/<str:id>", table.duel),
    path("signup", accounts.SignUp.as_view()),
    path("login", accounts.SignIn.as_view()),
    path("logout", LogoutView.as_view()),
    path("password", accounts.ChangePassword.as_view()),
    path("password/<str:uidb64>/<str:token>", accounts.SetPassword.as_view(), name="set-password"),
    path("leaderboard", leaderboard.leaderboard),
    path("rules", rulebook.rules),
]
