"""Properties of frames and of the JSON in them. UNITYCLI_FUZZ multiplies the number of examples."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.fuzz import SCALE
from unitycli.errors import ToolError
from unitycli.protocol import messages, wire
from unitycli.protocol.frames import MAX_FRAME_BYTES, FrameBuffer, FrameError, frame

seeded = settings(
    max_examples=60 * SCALE,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
texts = st.text() | st.lists(st.sampled_from(['"', "\\", "1.0", ",", "]", "}", "[", "\0", "\1"])).map("".join)
scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e15, 1e15) | texts
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=12)


@seeded
@given(st.lists(st.binary(max_size=40)), st.integers(1, 50))
def test_frames_survive_any_cutting_of_the_stream(payloads, size):
    stream, buffer, received = b"".join(map(frame, payloads)), FrameBuffer(), []
    for start in range(0, len(stream), size):
        buffer.feed(stream[start : start + size])
        received += iter(buffer.take, None)
    assert received == payloads
    assert buffer.is_empty


@seeded
@given(st.integers(-(2**31), -1) | st.integers(MAX_FRAME_BYTES + 1, 2**31 - 1))
def test_a_count_out_of_range_is_refused_before_any_payload(count):
    buffer = FrameBuffer()
    buffer.feed(count.to_bytes(4, "little", signed=True))
    with pytest.raises(FrameError):
        buffer.take()


@seeded
@given(values)
def test_what_we_write_reads_back_the_same_with_no_whole_float(value):
    def number(text):
        assert not text.endswith(".0")
        return float(text)

    assert json.loads(wire.encode([value]), parse_float=number) == [value]


@seeded
@given(texts)
def test_control_characters_may_come_unescaped(text):
    lax = re.sub(r"\\u00([01].)|\\.", lambda found: chr(int(found[1], 16)) if found[1] else found[0], json.dumps(text))
    assert wire.decode(lax) == text


@seeded
@given(
    st.binary() | st.dictionaries(st.sampled_from(["token", "path", "tool", "args", "timeoutMs", "requestId"]), values)
)
def test_any_input_is_understood_or_refused_as_an_invalid_request(given_input):
    data = given_input if isinstance(given_input, bytes) else json.dumps(given_input).encode()
    for parse in (messages.parse_request, messages.parse_invocation):
        try:
            assert parse(data)
        except ToolError as error:
            assert error.code == "invalid_request"


def test_numbers_that_json_lacks_are_neither_written_nor_read():
    assert wire.encode([float("nan"), float("inf")]) == b"[null,null]"
    with pytest.raises(ValueError, match="malformed"):
        wire.decode("[NaN]")


def test_nesting_is_bounded_but_width_and_brackets_in_strings_are_not():
    assert wire.decode("[" * wire.MAX_NESTING + "]" * wire.MAX_NESTING)
    assert len(wire.decode(json.dumps([{"a": ["[" * 500]}] * 500))) == 500
    for text in ("[" * 129 + "]" * 129, '{"a":' * 100_000):
        with pytest.raises(ValueError, match="nested"):
            wire.decode(text)
