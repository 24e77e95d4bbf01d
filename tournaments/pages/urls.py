from django.urls import path

from tournaments.pages import account, fixtures, hosting, lists, lobby, profile, schedule, tournament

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
    path("tournaments/<str:id>/embed", tournament.embed),
    path("tournaments/<str:id>/qr.svg", tournament.qr_code),
    path("host", hosting.Host.as_view()),
    path("account", account.Account.as_view()),
    path("account/erased", account.erased),
    path("schedules", lists.schedules),
    path("schedules/<str:id>", schedule.page),
]
