"""Everything that can be set is an environment variable: see docs/settings.md."""

from pathlib import Path
from urllib.parse import urlsplit

from causalweb import __version__
from causalweb.embedded.home import home_folder, served_url
from causalweb.environment import Environment

ENVIRONMENT = environment = Environment()
HOME = home_folder()
DATA_FOLDER = environment.folder("CAUSALWEB_DATA")
WORDNET_FOLDER = environment.folder("CAUSALWEB_WORDNET")
PUBLIC_URL = environment.origin("CAUSALWEB_URL", served_url(HOME) or "http://127.0.0.1:8000")
PRIVATE = environment.flag("CAUSALWEB_PRIVATE")
HARVEST_MEMORY_MB = environment.number("CAUSALWEB_HARVEST_MEMORY_MB", 256)
MAX_UPLOAD_MB = environment.number("CAUSALWEB_MAX_UPLOAD_MB", 1000, least=1)
MAX_STATEMENTS = environment.number("CAUSALWEB_MAX_STATEMENTS", 2_000_000)
RATE_LIMIT = environment.number("CAUSALWEB_RATE_LIMIT", 6000)
ENCODER = environment.text("CAUSALWEB_ENCODER")
LM = environment.text("CAUSALWEB_LM")
CHAT_TIMEOUT = environment.number("CAUSALWEB_CHAT_TIMEOUT", 300, least=1)
HF_ENDPOINT = environment.text("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
PROXY = environment.proxy("CAUSALWEB_PROXY", "127.0.0.1")
DEBUG = environment.flag("CAUSALWEB_DEBUG")
SECRET_KEY = environment.secret("CAUSALWEB_SECRET_KEY", HOME / "secret_key")

DATABASES = {
    "default": {
        **environment.database("DATABASE_URL"),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "causalweb.web",
    "causalweb.accounts",
    "causalweb.backups",
    "causalweb.runs",
    "causalweb.datasets",
    "causalweb.networks",
    "causalweb.systems",
    "causalweb.evaluation",
    "causalweb.experiments",
    "explorer",
    "annotate",
    "causalweb.home",
    "causalweb.server",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "causalweb.web.errors.ErrorMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "causalweb.web.refusals.RefusalMiddleware",
    "causalweb.web.repeats.RepeatMiddleware",
    "annotate.middleware.BlindnessMiddleware",
]

ROOT_URLCONF = "causalweb.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "causalweb.web.tags",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "causalweb.web.refusals.form_context",
            ],
        },
    }
]

# A wheel carries the checkout's static/ inside the package. Either is served with no collectstatic.
_PACKAGE = Path(__file__).parent
_PACKED = _PACKAGE / "_static"
STATICFILES_DIRS = [_PACKED if _PACKED.is_dir() else _PACKAGE.parent / "static"]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "accounts:signin"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
ALLOWED_HOSTS = [str(urlsplit(PUBLIC_URL).hostname), "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_FAILURE_VIEW = "causalweb.web.errors.csrf_failure"
# Cookies ignore ports, so Django's usual names would clash with other sites on localhost.
SESSION_COOKIE_NAME = "causalweb_session"
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 365 * 24 * 3600  # sent over https alone
# HSTS for subdomains, and its preloading, would bind other sites of the lab's domain.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # plotly styles its charts inline
        "img-src": ["'self'", "data:", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "causalweb.accounts.access.StaffTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_PARSER_CLASSES": [
        "causalweb.web.parameters.BoundedJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "causalweb.web.pagination.ApiPages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "causalweb.web.errors.api_exception_handler",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "causalweb",
    "DESCRIPTION": "A script signs in with the header `Authorization: Token ...`.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "syntaxHighlight": False, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "causalweb.accounts.tokens.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # its page names the setting
        "django.security.RequestDataTooBig": {"level": "CRITICAL"},  # and this one the limit
        "aiohttp.server": {"level": "CRITICAL"},  # it logs a traceback for each malformed request
    },
}
