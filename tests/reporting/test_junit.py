from xml.etree.ElementTree import fromstring

import pytest

from data_quality_project import audit
from data_quality_project.reporting.junit import junit_xml
from tests.reporting.results import HTML, faulty_result, marked_up


@pytest.mark.parametrize(("strict", "failing"), [(False, {"fail"}), (True, {"fail", "warn"})])
def test_each_check_is_a_case_and_warnings_fail_only_when_strict(strict, failing):
    result = faulty_result()
    assert {"fail", "warn"} <= {finding.status for finding in result.findings}
    root = fromstring(junit_xml([result, result], strict))
    failed = [case.get("name") for case in root[0] if case.find("failure") is not None]
    assert failed == [finding.name for finding in result.findings if finding.status in failing]
    assert root.get("tests") == str(2 * len(result.findings))
    assert root.get("failures") == str(2 * len(failed))


def test_markup_and_control_characters_leave_the_xml_well_formed():
    root = fromstring(junit_xml([audit(marked_up(), "y")], strict=False))
    assert HTML in root.find(".//testcase[@name='target_leakage']/failure").text
