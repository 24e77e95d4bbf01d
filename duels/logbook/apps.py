from django.apps import AppConfig


class LogbookConfig(AppConfig):
    name = "duels.logbook"
    verbose_name = "Log"
