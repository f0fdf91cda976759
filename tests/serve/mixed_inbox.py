"""A desk with a folder of real models, and batches for it whose documents are known."""

import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from tests.pipeline.papers import data_set, lease, order, recipe, write
from tests.serve.desks import LocalDesk
from tests.serve.servers import wait_until
from wukong_reader import train
from wukong_reader.extraction import boosting
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.pipeline.parallel import read_job

BATCH = [order(100, 2), order(101), lease(100), recipe(), order(102)]
BATCH_OUTLINE = [([1, 2], "orders"), ([3], "orders"), ([4, 5], "leases"), ([6], None), ([7], "orders")]


def train_models(folder):
    papers = {"orders": [order(seed, 1 + seed % 2) for seed in range(40)], "leases": list(map(lease, range(20)))}
    settings = {"fields.precision": 0.8, "fields.pretrained": False, "profile.threads": 1}
    with patch.object(boosting, "ROUNDS", 10), patch.object(linear_fitting, "MIN_UPDATES", 0):
        for name, some in papers.items():
            train("fields", data=data_set(folder / name, some), out=folder / "models" / name, settings=settings)
    return folder / "models"


def pdf(*papers):
    with tempfile.TemporaryDirectory() as folder:
        return write(Path(folder, "papers.pdf"), *papers).read_bytes()


def outline(documents):
    return [(document["page_numbers"], document["type"]) for document in documents]


def all_read(server):
    wait_until(lambda: not server.overview()["counts"]["queued"])
    return server.client.get("/v1/documents").json()["documents"]


class MixedDesk(LocalDesk):
    def __init__(self, folder, models, split=True, **options):
        job = replace(read_job(models, None, {}), split=split)
        super().__init__(folder, reads=True, job=job, trains=False, **options)

    def add_batch(self, *papers, name="batch.pdf"):
        return self.file(self.add(pdf(*papers), name))

    def file(self, document):
        return self.client.get(f"/v1/documents/{document['id']}/file").raise_for_status().json()["documents"]

    def cut(self, seen, *documents, **options):
        """`seen` are the file's documents as they were fetched."""
        body = {"documents": documents, "revisions": {one["id"]: one["revision"] for one in seen}, **options}
        return self.client.put(f"/v1/documents/{seen[0]['id']}/file", json=body)
