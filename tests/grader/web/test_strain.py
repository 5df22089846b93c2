"""The real service with endless loops, a burst of large uploads, and a full disk."""

import os
import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

from tests.commands import RIGHT_TOY, TOY_LAB, write
from tests.grader.web.lti.platform import Platform
from tests.grader.web.running import TOKEN, TOY_ONLY, finished, free_port, serve, submit, until

ENDLESS = "def mean(x):\n    while True: pass"


@pytest.fixture(scope="module")
def strained(tmp_path_factory):
    """A service that grades one job at once. In its lab `patient`, a loop runs for 30 s."""
    home, port = tmp_path_factory.mktemp("home"), free_port()
    patient = (TOY_LAB / "lab.py").read_text().replace("cpu_seconds=0.5", "cpu_seconds=30")
    write(home, {"patient/lab.py": patient})
    labs = f"{TOY_ONLY}[labs.patient]\nfolder = 'patient'"
    with Platform(port) as lms, serve(home, lms.settings + labs, "--jobs", 1, port=port) as service:
        lms.register(home)
        with service.client() as api:
            yield service, api, lms


def test_a_burst_of_large_uploads_is_not_in_memory_at_once(strained):
    service, api, lms = strained
    # Each part is small enough for the form's parser to keep it in memory.
    files = [("file", (f"{n}.bin", bytes(2**19))) for n in range(8)] + [
        ("file", ("a.py", RIGHT_TOY))
    ]
    visitors = [lms.launch(f"s{n}") for n in range(20)]
    finished(api, submit(api, RIGHT_TOY).json()["id"])
    before = service.peak_mb
    with ThreadPoolExecutor(40) as pool:
        form = {"lab": "toy", "student": "s", "form_id": "1"}
        jobs = [pool.submit(api.post, "/api/jobs", data=form, files=files) for _ in visitors]
        attempts = [pool.submit(v.post, "attempts", data=form, files=files) for v in visitors]
    assert {each.result().status_code for each in attempts} == {303}
    assert {finished(api, job.result().json()["id"])["result"]["score"] for job in jobs} == {6}
    assert service.peak_mb - before < 40 * 4  # They used to take three times their size.
    assert "7.bin, a.py" in visitors[0].get().text


def test_a_stalled_upload_holds_nobody_up(strained):
    service, api, _ = strained
    with socket.create_connection(("127.0.0.1", urlsplit(service.url).port)) as stalled:
        stalled.sendall(
            f"POST /api/jobs HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\n"
            "Content-Length: 9000000\r\n\r\n".encode()
        )
        stalled.sendall(bytes(2**22))
        assert submit(api, RIGHT_TOY + "#" * 2**18).status_code == 202


def test_endless_loops_hold_up_only_their_own_students(strained):
    _, api, lms = strained
    loops = [submit(api, ENDLESS, "loops", lab="patient").json()["id"] for _ in range(6)]
    looping = lms.launch("loops-too", lab="patient")
    for _ in range(6):
        looping.upload(ENDLESS)
    ann = lms.launch("ann")
    ann.upload(RIGHT_TOY)
    assert finished(api, submit(api, RIGHT_TOY, "bob").json()["id"])["result"]["score"] == 6
    until(lambda: lms.gradebook().get("ann") == 6)
    states = [api.get(f"/api/jobs/{id}").json()["state"] for id in loops]
    assert (states, looping.reports()) == (["running"] + ["queued"] * 5, [])


@contextmanager
def small_disk(folder):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "small", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="mounting a disk needs root")
def test_a_full_disk_fails_the_health_check_and_refuses_uploads_until_there_is_room(tmp_path):
    source = RIGHT_TOY + "#" + random.Random(0).randbytes(2**17).hex()
    with (
        small_disk(tmp_path / "home") as home,
        small_disk(tmp_path / "temporary") as temporary,
        serve(home, "largest_upload_mb = 1\n" + TOY_ONLY, TMPDIR=str(temporary)) as service,
        service.client() as api,
    ):
        for disk in (home, temporary):
            with suppress(OSError):
                (disk / "filler").write_bytes(bytes(2**23))
            health, refusal = api.get("/health"), submit(api, source)
            assert (health.status_code, refusal.status_code) == (503, 503)
            assert f"{disk.name} folder is full" in health.text
            assert "cannot store uploads" in refusal.text
            (disk / "filler").unlink()
            assert api.get("/health").status_code == 200
            assert finished(api, submit(api, source).json()["id"])["result"]["score"] == 6
