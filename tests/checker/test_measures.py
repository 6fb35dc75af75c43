"""`cdpc evaluate faults`, with a parser whose answers are given."""

from types import SimpleNamespace

import pytest

from cdpc.checker.problem import Problem
from cdpc.errors import InputError
from cdpc.evaluation.faults import evaluate_corrected, evaluate_edited, read_corrected
from cdpc.text.sentence import Sentence

FLAGS = {
    "He go to the school now .": [Problem(1, None, "", 2, "verb-form", "goes")],
    "We saw big dog in the park .": [Problem(2, None, "", 2, "missing-word", "the")],
    "Teh cats sleep all day and night .": [Problem(6, None, "", 7, "spelling", None)],
    "It is fine .": [Problem(1, None, "", 2, "spelling", None)],
}


class Given:
    def pipe(self, sentences):
        for each in sentences:
            tokens = getattr(each, "tokens", each)
            yield SimpleNamespace(
                sentence=Sentence(tokens), problems=FLAGS.get(" ".join(tokens), [])
            )


def write(folder, name, lines):
    (folder / name).write_text("".join(f"{line}\n" for line in lines))
    return folder / name


def test_a_flag_counts_beside_a_changed_word_and_a_replacement_if_the_corrector_made_it(tmp_path):
    written = write(tmp_path, "written", [*list(FLAGS)[:3], "", "it is fine"])
    lines = ["He goes to school now .", "We saw a big dog in the park ."]
    lines += ["The cats sleep all day and night .", "", "It is fine ."]
    items = read_corrected(written, [write(tmp_path, "corrected", lines)])
    assert evaluate_corrected(Given(), items).total == {
        **{"faulty": 3, "found": pytest.approx(200 / 3), "corrections": 4, "flagged": 25},
        **{"replacements": 2, "matched": 50},
    }
    assert evaluate_corrected(Given(), items, ["spelling"]).total["flagged"] == 0


def test_files_out_of_step_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"lines is 1, but in .* it is 2"):
        read_corrected(write(tmp_path, "a", ["x", "y"]), [write(tmp_path, "b", ["x"])])


def test_any_flag_in_edited_text_is_a_false_alarm(tmp_path):
    report = evaluate_edited(Given(), [write(tmp_path, "a.txt", ["It is fine. So is this."])])
    assert report.total == {"sentences": 2, "flagged": 50}
    assert [miss.sentence for miss in report.misses] == ["It is fine ."]
