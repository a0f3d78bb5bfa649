"""On random programs, native code equals Python or steps aside. `make fuzz` is the long form of this."""

import pytest

from tests.compiler.generator.campaign import Campaign


@pytest.mark.parametrize(
    ("kind", "count", "seed"),
    [("function", 150, 0), ("history", 30, 0), ("walk", 10, 0)],
)
def test_native_code_equals_python_or_steps_aside(kind, count, seed):
    campaign = Campaign(seed=seed).run(kind, count)
    if campaign.findings:
        pytest.fail(f"{campaign.findings[0]}\n{campaign.report()}", pytrace=False)

    # Stepping aside is always right, so the test means something only if much was compared.
    counts = campaign.counts[kind]
    assert counts["programs"] == count
    assert counts["agreed"] > (count // 5 if kind == "walk" else 2 * count), campaign.report()
    if kind == "history":
        assert min(counts["memory"], counts["disk"], counts["reload"]) > 0, campaign.report()
