from django.urls import path

from duels.api import games, live, notifications, players, receipts, tables, tokens

urlpatterns = [
    # First, because it is most of the traffic and routes are tried in order.
    path("duels/<str:id>/actions", games.Actions.as_view()),
    path("duels/<str:id>/start", games.Start.as_view()),
    path("duels/<str:id>/games/<str:username>", games.Game.as_view()),
    path("duels/<str:id>/review", games.Review.as_view()),
    path("duels", tables.Duels.as_view()),
    path("duels/quick", tables.Quick.as_view()),
    path("duels/<str:id>", tables.Duel.as_view()),
    path("duels/<str:id>/join", tables.Join.as_view()),
    path("duels/<str:id>/decline", tables.Decline.as_view()),
    path("duels/<str:id>/cancel", tables.Cancel.as_view()),
    path("duels/<str:id>/rematch", tables.Rematch.as_view()),
    path("duels/<str:id>/ledger", tables.Ledger.as_view()),
    path("duels/<str:id>/receipt", receipts.DuelReceipt.as_view()),
    path("site", receipts.ThisSite.as_view()),
    path("duels/<str:id>/away", games.Away.as_view()),
    path("duels/<str:id>/replay", games.Replay.as_view()),
    path("duels/<str:id>/live", live.Live.as_view()),
    path("players", players.Players.as_view()),
    path("players/<str:username>", players.Profile.as_view()),
    path("players/<str:username>/ratings", players.Ratings.as_view()),
    path("leaderboard", players.Leaderboard.as_view()),
    path("tokens", tokens.Tokens.as_view()),
    path("tokens/current", tokens.Current.as_view()),
    path("me/tokens", tokens.Mine.as_view()),
    path("me/tokens/<str:id>", tokens.OneOfMine.as_view()),
    path("me/password", players.Password.as_view()),
    path("me/notifications", notifications.Notifications.as_view()),
    path("me/email", notifications.Email.as_view()),
    path("me/subscriptions", notifications.Subscriptions.as_view()),
    path("me/subscriptions/<str:id>", notifications.Subscription.as_view()),
    path("duels/<str:id>/looking", notifications.Looking.as_view()),
]
