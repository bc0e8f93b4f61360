"""Runs τ-bench's `banking_knowledge` domain with Counterfoil's search behind its `KB_search` tool.

In the environment of sierra-research/tau2-bench at v1.0.1, which needs nothing of Counterfoil's installed:

    python tau2_adapter.py export FOLDER        writes the knowledge base as Markdown, for `counterfoil docs add`
    COUNTERFOIL_URL=http://127.0.0.1:8000 COUNTERFOIL_TOKEN=... \\
    python tau2_adapter.py run --domain banking_knowledge --retrieval-config counterfoil ...
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

NAME = "counterfoil"


class CounterfoilRetriever:
    """τ-bench's retriever interface, over `GET /api/v1/search`. A document's name is its τ-bench id."""

    def __init__(self, url: str, token: str, top_k: int = 10) -> None:
        self.top_k = top_k
        self._url = url
        self._headers = {"Authorization": f"Bearer {token}"}

    def retrieve(self, input_data: dict, state: dict) -> list[tuple[str, float]]:
        if not (query := input_data["query"].strip()[:4000]):
            return []
        address = f"{self._url}/api/v1/search?{urlencode({'q': query, 'limit': self.top_k})}"
        with urlopen(Request(address, headers=self._headers), timeout=60) as response:
            items = json.load(response)["items"]
        return [(item["document"], 1 / rank) for rank, item in enumerate(items, start=1)]

    def retrieve_batch(self, inputs: list[dict], state: dict) -> list[list[tuple[str, float]]]:
        return [self.retrieve(input_data, state) for input_data in inputs]


def export(folder: Path) -> None:
    from tau2.domains.banking_knowledge.environment import get_knowledge_base

    folder.mkdir(parents=True, exist_ok=True)
    for document in get_knowledge_base().get_all_documents():
        (folder / f"{document.id}.md").write_text(f"# {document.title}\n\n{document.content}\n", encoding="utf-8")


def register() -> None:
    """Adds a retrieval variant that is `bm25`, with its prompt and tool, in all but the search itself."""
    from tau2.domains.banking_knowledge import retrieval
    from tau2.knowledge.pipeline import RetrievalPipeline
    from tau2.knowledge.registry import register_retriever

    register_retriever(NAME)(CounterfoilRetriever)
    like = retrieval.RETRIEVAL_VARIANTS["bm25"]
    retrieval.RETRIEVAL_VARIANTS[NAME] = replace(like, name=NAME, kb_search=retrieval.PipelineSpec(type=NAME))
    create_usual_pipeline = retrieval._create_kb_pipeline  # τ-bench has no hook for a new type of pipeline

    def create_pipeline(spec, knowledge_base):
        if spec.type != NAME:
            return create_usual_pipeline(spec, knowledge_base)
        server = {"url": os.environ["COUNTERFOIL_URL"], "token": os.environ["COUNTERFOIL_TOKEN"]}
        pipeline = RetrievalPipeline({"retriever": {"type": NAME, "params": {**server, "top_k": spec.top_k}}})
        pipeline.index_documents(retrieval.get_or_create_docs(knowledge_base))
        return pipeline

    retrieval._create_kb_pipeline = create_pipeline


if __name__ == "__main__":
    if sys.argv[1:2] == ["export"]:
        export(Path(sys.argv[2]))
    else:
        register()
        from tau2.cli import main

        main()
