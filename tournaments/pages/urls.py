from django.urls import path

from tournaments.pages import lobby

urlpatterns = [
    path("", lobby.lobby),
    path("lobby/fragment", lobby.fragment),
]
