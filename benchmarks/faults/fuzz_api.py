"""schemathesis over the OpenAPI description: no 500, no traceback, and replies as described.

pip install schemathesis
python benchmarks/faults/fuzz_api.py [--examples 50] [--seed 0] [--only REGEX]

Random names would only ever meet a 404, so most are swapped for names of things that exist.
"""

import random
import re
from collections import Counter
from importlib import resources
from typing import Any

import hypothesis
import schemathesis
from lab import PRACTICE_TEXT, Client, Judge, Lab, arguments, check, scratch_lab
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import response_schema_conformance

# These would download public benchmarks, or a parser.
LEFT_OUT = re.compile(r"POST .*/(catalog/\{key\}|benchmarks/\{key\}|paper|experiments/.*)/$")
# What ends or removes things comes last, so that the rest has them to work on.
LAST = re.compile("^(DELETE|PATCH) |/(state|exclude|link|cancel)/$")
REAL_SHARE = 0.9
# Values at the edges of Python, numpy and Postgres, which a schema's types do not suggest.
EXTREMES = [2**31, 2**63, 10**400, -1, 0, 1e308, 1e-320, "nan", "inf", " ", "%", "²", "a" * 3000]
# Values that only make sense together, by the end of the route. Half of its requests get them.
PAIR = {"cause": "rain", "effect": "flood"}
FITTING = {
    **dict.fromkeys(["chains/", "explanation/", "scores/"], PAIR),
    "compare/": {"other": "starter"},
    "direction-sample/": {"dataset": "practice-direction", "size": 4},
    "disagreements/": {"dataset": "practice-choice", "systems": ["cs", "p-effect"]},
    "reopen/": {"item": "1"},
    "settle/": {"item": "1"},
}

ITEMS = (resources.files("causalweb.datasets") / "practice" / "choice.tsv").read_bytes()
RATINGS = b"item,judge,label\n1,a,1\n1,b,1\n2,a,2\n2,b,1\n3,a,2\n3,b,2\n"


class World:
    """A site with one of everything, and for each parameter some values that name those things."""

    def __init__(self, lab: Lab, draw: random.Random) -> None:
        self.draw, self.staff = draw, lab.staff()
        ask = self.staff.ask
        options = ["--dataset", "practice-choice", "--per-item", 3, "--judges", *"abc"]
        *early, self.judge = lab.command("create_study", "study", *options)["judges"]
        for invited in early * 20:
            Judge(Client(lab.url, invited["token"]), "study", "").answer()
        sheet = Client(lab.url, self.judge["token"]).ask("GET", "studies/study/next/")
        run = self.staff.ended(ask("POST", "evaluations/", json={"datasets": ["practice-choice"]}))
        ratings = ask("POST", "ratings/", files={"file": ("ratings.csv", RATINGS)})
        link = ask("POST", "studies/study/shared-link/")["link"]
        ask("POST", "staff/", json={"name": "colleague"})
        terms, results = ["rain", "flood", "storm", "fire"], run["result"]["results"]
        datasets = [f"practice-{kind}" for kind in ("choice", "choice", "direction", "pair")]
        self.values: dict[str, list[Any]] = {
            **dict.fromkeys(["term", "other", "cause", "effect"], terms),
            **dict.fromkeys(["dataset", "datasets/name", "evaluations/name"], datasets),
            "network": ["practice"],
            "networks/name": ["practice"],
            "answer": ["1", "2"],
            "assignment": [sheet["assignment"]],
            "datasets": [[name] for name in datasets],
            "evaluations/id": results,
            "networks": [["practice"], ["practice", "practice"]],
            "number": [1, 2],
            "page": [1],
            "part": ["agreement", "consensus", "systems", "methods"],
            "position": [0, 1, 2],
            "ratings/key": [ratings["key"]],
            "ratings/name": ["agreement"],
            "results": [results[:1], results[:2], results],
            "runs/id": [run["id"]],
            "staff/name": ["colleague"],
            "studies/name": ["long.csv", "wide.xlsx", "archive.zip", "agreement", "agreement"],
            "studies/slug": ["study"],
            "systems": [["cs"], ["cs", "p-effect"]],
            "token": [link.split("/")[-2]],
            "ending": ["csv", "tsv", "tex", "xlsx", "cwn"],
        }
        self.files = {
            "datasets/": ("items.tsv", ITEMS),
            "answers/": ("answers.txt", b"".join(b"%d 1 0\n" % n for n in range(1, 31))),
            "ratings/": ("ratings.csv", RATINGS),
            "harvest/": ("text.txt", PRACTICE_TEXT[:2000]),
            "networks/-/import/": ("edges.tsv", b"rain\tflood\t3\nstorm\tflood\t1\n"),
            "studies/-/import/": (
                "study.zip",
                self.staff.api("GET", "studies/study/export/archive.zip/").content,
            ),
        }
        self.tokens = {True: self.judge["token"], False: lab.token}

    def send(self, case: Any) -> Any:
        app = case.path.split("/")[3]
        self._swap(case.path_parameters, f"{app}/")
        self._swap(case.query)
        self._swap(case.body)
        sent = case.query if case.method == "GET" else case.body
        if isinstance(sent, dict) and self.draw.random() < 0.5:
            sent.update(FITTING.get(case.path.split("/")[-2] + "/", {}))
        values = self.draw.choice([sent, case.path_parameters])
        if values and isinstance(values, dict) and self.draw.random() < 0.4:
            values[self.draw.choice(list(values))] = self.draw.choice(EXTREMES)
        is_judge = "judging" in case.operation.tags
        options = {"headers": {"Authorization": f"Token {self.tokens[is_judge]}"}, "timeout": 300}
        upload = next((file for end, file in self.files.items() if case.path.endswith(end)), None)
        if upload and case.method == "POST" and isinstance(case.body, dict):
            fields = {k: v for k, v in case.body.items() if k not in ("file", "files")}
            file = (upload[0], self._damaged(upload[1]))
            options |= {"data": fields, "files": {"file": file, "files": file}}
        return case.call(session=self.staff, allow_redirects=False, **options)

    def _swap(self, values: object, prefix: str = "") -> None:
        if not isinstance(values, dict):
            return
        for key in values:
            real = self.values.get(prefix + key) or self.values.get(key)
            if self.draw.random() < REAL_SHARE and (real or key in ("name", "slug")):
                values[key] = self.draw.choice(real or [f"new{self.draw.getrandbits(32)}"])

    def _damaged(self, content: bytes) -> bytes:
        at = self.draw.randrange(len(content))
        changed = content[:at] + self.draw.randbytes(1) + content[at + 1 :]
        return self.draw.choice([content, content[:at], changed])


def fuzz(operation: Any, world: World, examples: int, seed: int) -> tuple[Counter, set[str]]:
    statuses: Counter[int] = Counter()
    problems: dict[str, str] = {}
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(hypothesis.strategies.one_of(modes))
    def send(case: Any) -> None:
        reply = world.send(case)
        statuses[reply.status_code] += 1
        try:
            case.validate_response(reply, checks=[not_a_server_error, response_schema_conformance])
        except FailureGroup as group:
            sent = f"{reply.request.url:.300} {reply.request.body!s:.300}"
            problems.update({f"{f.title}: {f.message:.200}": sent for f in group.exceptions})

    send()
    return statuses, {f"{problem}\n    {sent}" for problem, sent in problems.items()}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--examples", type=int, default=50, help="for each operation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for operations, such as 'GET .*runs'")
    options = parser.parse_args()
    with scratch_lab(options.port, CAUSALWEB_RATE_LIMIT="0", HF_HUB_OFFLINE="1") as lab:
        lab.start()
        world = World(lab, random.Random(options.seed))
        schema = schemathesis.openapi.from_url(f"{lab.url}/api/v1/schema/", timeout=300)
        operations = [found.ok() for found in schema.get_all_operations()]
        operations.sort(key=lambda op: (bool(LAST.search(op.label)), op.method == "delete"))
        sent = reached = failed = tried = 0
        for operation in operations:
            if LEFT_OUT.search(operation.label) or not re.search(options.only, operation.label):
                continue
            logged = lab.log.stat().st_size
            statuses, problems = fuzz(operation, world, options.examples, options.seed)
            print(operation.label, dict(sorted(statuses.items())), *problems, sep="\n  ")
            print(lab.log.read_bytes()[logged:][-1500:].decode(errors="replace"), end="")
            tried, sent, failed = tried + 1, sent + statuses.total(), failed + bool(problems)
            reached += min(statuses) < 300
        for run in world.staff.ask("GET", "runs/?limit=1000")["results"]:
            world.staff.ended(run)
        print(f"{sent:,} requests to {tried} operations, of which {reached} also succeeded.")
        lab.check_log()
        check(not failed, f"{failed} operations")


if __name__ == "__main__":
    main()
