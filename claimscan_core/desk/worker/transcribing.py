"""Works through the recordings that wait, one at a time on a machine.

The worker does that in a child process. So Whisper holds up no highlight, and its memory is given back afterwards.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial

from filelock import FileLock, Timeout

from claimscan_core.desk import child_process
from claimscan_core.desk.background import lower_priority, share_cores
from claimscan_core.desk.posts import recordings as kept
from claimscan_core.desk.posts.transcribing import fail, note, transcribe_recording
from claimscan_core.desk.retrain.runs import is_training
from claimscan_core.desk.worker.resting import Rest
from claimscan_core.desk.workspace import Workspace
from claimscan_core.domain.recordings import RecordingState
from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import OnDownload
from claimscan_core.models.speech.listening import Listener
from claimscan_core.settings import Settings
from claimscan_core.store.posts import recordings
from claimscan_core.store.posts.recordings import Job
from claimscan_core.transcriber import load_listener

_LOCK = "transcribing.lock"
_RETRY_SECONDS, _MOST_CRASHES = 60, 3
_CRASHED = "The transcription broke off again and again at one place, perhaps for lack of memory. Add it again later."


def next_job(workspace: Workspace, **columns: object) -> Job | None:
    """Return the recording whose turn it is, among those whose columns have these values."""
    with workspace.database.read() as connection:
        return next(iter(recordings.jobs(connection, unfinished=True, **columns)), None)


def transcribe_waiting(
    workspace: Workspace,
    on_download: OnDownload | None = None,
    after_step: Callable[[], object] = lambda: None,
    only: int | None = None,
) -> None:
    """Return once no recording waits, or `only` that one no longer does. Another process may do the work."""
    columns, lock = {} if only is None else {"id": only}, FileLock(workspace.home / _LOCK)

    @cache
    def listener() -> Listener:
        return load_listener(workspace.settings, on_download)

    while next_job(workspace, **columns):
        try:
            with lock.acquire(timeout=1):
                if job := next_job(workspace, **columns):
                    transcribe_recording(workspace, job, listener(), after_step)
        except Timeout:
            after_step()


@contextmanager
def transcribing(workspace: Workspace) -> Iterator[Callable[[str], None]]:
    """Give the function that starts the worker's thread for recordings, on the device where its other models run."""
    leaving = threading.Event()

    @cache
    def start(device: str) -> None:
        threading.Thread(target=_keep_transcribing, args=(workspace, device, leaving), daemon=True).start()

    try:
        yield start
    finally:
        leaving.set()


def _keep_transcribing(workspace: Workspace, device: str, leaving: threading.Event) -> None:
    settings = workspace.settings.model_copy(update={"device": device})
    crashes, resting_until, rest = Counter[str](), 0.0, Rest(workspace, leaving)
    while not leaving.wait(1):
        rest()
        with suppress(ClaimScanError):  # The worker's main thread reports a fault of the database.
            kept.tidy(workspace)
            if time.monotonic() < resting_until or not next_job(workspace):
                continue
            try:
                fault = child_process.run(partial(_in_child, settings))
            except Exception:  # It was killed, or met an unforeseen fault, which it has logged.
                if job := next_job(workspace):
                    crashes[where := f"{job.id} {job.place}"] += 1
                    if crashes[where] % _MOST_CRASHES == 0:
                        fail(workspace, job, _CRASHED)
                continue
            if fault and (job := next_job(workspace)):
                resting_until = time.monotonic() + _RETRY_SECONDS
                note(workspace, job, state=RecordingState.WAITING, message=f"{fault} It is tried again each minute.")


def _in_child(settings: Settings) -> str | None:
    """Return the reason if the machine cannot transcribe just now, as when the model cannot be downloaded."""
    lower_priority(5)
    workspace = Workspace(settings, create=False)

    def say(message: str) -> None:
        if job := next_job(workspace):
            note(workspace, job, message=message)

    def on_download(done: int, total: int) -> None:
        say(f"Downloading the speech model, this once: {done // 10**6:,} of {total // 10**6:,} MB.")

    def give_way() -> None:
        if is_training(workspace):
            say("It goes on when Retrain has finished.")
            while is_training(workspace):
                time.sleep(2)
            say("")
        share_cores(workspace)

    try:
        transcribe_waiting(workspace, on_download, give_way)
    except ClaimScanError as error:
        return str(error)
    except Exception:
        logging.getLogger(__name__).exception("A transcription broke off.")
        raise
    return None
