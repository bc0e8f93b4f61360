"""How often one clause holds everything that an answer needs.

    python benchmarks/whole_clauses.py FOLDER

FOLDER holds the documents and a questions.jsonl, whose lines have `id`, `file`, `answerable`, `must_include`, and
perhaps `must_not_include` and `page`. This is a ceiling for answering: it doesn't ask whether the clause is found.
"""

import json
import sys
from pathlib import Path

from counterfoil.knowledge.formats import ParsedClause, read_document


def folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def answers(clause: ParsedClause, question: dict) -> bool:
    text = folded(" ".join([*clause.headings, clause.text, *clause.notes]))
    return (
        all(folded(fact) in text for fact in question["must_include"])
        and not any(folded(fact) in text for fact in question.get("must_not_include", []))
        and (clause.page is None or question.get("page") in (None, clause.page))
    )


def main(folder: Path) -> None:
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [question for question in map(json.loads, lines) if question["answerable"]]
    clauses = {
        name: read_document(name, (folder / name).read_bytes()).clauses for name in {q["file"] for q in questions}
    }
    missed = [q["id"] for q in questions if not any(answers(clause, q) for clause in clauses[q["file"]])]
    print(f"{len(questions) - len(missed)} of {len(questions)} in one clause. Missed: {', '.join(missed) or 'none'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
