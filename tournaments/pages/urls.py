from django.urls import path

from tournaments.pages import lobby, schedule, tournament

urlpatterns = [
    path("", lobby.lobby),
    path("lobby/fragment", lobby.fragment),
    path("tournaments/<str:id>", tournament.page),
    path("tournaments/<str:id>/fragment", tournament.fragment),
    path("schedules/<str:id>", schedule.page),
]
