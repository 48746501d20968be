"""Runs the files of docs/deploy/ on loopback, and restarts Postgres under them.

python benchmarks/faults/production.py

It needs nginx and openssl, and takes four ports from --port up. Only names, paths and ports are
changed in the files. The units' commands are started from here, and not by systemd.
"""

import getpass
import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPSConnection
from pathlib import Path
from ssl import create_default_context

from lab import (
    CAUSALWEB,
    PRACTICE_TEXT,
    Client,
    Judge,
    Lab,
    arguments,
    check,
    check_judgments,
    eventually,
    scratch_lab,
)

from causalweb.embedded.binaries import find_binaries
from causalweb.embedded.owner import Owner

RECIPE = Path(__file__).parents[2] / "docs" / "deploy"


class Postgres:
    """A cluster of the machine's Postgres, with a role for us that is no superuser."""

    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.port, self.owner = folder, port, Owner.of(folder)
        self.programs = find_binaries(self.owner)
        folder.mkdir()
        os.chown(folder, self.owner.uid, self.owner.gid)
        self._run("initdb", "-D", folder, "-U", "postgres", "--encoding=UTF8", "--auth=trust")
        self.start()
        address = ["-h", folder, "-p", port, "-U", "postgres"]
        self._run("createuser", *address, getpass.getuser())
        self._run("createdb", *address, "--owner", getpass.getuser(), "causalweb")

    def start(self) -> None:
        options = f"-p {self.port} -k {self.folder} -h ''"
        self._run("pg_ctl", "start", "-D", self.folder, "-o", options, "-l", self.folder / "pg.log")

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "-D", self.folder)

    def _run(self, program: str, *words: object) -> None:
        ended = self.owner.run(self.programs / program, *map(str, words))
        check(ended.returncode == 0, ended.stderr)


class Deployment:
    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.tls_port, self.plain_port = folder, port + 1, port + 2
        self.url, self.certificate = f"https://localhost:{self.tls_port}", folder / "fullchain.pem"
        self._changes = {
            "/etc/letsencrypt/live/causes.example.org": str(folder),
            "/opt/causalweb/bin/causalweb": shlex.join(CAUSALWEB),
            "/var/lib/causalweb": str(folder / "production"),
            "/var/log/nginx": str(folder),
            "https://causes.example.org": self.url,
            "causes.example.org": "localhost",
            "listen 443": f"listen 127.0.0.1:{self.tls_port}",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "8000": str(port),
        }
        settings = dict(re.findall(r"^(\w+)=(.*)", self._adapted("causalweb.env"), re.MULTILINE))
        self.lab = Lab(folder, port, **settings, PGHOST=f"{folder}/pg", PGPORT=str(port + 3))

    def _adapted(self, name: str) -> str:
        pattern = "|".join(map(re.escape, self._changes))
        return re.sub(pattern, lambda old: self._changes[old[0]], (RECIPE / name).read_text())

    def service(self, name: str) -> list[str]:
        unit = self._adapted(f"causalweb-{name}.service")
        return shlex.split(unit.partition("ExecStart=")[2].partition("\n")[0])

    def nginx(self) -> list[str]:
        certify = (
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
            " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
        )
        subprocess.run(certify.split(), cwd=self.folder, check=True, capture_output=True)
        buffers = "".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        site = self._adapted("nginx.conf")
        whole = f"daemon off; pid nginx.pid; events {{}} http {{ {buffers}\n{site} }}"
        (self.folder / "nginx.conf").write_text(whole)
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        return [program, "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr"]

    @contextmanager
    def running(self, command: list[str]) -> Iterator[subprocess.Popen]:
        with self.lab.log.open("ab") as log:
            process = subprocess.Popen(command, env=self.lab.environment, stdout=log, stderr=log)
        try:
            yield process
        finally:
            process.terminate()
            process.wait()

    def client(self, token: str = "") -> Client:
        client = Client(self.url, token)
        client.verify = str(self.certificate)
        return client


def passed(what: str, holds: object) -> None:
    check(holds, what)
    print(f"ok  {what}", flush=True)


def harvests(staff: Client, name: str) -> bool:
    upload = {"data": {"name": name}, "files": {"files": ("text.txt", PRACTICE_TEXT * 100)}}
    return staff.ended(staff.ask("POST", "networks/-/harvest/", **upload))["state"] == "done"


def use_the_site(site: Deployment) -> None:
    browser, link = site.client(), site.lab.command("signin_link", "admin")["link"]
    page = browser.get(link)
    form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    browser.post(link, form, headers={"Origin": site.url})
    passed("a sign-in link works", browser.get(f"{site.url}/runs/", allow_redirects=False).text)
    passed("cookies are secure", [cookie.secure for cookie in browser.cookies if cookie.secure][1:])
    passed("HSTS is sent", "Strict-Transport-Security" in page.headers)
    style = re.search(r'/static/[^"]+\.css', page.text)
    passed("static files are served", style and browser.get(site.url + style[0]).ok)
    plain = browser.get(f"http://localhost:{site.plain_port}/")
    passed("http leads to https", plain.ok and plain.url.startswith(site.url))
    text = browser.get(f"{site.url}/explore/practice/extract/", params={"text": "λ " * 2500})
    passed("the longest text fits in an address", text.ok)

    trust = create_default_context(cafile=site.certificate)
    upload = HTTPSConnection("localhost", site.tls_port, context=trust)
    upload.request("POST", "/api/v1/networks/-/import/", headers={"Content-Length": "1000000001"})
    passed("too large an upload is told the limit", b"1,000 MB" in upload.getresponse().read())


def restart_postgres(site: Deployment, postgres: Postgres, judge: Judge, link: str) -> None:
    postgres.stop()
    addresses = [link, f"{site.url}/", f"{site.url}/healthz", f"{site.url}/api/v1/networks/"]
    replies = [judge.client.get(address) for address in addresses]
    passed(
        "with Postgres stopped, pages and routes answer 503 and say why",
        all(r.status_code == 503 and "database does not answer" in r.text for r in replies),
    )
    postgres.start()
    began = time.monotonic()
    for _ in range(20):  # more than the server has threads, each with a dead connection
        judge.answer()
    print(f"ok  the next 20 answers were all stored, in {time.monotonic() - began:.1f} s")


def main() -> None:
    port = arguments(__doc__).parse_args().port
    with scratch_lab(port) as laptop, ExitStack() as stack:
        laptop.folder.chmod(0o755)  # under root, Postgres and nginx's workers are other users
        [invited] = laptop.open_study("study", items=50, judges=1)
        laptop.command("backup", laptop.folder / "backup.zip")

        site = Deployment(laptop.folder, port)
        postgres = Postgres(laptop.folder / "pg", port + 3)
        stack.callback(postgres.stop)
        rows = site.lab.command("restore", laptop.folder / "backup.zip")["rows"]
        print(f"ok  {rows:,} rows moved from the embedded database to {postgres.programs}")
        checked = site.lab.attempt("check", "--deploy", "--fail-level", "WARNING")
        passed(
            f"check --deploy: {(checked.stdout + checked.stderr).strip()}", not checked.returncode
        )

        commands = [site.service("web"), site.service("worker"), site.nginx()]
        web, *_ = [stack.enter_context(site.running(command)) for command in commands]
        eventually(lambda: site.client().get(f"{site.url}/healthz").ok, "the site")
        staff = site.client(site.lab.command("api_token", "admin")["token"])
        judge = Judge(site.client(invited["token"]), "study", invited["pseudonym"])
        link = invited["link"].replace("http://127.0.0.1:8000", site.url)
        use_the_site(site)
        passed("a judge's link from before the move works", site.client().get(link).ok)
        passed("the separate worker harvests an upload", harvests(staff, "before"))

        judge.answer()
        restart_postgres(site, postgres, judge, link)
        passed("the worker carries on", harvests(staff, "after"))
        passed("no judgment is lost", check_judgments(staff, [judge]) == 21)

        web.terminate()
        web.wait()
        passed("nginx answers while the site is down", site.client().get(link).status_code == 502)
        logs = "".join(log.read_text() for log in laptop.folder.rglob("*.log"))
        passed("no log holds a token", "judge/[token]" in logs and "cw_" not in logs)
        site.lab.check_log()


if __name__ == "__main__":
    main()
