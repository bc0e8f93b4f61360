def says(reply, *phrases):
    __tracebackhide__ = True
    assert [phrase for phrase in phrases if phrase not in reply.text] == [], reply.text


def read(reply):
    return {each.account for each in reply.reads}


def cited(reply):
    return {(citation.section, citation.effective.isoformat()) for citation in reply.citations}


def blocks(reply, name):
    return [block for block in reply.blocks if type(block).__name__ == f"{name}Block"]
