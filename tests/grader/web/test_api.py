import hashlib
import hmac
import json
import os
import signal
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import sqlalchemy as sql

from grader.errors import GraderError
from grader.web.service import database
from grader.web.service.core import Service
from grader.web.service.jobs import Jobs, NewJob
from grader.web.service.settings import LabSettings, Settings
from grader.web.service.worker import MOST_TRIES
from tests.commands import RIGHT_TOY, grader
from tests.grader.sandbox.probes import children
from tests.grader.web.running import TOY_ONLY, finished, serve, submit, until


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("home"), "largest_upload_mb = 1\n" + TOY_ONLY) as running:
        yield running


@pytest.fixture
def api(service):
    with service.client() as client:
        yield client


def test_a_job_goes_from_upload_to_report(api):
    answer = submit(api, RIGHT_TOY.replace(" / len(x)", ""), student="<b>Žofie")
    assert answer.status_code == 202
    job = finished(api, answer.json()["id"])
    assert (job["state"], job["result"]["score"]) == ("done", 4)
    page = api.get(answer.headers["location"] + "/report").text
    assert "never divide" in page
    assert "&lt;b&gt;Žofie" in page


def test_several_files_are_one_submission(api):
    files = [("file", ("main.py", "from h import *")), ("file", ("C:\\x\\h.py", RIGHT_TOY))]
    answer = api.post("/api/jobs", data={"lab": "toy", "student": "s"}, files=files)
    assert finished(api, answer.json()["id"])["result"]["score"] == 6


def test_work_that_cannot_be_read_fails_and_is_no_zero(api):
    job = finished(api, submit(api, "broken", name="a.zip").json()["id"])
    assert (job["state"], job["result"]["score"]) == ("failed", None)


def test_an_idempotency_key_names_one_request(api):
    key = {"Idempotency-Key": "k"}
    assert submit(api, "1", **key).json()["id"] == submit(api, "1", **key).json()["id"]
    assert submit(api, "2", **key).status_code == 409
    assert submit(api, "1").json()["id"] != submit(api, "1").json()["id"]


@pytest.mark.parametrize("token", [None, "wrong", "test-toke"])
def test_only_the_health_check_is_open(service, api, token):
    id = submit(api, "").json()["id"]
    with service.client(token) as stranger:
        assert stranger.get("/health").status_code == 200
        assert submit(stranger, "").status_code == 401
        for path in (f"/api/jobs/{id}", f"/api/jobs/{id}/report", "/openapi.json", "/docs", "/"):
            assert stranger.get(path).status_code == 401
        for start in ("/lti/%2e%2e", "/lti/..%2f", "/health/%2e%2e", "/health%0a", "/%2flti"):
            assert stranger.get(f"{start}/api/jobs/{id}").status_code in (401, 404)


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"lab": "../toy"}, 422),
        ({"student": ""}, 422),
        ({"student": "a\0b"}, 422),
        ({"name": ".."}, 422),
        ({"source": bytes(2**21)}, 413),
    ],
)
def test_a_bad_request_is_refused(api, request_, status):
    assert submit(api, **{"source": ""} | request_).status_code == status


def test_a_body_of_undeclared_length_is_cut_off(api):
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    answer = api.post("/api/jobs", content=iter([start, *[bytes(2**16)] * 20]), headers=headers)
    assert answer.status_code == 413


def test_openapi_describes_the_job(api):
    schema = api.get("/openapi.json").json()
    assert {"/api/jobs", "/api/jobs/{id}", "/api/jobs/{id}/report"} < schema["paths"].keys()
    assert "carried_forward" in schema["components"]["schemas"]["TaskResult"]["properties"]
    assert api.get("/api/jobs/unknown").status_code == 404


def test_student_code_cannot_read_the_database(service, api):
    source = f"def mean(x):\n    open({str(service.home / 'service.db')!r}, 'rb')"
    [mean, *_] = finished(api, submit(api, source).json()["id"])["result"]["tasks"]
    assert "PermissionError" in mean["failed_call"]["traceback"]


def test_a_dead_warm_interpreter_is_replaced(service, api):
    [interpreter] = children(service.process.pid)
    os.kill(interpreter, signal.SIGKILL)
    assert finished(api, submit(api, RIGHT_TOY).json()["id"])["result"]["score"] == 6


def test_a_job_for_a_withdrawn_lab_waits_between_tries_and_then_fails(tmp_path):
    withdrawn = Settings(labs={"old": LabSettings()}, lease_seconds=0)
    store = database.Database(f"sqlite:///{tmp_path}/service.db")
    jobs = Jobs(store, withdrawn, lambda _: None)
    waiting, last = (jobs.submit(NewJob("old", "s", "a.py", b"")).id for _ in range(2))
    store.write(database.jobs.update().filter_by(id=last).values(tries=MOST_TRIES - 1))
    with serve(tmp_path, f"lease_seconds = 600\n{TOY_ONLY}") as running, running.client() as api:
        job = finished(api, last)
        assert (job["state"], job["result"]["score"]) == ("failed", None)
        assert "service.toml" in api.get(f"/api/jobs/{last}/report").text
        until(lambda: running.log.count(f"{waiting} will be tried again") >= 2)
        finished(api, submit(api, RIGHT_TOY).json()["id"])  # It was behind any third try.
        assert jobs.find(waiting).tries == 2


def test_with_nothing_set_a_private_token_is_made_and_both_labs_are_offered(tmp_path):
    with serve(tmp_path, "", GRADER_API_TOKEN="") as running:
        token = tmp_path / "api-token"
        assert stat.S_IMODE(token.stat().st_mode) == 0o600
        assert token.read_text() not in running.log
        client = running.client(token.read_text())
        source = "def estimate_prior(label, labels):\n    return (labels == label).mean()"
        for lab in ("mle", "parzen"):
            assert finished(client, submit(client, source, lab=lab).json()["id"])["result"]["score"]
    assert running.process.returncode == 0


def test_a_signed_callback_is_repeated_until_it_arrives(tmp_path):
    calls = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(503 if len(calls) == 1 else 204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        settings = f"callback_url = 'http://127.0.0.1:{receiver.server_port}/'\n{TOY_ONLY}"
        with serve(tmp_path, settings, GRADER_CALLBACK_SECRET="secret") as running:
            id = submit(running.client(), RIGHT_TOY).json()["id"]
            until(lambda: len(calls) == 2)
        receiver.shutdown()
    headers, body = calls[1]
    signed = hmac.new(b"secret", headers["Grader-Timestamp"].encode() + b"." + body, hashlib.sha256)
    assert headers["Grader-Signature"] == f"sha256={signed.hexdigest()}"
    assert (json.loads(body)["id"], json.loads(body)["result"]["score"]) == (id, 6)
    assert "GRADER_CALLBACK_SECRET" in grader("serve", "--home", tmp_path, expect=2).stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GRADER_REDIS_URL", "localhost:6379"),
        ("GRADER_DATABASE_URL", "mysql:///grader"),
        ("GRADER_DATABASE_URL", "postgresql://localhost:port/grader"),
        ("GRADER_DATABASE_URL", "service.db"),
    ],
)
def test_a_mistyped_address_is_named(tmp_path, monkeypatch, name, value):
    (tmp_path / "service.toml").write_text(TOY_ONLY)
    monkeypatch.setenv(name, value)
    with pytest.raises(GraderError, match=f"{name} must look like"):
        Service(tmp_path)


def test_a_public_url_needs_its_scheme(tmp_path):
    (tmp_path / "service.toml").write_text("public_url = 'grader.example'")
    with pytest.raises(GraderError, match="`public_url` must be a whole address"):
        Service(tmp_path)


def test_a_migration_runs_once_and_whole_and_is_not_undone(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path}/old.db"
    database.Database(url).fact("seed", lambda: "kept")

    def add_column(connection):
        connection.exec_driver_sql("ALTER TABLE jobs ADD COLUMN colour TEXT")

    with monkeypatch.context() as newer:
        newer.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, add_column, lambda _: 1 / 0])
        with pytest.raises(ZeroDivisionError):
            database.Database(url)
        database.MIGRATIONS.pop()
        database.Database(url)
        migrated = database.Database(url)
        assert migrated.rows(sql.text("SELECT colour FROM jobs")) == []
        assert migrated.fact("seed", str) == "kept"
    with pytest.raises(GraderError, match="newer version"):
        database.Database(url)


def test_a_worker_refuses_a_home_that_no_service_uses(tmp_path):
    assert "no service's home" in grader("worker", "--home", tmp_path / "typo", expect=2).stderr
