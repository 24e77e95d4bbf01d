from typing import Any, ClassVar, Literal, get_args

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from duels.players import looks, names

Topic = Literal["turn", "deadline", "invitation", "check_in", "place", "result"]
Role = Literal["player", "organiser", "operator"]
Scope = Literal["read", "play", "manage"]
ROLES: tuple[Role, ...] = get_args(Role)
SCOPES: tuple[Scope, ...] = get_args(Scope)
TOPICS: tuple[Topic, ...] = get_args(Topic)


class PlayerManager(BaseUserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        # PostgreSQL cannot even be asked about a NUL.
        if not username or not username.isprintable():
            raise self.model.DoesNotExist
        return self.get(name_key=names.key(username))

    def create_superuser(self, username: str, password: str | None = None) -> "Player":
        """For Django's `createsuperuser`."""
        player = self.model(is_staff=True)
        player.set_name(username)
        player.set_password(password)
        player.save()
        return player


def validate_username(name: str) -> None:
    if problem := names.problem(name):
        raise ValidationError(problem)
    if ReservedName.objects.filter(digest=looks.digest(name), name="").exists():
        raise ValidationError("This name was taken away for abuse, or looks like one that was.")


class Player(AbstractBaseUser):
    """An account. Events name it by id alone, so it can be renamed or erased with the ledger intact.

    `is_bot` is for the server's own bots, which the worker plays. `is_marked_bot` is for somebody's program,
    which plays through the API. That mark never changes, since its rating was won among marked bots alone.
    """

    username = models.CharField(max_length=names.MAX_LENGTH, unique=True, validators=[validate_username])
    name_key = models.TextField(unique=True, editable=False)
    is_staff = models.BooleanField("operator", default=False)
    is_active = models.BooleanField("may play", default=True)
    is_bot = models.BooleanField("bot", default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    is_organiser = models.BooleanField("organiser", default=False)
    look_key = models.TextField(
        default="", editable=False
    )  # not unique: an operator may give out look-alikes
    is_marked_bot = models.BooleanField("marked bot", default=False, editable=False)

    scope: Scope = "manage"  # of the token that they came with. It is not stored here

    USERNAME_FIELD = "username"
    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        indexes = [
            models.Index(name="bots", fields=["id"], condition=models.Q(is_bot=True)),
            models.Index(name="operators", fields=["id"], condition=models.Q(is_staff=True)),
            models.Index(name="look_alikes", fields=["look_key"]),
        ]

    @property
    def is_erased(self) -> bool:
        return self.username.startswith(names.ERASED)

    @property
    def is_any_bot(self) -> bool:
        return self.is_bot or self.is_marked_bot

    @property
    def kind_of_bot(self) -> str:
        """For operators' lists. It is empty for a person."""
        return "the server's" if self.is_bot else "marked" if self.is_marked_bot else ""

    @property
    def role(self) -> Role:
        return "operator" if self.is_staff else "organiser" if self.is_organiser else "player"

    def set_name(self, username: str) -> None:
        self.username, self.name_key = names.tidy(username), names.key(username)
        self.look_key = looks.key(username)

    # For Django. `services/authority.py` decides who may do what.

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return self.is_active and self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff


class ReservedName(models.Model):
    """A name that an operator has reserved or taken away, with all that look like it."""

    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=names.MAX_LENGTH, help_text="Empty if it was taken away.")

    def __str__(self) -> str:
        return self.name or "A name that was taken away"


class Token(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=100, default="")
    scope = models.CharField(max_length=6, default="manage")
    expires_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"A token of {self.player}"


class PasswordLink(models.Model):
    """A player's latest link. The link itself is not stored: it is this row, signed with the site's key."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="link")
    key = models.CharField(max_length=32, db_index=True, help_text="Of the operation that made it.")
    made_at = models.DateTimeField()
    replaces = models.CharField(max_length=64, help_text="A digest of the password's hash at that time.")
    holders = models.JSONField(default=list, help_text="The ids of the operators who were given it.")

    def __str__(self) -> str:
        return f"The password link of {self.player}"


class Origin(models.Model):
    """Whom a roster made this account for, where it gave a real name. It is shown to nobody."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True, help_text="Of the name and any contact beside it.")

    def __str__(self) -> str:
        return f"The origin of {self.player}"


class Identity(models.Model):
    """What the backend that made this account calls its owner. Only operators see it."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="identity")
    external_id = models.CharField(max_length=255, unique=True)

    def __str__(self) -> str:
        return f"The identity of {self.player}"


class ProviderLogin(models.Model):
    """Who a player is at the OpenID Connect provider. Nothing else ever leads from there to an account."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="provider_login")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_account_for_a_login", fields=["issuer", "subject"])]

    def __str__(self) -> str:
        return f"The login of {self.player}"


class KeptAnswer(models.Model):
    """To a request with an Idempotency-Key. It can be read only with that key and that very request."""

    id = models.CharField(primary_key=True, max_length=64, help_text="A digest of the caller and the key.")
    request = models.CharField(max_length=64, help_text="A digest.")
    at = models.DateTimeField(db_index=True)
    status = models.SmallIntegerField(null=True, help_text="Null while the request is being served.")
    sealed = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return "A kept answer"


class Contact(models.Model):
    """How a player wants to be told of things. Neither address is ever shown, to anyone."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    language = models.CharField(max_length=8, default="en")
    timezone = models.CharField(max_length=64, default="UTC")
    by_push = models.JSONField(help_text="Topics.")
    by_email = models.JSONField(help_text="Topics.")
    address = models.CharField(max_length=254, db_index=True, help_text="Confirmed, and in lower case.")
    unsubscribe_key = models.CharField(max_length=32, db_index=True)
    new_address = models.CharField(max_length=254, help_text="Not yet confirmed.")
    confirm_key = models.CharField(max_length=32, db_index=True)
    asked_at = models.DateTimeField(null=True, help_text="When the new address was given.")
    looking_at = models.CharField(max_length=32, help_text="The duel whose table was last in their sight.")
    looking_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"The contact of {self.player}"


class Subscription(models.Model):
    """One browser's address for Web Push."""

    id = models.CharField(primary_key=True, max_length=32, help_text="From a digest of the endpoint.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    endpoint = models.TextField()
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=32)
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"A subscription of {self.player}"


class PushKey(models.Model):
    """The site's one VAPID key. Every subscription is bound to it, so all machines must share it."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    pem = models.TextField()

    def __str__(self) -> str:
        return "The key for Web Push"


class Notice(models.Model):
    """Something that a player has yet to be told. It is put into words when it is sent, if it still holds."""

    EMAIL = "email"
    CONFIRM, RESET, WELCOME = "confirm", "reset", "welcome"  # the kinds that are no topic

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    route = models.CharField(max_length=32, help_text="`email`, or a subscription's id.")
    kind = models.CharField(max_length=12)
    subject = models.CharField(max_length=32, help_text="The id of a duel or a tournament.")
    at = models.DateTimeField(help_text="Since when it is worth telling.")
    due_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_notice", fields=["player", "route", "kind", "subject"])
        ]

    def __str__(self) -> str:
        return f"A notice for {self.player}"


class Counter(models.Model):
    """How much of a rate limit or a lockout is used up. Losing these rows only forgives."""

    name = models.CharField(primary_key=True, max_length=120)
    used = models.BigIntegerField()
    ends_at = models.BigIntegerField(db_index=True, help_text="In seconds since 1970.")

    def __str__(self) -> str:
        return self.name


def id_of(player: Player | None) -> int | None:
    return player.pk if player else None
