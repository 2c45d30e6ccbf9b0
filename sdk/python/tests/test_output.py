import asyncio
import contextvars
import logging

log = logging.getLogger("shop")


def test_what_is_logged_during_the_run_is_its_output_and_still_reaches_the_handlers(run_once, caplog):
    def work(run):
        log.debug("below the level")
        log.info("%d orders", 12)
        contextvars.Context().run(log.info, "from outside the run")
        print("printed", file=run)

    output = run_once(work)["output"]
    assert output == "INFO shop: 12 orders\nprinted\n"
    assert "12 orders" in caplog.text


def test_output_follows_tasks_and_their_threads(run_once):
    async def subtask():
        log.warning("task")

    async def work():
        await asyncio.create_task(subtask())
        await asyncio.to_thread(log.error, "thread")

    assert run_once(work)["output"] == "WARNING shop: task\nERROR shop: thread\n"


def test_capturing_leaves_the_loggers_alone(run_once, monkeypatch):
    handlers = list(logging.root.handlers)
    monkeypatch.setattr(log, "propagate", False)
    monkeypatch.setattr(log, "handlers", [logging.NullHandler()])

    def work():
        log.info("%d", "not a number")
        logging.makeLogRecord({})
        log.info("kept")

    record = run_once(work)
    assert (record["outcome"], record["output"]) == ("succeeded", "INFO shop: kept\n")
    assert logging.root.handlers == handlers


def test_capturing_can_be_turned_off_for_one_node(run_once):
    def work(run):
        log.info("a secret")
        run.write("written")

    assert "a secret" in run_once(work)["output"]
    assert run_once(work, {"capture_logging": False})["output"] == "written"


def test_long_output_arrives_whole(run_once):
    text = "".join(f"{number} é 🕒\n" for number in range(100_000))
    assert run_once(lambda run: run.write(text), output="2MiB")["output"] == text


def test_a_file_name_that_is_not_utf_8_is_escaped(run_once):
    assert run_once(lambda run: run.write("caf\udce9"))["output"] == "caf\\udce9"


def test_progress_may_be_text_alone(run_once):
    record = run_once(lambda run: run.progress(text="connecting"))
    assert record["progress"] == {"done": None, "total": None, "text": "connecting"}
