from django.contrib import admin
from django.contrib.auth import admin as _  # noqa: F401 (registers Group now, so that it can be taken off)
from django.contrib.auth.models import Group

admin.site.site_header = admin.site.site_title = "Blackjack duels"
admin.site.unregister(Group)  # staff can use the whole admin
