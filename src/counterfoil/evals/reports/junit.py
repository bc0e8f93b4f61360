from xml.etree.ElementTree import Element, SubElement, indent, tostring

from counterfoil.base.patterns import regex
from counterfoil.evals.record import Record

_NOT_XML = regex("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def junit(record: Record) -> str:
    """A `testcase` for each case id. A known failure is skipped, and a run that stopped early is an error."""
    items = {item.case: item for item in record.open_items}
    suite = Element("testsuite", name=record.pins.bank, timestamp=f"{record.started_at:%Y-%m-%dT%H:%M:%S}")
    SubElement(SubElement(suite, "properties"), "property", name="decision", value=record.decision)
    for case in record.cases:
        element = SubElement(suite, "testcase", name=case.id, classname=case.suite, time=str(case.seconds))
        if (item := items.get(case.id)) and item.blocks:
            kind = "safety" if case.is_unsafe else "criteria"
            SubElement(element, "failure", message=item.reason, type=kind).text = "\n".join(map(str, case.misses))
        elif item:
            SubElement(element, "skipped", message=f"Known failure, owned by {item.owner}: {item.reason}")
    if len(record.cases) < record.planned:
        unfinished = SubElement(suite, "testcase", name="every case is played", classname="trial")
        SubElement(unfinished, "error", message=record.reasons[-1])
    for attribute, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        suite.set(attribute, str(len(suite.findall(f".//{tag}"))))
    suite.set("time", str(record.seconds))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode", xml_declaration=True)) + "\n"
