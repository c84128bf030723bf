import pytest

from fiveboro.graders.extract import extract_sql, unwrap_sql

REPLIES = {
    "bare": "  SELECT 1\n",
    "fenced": "Here:\n```sql\nSELECT 1\n```\nDone.",
    "last sql block": "```sql\nSELECT 0\n```\nBetter:\n```SQL\nSELECT 1\n```",
    "sql block before its output": "```sql\nSELECT 1\n```\nGives:\n```\n1\n```\n```text\n1\n```",
    "last plain block": "```\nSELECT 0\n```\n```\nSELECT 1\n```",
    "duckdb block": "```duckdb\nSELECT 1\n```\n```python\nprint(1)\n```",
    "windows lines": "```sql\r\nSELECT 1\r\n```\r\n",
    "one line": "Try ```sql SELECT 1``` and see.",
    "one line, no language": "```SELECT 1```",
    "opened in a sentence": "The answer is ```sql\nSELECT 1\n```",
    "closed after the code": "```sql\nSELECT 1```\nThat is all.",
    "closed before more words": "```sql\nSELECT 1\n``` is the query.",
    "indented": "1. Run:\n   ```sql\n   SELECT 1\n   ```",
    "tildes": "~~~sql\nSELECT 1\n~~~",
    "longer fence": "````sql\nSELECT 1\n````",
    "never closed": "```sql\nSELECT 1",
    "thought before": "<think>```sql\nSELECT 0\n```</think>SELECT 1",
    "thought after": "```sql\nSELECT 1\n```<think>```sql\nSELECT 0\n```</think>",
    "thought with no opening tag": "```sql\nSELECT 0\n```</think>\nSELECT 1",
    "thought cut off": "```sql\nSELECT 1\n```\n<think>or ```sql\nSELECT 0\n```",
}


@pytest.mark.parametrize("name", REPLIES)
def test_the_sql_of_a_reply(name):
    assert extract_sql(REPLIES[name]) == "SELECT 1"


def test_a_reply_that_only_thinks_has_no_sql():
    assert extract_sql("<think>```sql\nSELECT 1\n```") == ""


def test_backticks_inside_a_block_are_code():
    assert extract_sql("```sql\nSELECT '```' AS fence\n```") == "SELECT '```' AS fence"


@pytest.mark.parametrize("sql", ["SELECT '```a```'", "SELECT '<think>' AS tag\n", " SELECT 1 "])
def test_text_given_as_sql_is_unchanged(sql):
    assert unwrap_sql(sql) == sql
