# The grader with Octave, for macOS and Windows. docs/install.md shows how to use it.
FROM debian:12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 octave octave-statistics python3-venv \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN python3 -m venv /opt/grader && /opt/grader/bin/pip install --no-cache-dir /source

WORKDIR /class
ENTRYPOINT ["/opt/grader/bin/grader"]
