"""What `claimscan import` does with a recording."""

from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from claimscan_core.cli.terminal import counter, download_bar, say
from claimscan_core.errors import ClaimScanError
from claimscan_core.text.provenance import Provenance

if TYPE_CHECKING:
    from claimscan_core.desk.posts.report import Report
    from claimscan_core.desk.workspace import Workspace


def import_recording(workspace: "Workspace", source: BinaryIO, name: str, about: Provenance) -> "Report":
    """Add a recording, and wait for its transcription. After Ctrl+C, the app or the same command goes on with it."""
    from claimscan_core.desk.posts import imports, recordings
    from claimscan_core.desk.worker.transcribing import transcribe_waiting
    from claimscan_core.domain.recordings import RecordingState
    from claimscan_core.text.stamps import clock

    before = recordings.add(workspace, source, name, about)
    if before.state != RecordingState.DONE:
        say(f"Transcribing {clock(round(before.seconds))} of sound. If you stop this, it can go on later.")
    with download_bar() as on_download, counter("seconds transcribed") as show:

        def follow() -> None:
            show(int((recordings.find(workspace, before.id) or before).seconds_done - before.seconds_done))

        transcribe_waiting(workspace, on_download, follow, only=before.id)
    after = recordings.find(workspace, before.id)
    report = after and after.import_id and imports.report(workspace, after.import_id)
    if not (after and report and after.state == RecordingState.DONE):
        raise ClaimScanError((after and after.message) or "The transcription was cancelled in the app.")
    return replace(
        report, added=after.posts - before.posts, repeated=before.posts, undated=report.undated and not about.date
    )
