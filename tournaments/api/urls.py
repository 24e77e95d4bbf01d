from django.urls import path

from tournaments.api import entries, live, schedules, tournaments

urlpatterns = [
    path("me", tournaments.Me.as_view()),
    path("me/live", live.Me.as_view()),
    path("live", live.Several.as_view()),
    path("tournaments", tournaments.Tournaments.as_view()),
    path("tournaments/<str:id>", tournaments.Tournament.as_view()),
    path("tournaments/<str:id>/start", tournaments.Start.as_view()),
    path("tournaments/<str:id>/matches", tournaments.Matches.as_view()),
    path("tournaments/<str:id>/standings", tournaments.Standings.as_view()),
    path("tournaments/<str:id>/ledger", tournaments.Ledger.as_view()),
    path("tournaments/<str:id>/live", live.Tournament.as_view()),
    path("tournaments/<str:id>/entries", entries.Entries.as_view()),
    path("tournaments/<str:id>/enter", entries.Enter.as_view()),
    path("tournaments/<str:id>/play", entries.Play.as_view()),
    path("tournaments/<str:id>/withdraw", entries.Withdraw.as_view()),
    path("tournaments/<str:id>/check-in", entries.CheckIn.as_view()),
    path("schedules", schedules.Schedules.as_view()),
    path("schedules/<str:id>", schedules.Schedule.as_view()),
    path("schedules/<str:id>/standings", schedules.Season.as_view()),
]
