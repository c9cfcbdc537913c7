"""Results as JUnit XML, which CI servers show as one test a check."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..checks.finding import Finding
from .result import Result
from .text import plain
from .wording import study_lines

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(results: list[Result], strict: bool, errors: Mapping[str, str] | None = None) -> str:
    """One suite a study. A warning is a failure only when `strict`, as with the exit status.

    `errors` says, for each study that could not run, why not.
    """
    root = Element("testsuites", name="data quality")
    for result in results:
        study = result.split.study.name
        suite = SubElement(root, "testsuite", name=study)
        suite.extend(_case(finding, study, strict) for finding in result.findings)
    for study, why in (errors or {}).items():
        suite = SubElement(root, "testsuite", name=plain(study))
        case = SubElement(suite, "testcase", classname=plain(study), name="run")
        SubElement(case, "error", message=plain(why)).text = plain(why)
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _case(finding: Finding, study: str, strict: bool) -> Element:
    case = Element("testcase", classname=f"{study}.{finding.stage}", name=finding.name)
    messages = [issue.message for issue in finding.issues] or [finding.message]
    parts = [f"{finding.status}:", *messages, finding.remedy, study_lines(finding.fix)]
    tags = {"error": "error", "fail": "failure", "skipped": "skipped", "waived": "skipped"}
    if strict:
        tags["warn"] = "failure"
    if tag := tags.get(finding.status):
        outcome = SubElement(case, tag, message=plain(finding.message))
    else:
        outcome = SubElement(case, "system-out")
    outcome.text = plain("\n".join(filter(None, parts)))
    return case
