import pickle

from hypothesis import given
from hypothesis import strategies as st

from cdpc.language.locations import BUNDLED_MODELS
from cdpc.treebank.model import read_model
from cdpc.treebank.stored_classes import StoredClasses

FORMS = st.text(st.characters(exclude_characters=" "), min_size=1, max_size=30)


@given(st.dictionaries(FORMS, st.sampled_from("abc")), st.lists(FORMS))
def test_it_answers_as_a_dict_does(names, others):
    groups = [([n], " ".join(f for f in names if names[f] == n)) for n in sorted({*names.values()})]
    stored, plain = StoredClasses(groups), {form: (name,) for form, name in names.items()}
    assert dict(stored) == plain == pickle.loads(pickle.dumps(stored)) and len(stored) == len(plain)
    assert [(stored.get(f), f in stored) for f in others] == [
        (plain.get(f), f in plain) for f in others
    ]


def test_forms_that_share_a_bucket():
    stored = read_model(BUNDLED_MODELS["treebank"]).vocabulary.classes
    plain = {form: tuple(names) for names, forms in stored._groups for form in forms.split()}
    assert dict(stored) == plain and len(plain) > len(stored._index[0])
    assert not any(f"{form}#" in stored for form in plain)
