"""With the client that openapi-python-client generates: get a board, import a file and follow a job."""

import io
import sys
import time

from minewright_client import Client
from minewright_client.api.batches import create_batch
from minewright_client.api.boards import create_board, import_board
from minewright_client.api.jobs import delete_job, get_job
from minewright_client.models import Batch, BatchJob, BatchRequest, Board, BoardRequest, Cell, ImportedBoard
from minewright_client.types import File

client = Client(sys.argv[1])

board = create_board.sync(client=client, body=BoardRequest(width=9, height=9, mines=10, first_click=Cell(row=1, col=2)))
assert isinstance(board, Board)

mbf = bytes([3, 2, 0, 1, 2, 1])
imported = import_board.sync(client=client, body=File(io.BytesIO(mbf)))
assert isinstance(imported, ImportedBoard)

request = BatchRequest(width=30, height=16, mines=99, no_guess=True, count=20)
job = create_batch.sync(client=client, body=request, prefer="respond-async")
assert isinstance(job, BatchJob)
while not isinstance(job.result, Batch):
    time.sleep(0.05)
    polled = get_job.sync(job.id, client=client)
    assert isinstance(polled, BatchJob) and job.status != "failed"
    job = polled
deleted = delete_job.sync_detailed(job.id, client=client)

print(board.grid[1][2], imported.grid[1], len(job.result.boards), deleted.status_code.value)
