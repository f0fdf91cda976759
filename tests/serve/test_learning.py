"""Training and calibrating on a store."""

from dataclasses import replace

import pytest

from tests.serve.desks import INVOICES, invoice_result, put
from tests.serve.servers import FIELDS_MODEL
from wukong_reader import InputError, Reader, train
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.review_store import checked_document
from wukong_reader.extraction.acceptance import Outcomes
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.pipeline.acceptance_file import load_acceptance
from wukong_reader.results import Reason
from wukong_reader.serve import jobs
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.model_record import model_record
from wukong_reader.settings import DataSettings
from wukong_reader.store.documents import Store
from wukong_reader.store.records import Correction
from wukong_reader.synth.invoices import write_invoices

CHECKED, AUDITED = 9, 3


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Of 12 documents, 9 are done, and the first 3 of those are audits. Each total is corrected to its number."""
    folder, reader = tmp_path_factory.mktemp("learning"), Reader.load(FIELDS_MODEL)
    write_invoices(folder / "invoices", 12, 0, lambda: None)
    model = model_record(ModelFolder(FIELDS_MODEL), "")
    with Store.serving(folder / "store") as store:
        for number, path in enumerate(sorted(folder.rglob("*.pdf"))):
            inbox = Inbox(store, None, model, (), audit=number < AUDITED)
            id = store.add(path.name, path.read_bytes(), "auto")[0].id
            inbox.record(id, jobs.for_store(reader.read(path)))
            inbox.correct(id, 1, Correction(fields={"total": f"{number + 1},000.50"}, done=number < CHECKED))
    return folder / "store"


def test_only_checked_documents_are_labels_and_only_audits_test_a_precision(store):
    documents = Dataset(store, DataSettings()).split("all")

    assert [it.fields["total"].value for it in documents] == [f"{it + 1}000.50" for it in range(CHECKED)]
    assert all(it.items is not None and it.pages[0].words and it.pages[0].load_image() for it in documents)
    outcomes = Outcomes.of([(it, it) for it in documents], Reader.load(FIELDS_MODEL).schema)
    assert len(set(outcomes.document)) == AUDITED


def test_a_store_with_nothing_checked_says_so(tmp_path):
    with Store.serving(tmp_path), pytest.raises(InputError, match="has no document that is done"):
        Dataset(tmp_path, DataSettings()).split("all")


@pytest.mark.slow
def test_training_learns_from_all_and_certifies_on_the_audits(store, tmp_path):
    folder = ModelFolder(train("fields", data=store, out=tmp_path))

    acceptance = load_acceptance(folder)
    assert (len(acceptance.trained_on), acceptance.certificates["values"].documents) == (CHECKED, AUDITED)
    assert [it.type for it in folder.description.recipe.fields.fields] == ["date", "amount"]


def test_a_new_senders_document_tests_a_servers_thresholds_and_no_score(tmp_path):
    with Store.serving(tmp_path) as store:
        inbox = Inbox(store, None, INVOICES, (), audit=0)
        known = put(inbox, invoice_result())
        new = put(inbox, replace(invoice_result(), reasons=[Reason("new_sender", 1, "new")]))

    assert [checked_document(tmp_path, id, tests_new_senders=True).selected for id in (known, new)] == [True, False]
    assert checked_document(tmp_path, new).selected
