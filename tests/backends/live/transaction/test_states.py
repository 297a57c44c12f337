import pytest

from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.states import TransactionEvent, TransactionState
from unitycli.port import Call, Effect


@pytest.fixture
def hold(tmp_path):
    call = Call(request_id="", label="scene save", effect=Effect.ASSETS)
    return CallHold(EditorLink(tmp_path), call, lambda warnings: pytest.fail("the files were opened"))


@pytest.mark.parametrize(
    ("events", "end"),
    [
        ("ENGAGE SAVE_SCENE ROLL_BACK", "ROLLED_BACK"),
        ("ENGAGE SAVE_SCENE SAVE_AS ENGAGE ROLL_BACK ROLL_BACK", "FILES_KEPT"),
        ("ENGAGE COMMIT ROLL_BACK", "COMMITTED"),
    ],
)
def test_a_rollback_ends_where_the_call_has_got_to(hold, events, end):
    for event in events.split():
        hold.advance(TransactionEvent[event])
    assert hold.state is TransactionState[end]


@pytest.mark.parametrize("ending", [TransactionEvent.COMMIT, TransactionEvent.ROLL_BACK])
def test_a_call_that_has_ended_cannot_take_the_editor_or_the_files_again(hold, ending):
    hold.end(ending)
    for use in (lambda: hold.turn, lambda: hold.files, hold.engage, lambda: hold.end(TransactionEvent.COMMIT)):
        with pytest.raises(RuntimeError):
            use()
