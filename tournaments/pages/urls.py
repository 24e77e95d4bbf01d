from django.urls import path

from tournaments.pages import fixtures, lists, lobby, profile, schedule, tournament

urlpatterns = [
    path("", lobby.lobby),
    path("lobby/fragment", lobby.fragment),
    path("duels", lists.duels),
    path("players/<str:username>", profile.page),
    path("players/<str:username>/fixtures", fixtures.page),
    path("players/<str:username>/fixtures.ics", fixtures.calendar),
    path("fixtures", fixtures.mine),
    path("tournaments", lists.tournaments),
    path("tournaments/<str:id>", tournament.page),
    path("tournaments/<str:id>/fragment", tournament.fragment),
    path("schedules", lists.schedules),
    path("schedules/<str:id>", schedule.page),
]
