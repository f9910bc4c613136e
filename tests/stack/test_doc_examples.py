import pytest

from tests.manual import page_name, pages_needing, run_examples
from tools.localstack.tools import environment


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted({*pages_needing("stack"), *pages_needing("stack", "extras")}), ids=page_name)
def test_examples_for_a_stack_run(stack, page, tmp_path):
    run_examples(page, tmp_path, ["stack", "extras"], environment(**stack.emulator.environment, API_URL=stack.api_url))
    stack.wait_until_idle()  # a backfill or a retry must not run on into the next test
