"""compare50's and copydetect's scores for every pair of a class, with their default settings.

It runs in the peers' environment. Its argument is a folder with `class/` and `starters/`, in each
of which a submission is one file. It prints a matrix for each tool, in the order of the names.
"""

import itertools
import json
import logging
import sys
from pathlib import Path

import compare50
import copydetect
from compare50 import _api, _data, passes


def with_compare50(files, starters):
    preprocessor = _data.Preprocessor(passes.structure.preprocessors)
    _api.Executor = _api.FauxExecutor  # In one process.

    def submission(path):
        return compare50.Submission(path.parent, [path.name], preprocessor=preprocessor)

    rows = {submission(path).id: row for row, path in enumerate(files)}
    ignored = {file for path in starters for file in submission(path).files}
    scores = [[0] * len(files) for _ in files]
    with _api.progress_bar("", disable=True):
        found = passes.structure.comparator.score([*map(submission, files)], [], ignored)
    for each in found:
        a, b = rows[each.sub_a.id], rows[each.sub_b.id]
        scores[a][b] = scores[b][a] = float(each.score)
    return scores


def with_copydetect(files, starters):
    def fingerprint(path, window, boilerplate=()):
        language = "matlab" if path.suffix == ".m" else None
        return copydetect.CodeFingerprint(str(path), 25, window, [*boilerplate], language=language)

    boilerplate = {number for path in starters for number in fingerprint(path, 1).hashes}
    prints = [fingerprint(path, 1, boilerplate) for path in files]
    scores = [[0] * len(files) for _ in files]
    for a, b in itertools.combinations(range(len(files)), 2):
        _, shares, _ = copydetect.compare_files(prints[a], prints[b])
        scores[a][b] = scores[b][a] = float(max(shares))
    return scores


if __name__ == "__main__":
    logging.disable()  # copydetect warns of each notebook.
    files, starters = (
        sorted(Path(sys.argv[1]).glob(f"{part}/*")) for part in ("class", "starters")
    )
    tools = {"compare50": with_compare50, "copydetect": with_copydetect}
    print(json.dumps({name: tool(files, starters) for name, tool in tools.items()}))
