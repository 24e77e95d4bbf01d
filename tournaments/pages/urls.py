from django.urls import path

from tournaments.pages import lists, lobby, profile, schedule, tournament

urlpatterns = [
    path("", lobby.lobby),
    path("lobby/fragment", lobby.fragment),
    path("duels", lists.duels),
    path("players/<str:username>", profile.page),
    path("tournaments", lists.tournaments),
    path("tournaments/<str:id>", tournament.page),
    path("tournaments/<str:id>/fragment", tournament.fragment),
    path("schedules", lists.schedules),
    path("schedules/<str:id>", schedule.page),
]
