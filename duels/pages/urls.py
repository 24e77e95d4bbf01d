from django.urls import path

from duels.pages import accounts, table

urlpatterns = [
    path("duels/<str:id>", table.duel),
    path("password/<str:uidb64>/<str:token>", accounts.SetPassword.as_view(), name="set-password"),
]
