import pytest

from data_quality_project import audit
from tests.reporting.results import Page
from tests.tables import customers
from tests.workspaces import with_leak


@pytest.mark.slow
def test_a_kernel_shows_an_audit_with_arguments_that_mend_it(tmp_path, monkeypatch):
    pytest.importorskip("ipykernel", reason="No Jupyter kernel is installed.")
    from jupyter_client import KernelManager

    for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    with_leak(customers(300)).to_csv(table := tmp_path / "table.csv", index=False)
    cell, messages = f"from data_quality_project import audit; audit({str(table)!r}, 'y')", []
    manager = KernelManager()
    manager.start_kernel()
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=60)
        reply = client.execute_interactive(cell, output_hook=messages.append, timeout=120)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)

    assert reply["content"]["status"] == "ok", reply["content"]
    [shown] = [message["content"]["data"] for message in messages if "data" in message["content"]]
    for text in (Page(shown["text/html"]).text, shown["text/plain"]):
        assert "Stopped by target_leakage" in text
        assert "unavailable=['refund']" in text
        assert "study.yaml" not in text
        assert "study file" not in text
    assert not audit(table, "y", unavailable=["refund"]).stopped
