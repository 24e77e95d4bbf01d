from django.urls import path

from tournaments.api import entries, feed, live, schedules, tournaments, webhooks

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
    path("feed", feed.Feed.as_view()),
    path("feed/live", feed.FeedLive.as_view()),
    path("webhooks", webhooks.Webhooks.as_view()),
    path("webhooks/<str:id>", webhooks.Webhook.as_view()),
    path("webhooks/<str:id>/enable", webhooks.Enable.as_view()),
    path("webhooks/<str:id>/test", webhooks.Test.as_view()),
    path("webhooks/<str:id>/deliveries", webhooks.Deliveries.as_view()),
    path("webhooks/<str:id>/deliveries/<int:delivery>/send-again", webhooks.SendAgain.as_view()),
]
