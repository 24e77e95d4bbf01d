"""With nothing set, everything works from one data folder. docs/settings.md lists the variables."""

from urllib.parse import urlsplit

import django_stubs_ext

from config import environment as env
from duels.rules.settings import Rules

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments

# The game

RULES = Rules(
    game_seconds=env.number("DUELS_GAME_SECONDS", Rules().game_seconds),
    start_seconds=env.number("DUELS_START_SECONDS", Rules().start_seconds),
)
INVITE_SECONDS = env.number("DUELS_INVITE_SECONDS", 600)
AWAY_SECONDS = env.number("DUELS_AWAY_SECONDS", 60)
OUTAGE_SECONDS = env.number("DUELS_OUTAGE_SECONDS", 60, least=2)
SIGNUP_OPEN = env.choice("DUELS_SIGNUP", "open", "closed") == "open"
RATE_LIMITS = env.choice("DUELS_RATE_LIMITS", "on", "off") == "on"

# Storage

DATA_DIR = env.data_dir()
SECRET_KEY = env.secret_key(DATA_DIR)
LOCK_TIMEOUT_SECONDS = 10
DATABASES = {"default": env.database(DATA_DIR, LOCK_TIMEOUT_SECONDS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = env.broker_url()
BROKER_IS_EMBEDDED = BROKER_URL.startswith("memory:")

# The address

PUBLIC_URL_IS_SET = bool(env.public_url())
PUBLIC_URL = env.public_url() or env.served_url(DATA_DIR)
ALLOWED_HOSTS = [env.host_of(PUBLIC_URL), "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
IS_HTTPS = urlsplit(PUBLIC_URL).scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = IS_HTTPS
SECURE_SSL_REDIRECT = IS_HTTPS  # only what a trusted proxy calls plain http: see config/proxies.py
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)/?$"]
SECURE_HSTS_SECONDS = 365 * 86_400 if IS_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = IS_HTTPS
PROXIES = env.number("DUELS_PROXIES", 0, least=0, most=10)
MAX_BODY_BYTES = 64 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * MAX_BODY_BYTES  # for the fields that come with a roster

PLAYER_TOURNAMENTS = env.choice("DUELS_PLAYER_TOURNAMENTS", "off", "on") == "on"
OIDC = env.provider(is_signup_open=SIGNUP_OPEN)

# Sending

WEBHOOKS_PRIVATE = env.choice("DUELS_WEBHOOKS_PRIVATE", "off", "on") == "on"
SENDS_MAIL = bool(env.text("EMAIL_URL"))
vars().update(env.mail())
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.sender(PUBLIC_URL)

# Django

DEBUG = False
ROOT_URLCONF = "config.urls"
APPEND_SLASH = False
USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("it", "Italiano")]
LANGUAGE_COOKIE_AGE = 365 * 86_400
LANGUAGE_COOKIE_SAMESITE = "Lax"
FORMAT_MODULE_PATH = "config.formats"
INSTALLED_APPS = [
    "config",
    "tournaments",
    "duels",
    "duels.players",
    "duels.logbook",
    "duels.suspicions",
    "ledger",
    "ledger.outbox",
    "config.admin_app.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "config.proxies.client",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.middleware.site",
    "config.middleware.token_calls",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "duels.web.sessions.sliding",
    "config.middleware.PageLimits",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["duels.pages.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # serves each app's own folder, so there is no collectstatic step

AUTH_USER_MODEL = "players.Player"
AUTHENTICATION_BACKENDS = ["duels.players.backend.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "/login", "/", "/"
PASSWORD_RESET_TIMEOUT = 7 * 86_400

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "config.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},  # a refused request is no news
        "apprise": {"level": "CRITICAL"},  # its warnings can quote a chat's secret URL
        **{app: {"level": "INFO"} for app in ("config", "tournaments", "duels")},
    },
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["duels.web.throttles.Throttle"],
    "EXCEPTION_HANDLER": "duels.web.problems.exception_handler",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Blackjack duels",
    "DESCRIPTION": "Two players, the same cards, and every result provable from the ledger.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": ["duels.web.schema.add_shapes"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
