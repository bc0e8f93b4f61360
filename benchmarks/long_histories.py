"""A customer with 20,000 transactions in a year, against one with 2,000. See docs/figures.md."""

from statistics import median

from harness import installation, write_bank

QUESTIONS = (
    "show my latest transactions",
    "what went on groceries last month?",
    "how much did I spend this year?",
    "what was my largest purchase this year?",
    "my spending by month",
    "how many times did I go to Tin Kettle?",
    "show my payments over $55",
    "what are my regular payments?",
    "was I charged twice for anything?",
)
DAYS, ROUNDS = 400, 9


def main() -> None:
    sizes = {"short": 2_000, "long": 20_000}
    with installation() as product:
        for slug, rows in sizes.items():
            folder = write_bank(product.home / slug, slug, customers=1, days=DAYS, a_day=rows // DAYS)
            product.run("bank", "import", folder)
        tokens = [product.run("token", "--bank", slug, "c0@example.com").strip() for slug in sizes]
        with product.serving() as server:
            for token in tokens:
                server.timed_turn(token, "hello")
            for question in QUESTIONS:
                rounds = [[server.timed_turn(token, question) for token in tokens] for _ in range(ROUNDS)]
                assert all(reply["disposition"] == "answered" for each in rounds for _, reply in each), rounds[0]
                short, long = (median(each[place][0] for each in rounds) for place in (0, 1))
                first = rounds[0][1][0]
                print(f"{short:5.1f} {long:6.1f} ms  {long / short:4.1f}× (bar 2), first {first:4.0f} ms  {question}")


if __name__ == "__main__":
    main()
