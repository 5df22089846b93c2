"""Gradescope: a folder `submission_<id>` each, and `submission_metadata.yml` to say whose."""

import re
from collections import Counter
from collections.abc import Collection
from datetime import datetime

import msgspec

from grader.errors import GraderError
from grader.intake.entries import composed
from grader.lms.downloads.tree import Node
from grader.lms.downloads.uploads import Upload
from grader.model.results import Receipt


class _Submitter(msgspec.Struct, frozen=True, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Record(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter] = []
    created_at: str = ""


def uploads_in(folder: Node, names: Collection[str]) -> list[Upload]:
    """The uploads in a Gradescope export. Each is under its first submitter's SID or address."""
    nodes = {node.name: node for node in folder.children}
    exported = any(re.fullmatch(r"submission_\d+", name) for name in nodes)
    if not exported or not (metadata := nodes.get("submission_metadata.yml")):
        return []
    records = _records(metadata)
    people = {person for record in records.values() for person in record.submitters}
    holders = Counter(person.sid for person in people)
    uploads = []
    for key, record in records.items():
        # The SID is typed in by hand, so it may be missing or shared.
        ids = [i for p in record.submitters for i in (p.sid * (holders[p.sid] == 1), p.email) if i]
        uploads.append(
            Upload(
                ids[0] if ids else key,
                node := nodes.get(key),
                "" if node and node.is_folder else key,
                Receipt(
                    name=composed(", ".join(person.name for person in record.submitters)),
                    other_ids=ids,
                    origin="Gradescope",
                    submitted_at=_time(record.created_at),
                ),
                attempt=key,
                record=metadata,
                flaw="" if node else f"The export lists `{key}` but does not hold it.",
            )
        )
    return uploads


def _records(metadata: Node) -> dict[str, _Record]:
    """What the metadata says of each submission, by the name of its folder."""
    import yaml

    # This loader builds no objects and leaves every value text, so an id keeps its leading zeros.
    try:
        return msgspec.convert(yaml.load(metadata.text(), yaml.CBaseLoader), dict[str, _Record])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise GraderError(f"{metadata.path} is damaged or too large: {error}") from error


def _time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text))
    except ValueError:
        return None
