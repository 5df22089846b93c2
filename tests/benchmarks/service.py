"""The service under strain: one student's endless loops, and a burst of large uploads."""

import os
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.classes import PLAIN
from tests.grader.web.lti.platform import Platform
from tests.grader.web.running import finished, free_port, serve, submit

LOOPING = re.sub(r"(?m)^(def .*:)$", r"\1\n    while True: pass", PLAIN)
LOOPING_JOBS, UPLOADS, UPLOAD_MB = 5, 30, 19


def seconds_for_right_work(client):
    started = time.perf_counter()
    job = finished(client, submit(client, PLAIN, "right", lab="parzen").json()["id"], seconds=500)
    assert job["result"]["score"] >= 20
    return time.perf_counter() - started


def endless_loops(home):
    with serve(home, "", "--jobs", 1) as service, service.client() as client:
        alone = seconds_for_right_work(client)
        for _ in range(LOOPING_JOBS):
            submit(client, LOOPING, "looping", lab="parzen")
        behind = seconds_for_right_work(client)
    print(f"right work: {alone:.1f} s alone, {behind:.1f} s behind {LOOPING_JOBS} looping jobs")


def burst(home, through, parts):
    files = [("file", (f"{n}.bin", os.urandom(UPLOAD_MB * 2**20 // parts))) for n in range(parts)]
    files.append(("file", ("parzen.py", PLAIN)))
    port = free_port()
    with (
        Platform(port) as lms,
        serve(home, lms.settings, port=port) as service,
        service.client() as client,
    ):
        lms.register(home)

        def through_the_api(number):
            form = {"lab": "parzen", "student": f"s{number}"}
            address = client.post("/api/jobs", data=form, files=files).headers["location"]
            while client.get(address).json()["state"] != "done":
                time.sleep(1)

        def through_lti(visitor):
            visitor.post("attempts", data={"form_id": "1"}, files=files)
            while not visitor.reports():
                time.sleep(1)

        send, senders = through_the_api, range(UPLOADS)
        if through == "LTI":
            send, senders = through_lti, [lms.launch(f"s{n}", lab="parzen") for n in senders]
        idle, started = service.peak_mb, time.perf_counter()
        with ThreadPoolExecutor(UPLOADS) as pool:
            list(pool.map(send, senders))
        print(
            f"{UPLOADS} uploads of {UPLOAD_MB} MB in {parts} files, {through}: {idle:.0f} MB idle, "
            f"{service.peak_mb:.0f} MB at most, graded in {time.perf_counter() - started:.0f} s"
        )


def main():
    for through, parts in (("API", 1), ("API", 40), ("LTI", 1)):
        with tempfile.TemporaryDirectory() as home:
            burst(Path(home), through, parts)
    with tempfile.TemporaryDirectory() as home:
        endless_loops(Path(home))


if __name__ == "__main__":
    main()
