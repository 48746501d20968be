"""A server on a machine that reaches nothing but a server of our own, which is also its proxy."""

import hashlib
import json
from urllib.request import ProxyHandler, Request, build_opener

from causalweb.core.parsing import pipeline
from tests.processes import CAUSALWEB, serve
from tests.website import conda_package, serving

FROM_OUR_CHANNEL = """
import os
from causalweb import cli
from causalweb.core import conda
from causalweb.core.parsing import pipeline
conda.CHANNEL, pipeline.SHA256 = os.environ["HTTP_PROXY"], os.environ["PIPELINE_HASH"]
pipeline.find_spec = lambda name: None
cli.main()
"""
META = f"site-packages/{pipeline.PACKAGE}/{pipeline.RELEASE}/meta.json"
PACKAGE = conda_package(pipeline.FILE, {META: b"{}"})


def fetch(url, token=None, body=None):
    headers = {"Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Token {token}"
    request = Request(url, body and json.dumps(body).encode(), headers)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read().decode()


def stopped(server):
    server.terminate()
    return server.communicate(timeout=60)[1]


def test_scoring_and_judging_need_no_internet_and_a_later_start_fetches(python, tmp_path):
    with serving() as site:
        offline = {
            **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], site.url),
            **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
            **dict.fromkeys(["XDG_CACHE_HOME", "HF_HOME"], str(tmp_path)),
            "PIPELINE_HASH": hashlib.sha256(PACKAGE).hexdigest(),
        }
        program = ("-c", FROM_OUR_CHANNEL)
        server, address, _ = serve(python, "--no-worker", program=program, **offline)
        site.requests.clear()

        page = fetch(f"{address}explore/practice/try/?cause=Heavy+rain&effect=A+flood")
        assert "/edges/rain/flood/" in page
        options = "--dataset", "practice-choice", "--reveal", "after", "--judges", "a", "--json"
        made = python.run(*CAUSALWEB, "create_study", "offline", *options, **offline)
        [judge] = json.loads(made.stdout)["judges"]
        study = f"{address}api/v1/studies/offline/"
        sheet = json.loads(fetch(f"{study}next/", judge["token"]))
        answer = {"assignment": sheet["assignment"], "answer": "1"}
        assert json.loads(fetch(f"{study}judgments/", judge["token"], answer))["scores"]
        assert site.requests == []
        assert "English pipeline, which could not be fetched from conda-forge" in stopped(server)

        site.files[f"/{pipeline.FILE}"] = PACKAGE
        server, *_ = serve(python, "--no-worker", program=program, **offline)
        assert "could not" not in stopped(server)
        assert (tmp_path / "causalweb" / pipeline.RELEASE / "meta.json").exists()
