"""Input past each stated limit, sent to a server whose processes have 1.5 GB of memory each.

python benchmarks/faults/limits.py

Linux only: the cap is set by prlimit.
"""

import gzip
import io
import re
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from lab import Client, Lab, arguments, check, machine, scratch_lab

CAP = 1_500_000_000
MB = 10**6
UPLOAD_MB, RATE = 50, 300

Case = Callable[[], str]


def expanding(start: bytes, filler: bytes) -> bytes:
    """A few megabytes of gzip that hold more than the cap."""
    return gzip.compress(start) + gzip.compress(filler * (10 * MB // len(filler))) * 200


def expanding_zip(member: str) -> bytes:
    content = io.BytesIO()
    with (
        ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member, "w") as file,
    ):
        for _ in range(CAP // MB):
            file.write(b" " * MB)
    return content.getvalue()


def cases(lab: Lab) -> dict[str, Case]:
    staff = lab.staff()

    def said(method: str, route: str, **options: object) -> Case:
        def send() -> str:
            reply = staff.api(method, route, **options)
            if reply.status_code == 202:
                return staff.ended(reply.json())["error"]
            check(400 <= reply.status_code < 500, f"{reply.status_code} {reply.text:.300}")
            return reply.json()["detail"]

        return send

    def upload(route: str, field: str, name: str, content: bytes) -> Case:
        return said("POST", route, data={"name": "new"}, files={field: (name, content)})

    def json(body: str) -> Case:
        return said("POST", "staff/", data=body, headers={"Content-Type": "application/json"})

    def announce_upload() -> str:
        connection = HTTPConnection("127.0.0.1", lab.port)
        connection.request("POST", "/api/v1/datasets/", headers={"Content-Length": str(10**11)})
        return connection.getresponse().read().decode()

    def measure_ratings() -> str:
        key = staff.ask("POST", "ratings/", files={"file": ("a.csv.gz", ratings)})["key"]
        return said("GET", f"ratings/{key}/findings/agreement/")()

    def flood() -> str:
        visitor = Client(lab.url)
        replies = (visitor.api("GET", "networks/?limit=1") for _ in range(20 * RATE))
        return next((reply.text for reply in replies if reply.status_code == 429), "")

    items = expanding(b"cause,effect\n", b"rain,flood\n")
    ratings = expanding(b"item,judge,label\n", b"1,a,yes\n")
    edges, text = expanding(b"", b"rain\tflood\t1\n"), expanding(b"", b"Rain causes floods.\n")
    extract = "networks/practice/extract/"
    return {
        "an upload of 100 GB": announce_upload,
        "JSON of 40 MB": json(f'"{"a" * 40 * MB}"'),
        "JSON nested 1,000,000 deep": json("[" * MB),
        "a form of 40 MB": said("POST", "staff/", data={"name": "a" * 40 * MB}),
        "a text of 2 MB": said("POST", extract, json={"text": "rain " * 400_000}),
        "a text of 2 MB in the address": said("GET", extract, params={"text": "rain " * 400_000}),
        "a line of 40 MB": upload("datasets/", "files", "a.csv", b"a" * 40 * MB),
        "items that expand to 2 GB": upload("datasets/", "files", "a.csv.gz", items),
        "ratings that expand to 2 GB": measure_ratings,
        "edges that expand to 2 GB": upload("networks/-/import/", "file", "a.tsv.gz", edges),
        "text that expands to 2 GB": upload("networks/-/harvest/", "files", "a.txt.gz", text),
        "a workbook of 1.5 GB": upload("datasets/", "files", "a.xlsx", expanding_zip("a.xml")),
        "a study of 1.5 GB": upload("studies/-/import/", "file", "a", expanding_zip("study.json")),
        "requests without a pause": flood,
    }


def peak_mb(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1000


def main() -> None:
    limits = {"CAUSALWEB_MAX_UPLOAD_MB": str(UPLOAD_MB), "CAUSALWEB_RATE_LIMIT": str(RATE)}
    with scratch_lab(arguments(__doc__).parse_args().port, **limits) as lab:
        lab.command("pair", "rain", "flood")  # loads the starter data, which is not measured
        lab.start(prefix=["prlimit", f"--data={CAP}"])
        processes = {"server": lab.server, "pages": lab.pages(), "worker": lab.worker()}
        unnamed = []
        for name, send in cases(lab).items():
            began = time.perf_counter()
            message = send()
            print(f"{time.perf_counter() - began:5.2f} s  {name}: {message:.200}", flush=True)
            if not re.search(r"(limit|more than|over|at most)\D*\d", message):
                unnamed.append(name)
        print("Peaks in MB:", {name: peak_mb(each.pid) for name, each in processes.items()})
        lab.check_log()
        check(not unnamed, f"no limit is named for {unnamed}")
    print(machine())


if __name__ == "__main__":
    main()
