"""How publishing and answering grow from a tenth of τ-bench's banking corpus to all of it, and what search finds there.

    python -m benchmarks.answering.scaling FOLDER

FOLDER holds documents.jsonl (`id`, `title`, `content`) and queries.jsonl (`query`, `required_documents`).
"""

import json
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

from benchmarks.answering.parts import cpu_timed, new_bank, scratch_app
from counterfoil.knowledge.uploads import Upload


def upload(document: dict, addition: str = "") -> Upload:
    text = f"# {document['title']}\n\n{document['content']}\n\n{addition}"
    return Upload(document["id"].replace("/", "-"), "document.md", text.encode())


def main(folder: Path) -> None:
    documents, queries = (
        [json.loads(line) for line in (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
        for name in ("documents", "queries")
    )
    questions = [query["query"] for query in queries]
    with scratch_app() as app:
        library, answerer = app.knowledge.library, app.knowledge.answerer
        small, large = new_bank(app, "small"), new_bank(app, "large")
        app.encoders.embedder()
        for scope, some in ((small, documents[::10]), (large, documents)):
            publishing, _ = cpu_timed(library.add, scope, [upload(document) for document in some])
            indexing, _ = cpu_timed(answerer.warm_up, scope)
            clauses = len(library.in_force(scope))
            print(
                f"{len(some)} documents, {clauses} clauses: published in {publishing / 1000:.1f} s "
                f"({publishing / clauses:.1f} ms a clause), indexed in {indexing / 1000:.2f} s"
            )

        times = [[cpu_timed(answerer.answer, scope, text)[0] for scope in (small, large)] for text in questions]
        of_small, of_large = map(median, zip(*times, strict=True))
        print(
            f"A question: {of_small:.0f} ms, then {of_large:.0f} ms, which is {of_large / of_small:.2f} times as long"
        )

        found = [[passage.document for passage in answerer.search(large, text, 10)] for text in questions]
        wanted = [set(query["required_documents"]) for query in queries]
        recall = mean(len(ids.intersection(names)) / len(ids) for ids, names in zip(wanted, found, strict=True))
        hit = mean(not ids.isdisjoint(names[:5]) for ids, names in zip(wanted, found, strict=True))
        print(f"Search: recall at 10 {recall:.2f}, hit at 5 {hit:.2f}")
        print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")

        changed = library.prepare(large.bank, [upload(documents[0], "## Postscript\n\nOne sentence is new.")])
        print(f"A new version with one more clause: {len(changed.vectors)} embedded")

        def waits(for_as_long_as=lambda: True):
            for text in questions:
                if for_as_long_as():
                    start = time.perf_counter()
                    answerer.answer(large, text)
                    yield (time.perf_counter() - start) * 1000

        idle = median(waits())
        with ThreadPoolExecutor(1) as pool:
            uploading = pool.submit(library.add, new_bank(app, "third"), [upload(each) for each in documents[::5]])
            busy = median(waits(lambda: not uploading.done()))
        print(f"A question by the wall clock: {idle:.0f} ms, and {busy:.0f} ms during an upload")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
