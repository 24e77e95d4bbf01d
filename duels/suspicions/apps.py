from django.apps import AppConfig


class SuspicionsConfig(AppConfig):
    name = "duels.suspicions"
    verbose_name = "Cheating"
