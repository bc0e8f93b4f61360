from benchmarks.answering.tau2_adapter import CounterfoilRetriever
from counterfoil.api.server import create_api
from tests.support.apps import ADMIN, PRIYA, bearer
from tests.support.tool_servers import Port, serving


def search(client, kestrel, who, **query):
    return client.get("/api/v1/search", params=query, headers=bearer(kestrel, who))


def test_each_document_comes_once_with_its_best_clause(client, kestrel):
    items = search(client, kestrel, PRIYA, q="outgoing international wire fee", limit=3).json()["items"]
    assert len({item["document"] for item in items}) == 3
    assert items[0]["text"] == "Outgoing international wire transfer: $45"
    assert items[0]["section"] == "Sending and receiving money"


def test_only_staff_find_staff_documents(client, kestrel):
    def documents(who):
        return {
            item["document"] for item in search(client, kestrel, who, q="staff procedures", limit=50).json()["items"]
        }

    assert documents(ADMIN) - documents(PRIYA) == {"staff-procedures"}


def test_a_bad_request_is_refused(client, kestrel):
    assert client.get("/api/v1/search", params={"q": "wire"}).status_code == 401
    assert search(client, kestrel, PRIYA, q="").status_code == 422
    assert search(client, kestrel, PRIYA, q="wire", limit=0).status_code == 422


def test_the_tau_bench_retriever_ranks_documents_through_this_route(kestrel):
    port, token = Port(), kestrel.sign_in.issue(kestrel.sign_in.scope_for(None, ADMIN))
    with serving(create_api(kestrel), port):
        retriever = CounterfoilRetriever(port.origin, token, top_k=2)
        found, nothing = retriever.retrieve_batch([{"query": "auto loan rates & terms"}, {"query": " "}], {})
    assert [score for _, score in found] == [1, 0.5]
    assert found[0][0] == "loans"
    assert nothing == []
