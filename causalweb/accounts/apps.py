from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "causalweb.accounts"

    def ready(self) -> None:
        from causalweb.accounts.actions import ensure_admin
        from causalweb.web import setup

        setup.register("admin user", ensure_admin)
